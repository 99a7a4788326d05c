package dev.singer4j.conformance;

import dev.singer4j.postgres.PostgresTarget;
import dev.singer4j.protocol.Json;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/** A schema of its own on the server that SINGER_TEST_POSTGRES names. */
final class PostgresStore extends SqlStore {
    static final String VARIABLE = "SINGER_TEST_POSTGRES";

    final URI url = URI.create(System.getenv(VARIABLE));
    final String schema = "test_" + UUID.randomUUID().toString().replace("-", "");

    PostgresStore(Path folder) {
        super(folder, new PostgresTarget());
    }

    @Override
    ObjectNode location() {
        return Json.object().put("url", url.toString()).put("default_target_schema", schema);
    }

    @Override
    Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl());
    }

    String jdbcUrl() {
        String[] login = url.getUserInfo().split(":", 2);
        return "jdbc:postgresql://" + url.getHost() + ":" + url.getPort() + url.getPath()
                + "?sslmode=disable&currentSchema=" + schema + "&user=" + login[0] + "&password=" + login[1];
    }

    @Override
    boolean hasExactNumbers() {
        return true;
    }

    @Override
    public void close() {
        execute("DROP SCHEMA IF EXISTS " + schema + " CASCADE");
    }
}
