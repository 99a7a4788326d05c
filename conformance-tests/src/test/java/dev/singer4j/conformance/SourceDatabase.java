package dev.singer4j.conformance;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.singer4j.protocol.Json;
import dev.singer4j.sql.Jdbc;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A fresh database for tap-sql to read. */
record SourceDatabase(Path folder, String url, String jdbcUrl, Runnable drop) implements AutoCloseable {
    static final String MARIADB = "SINGER_TEST_MARIADB";

    static SourceDatabase of(String family, Path folder) {
        if (family.equals("sqlite") || family.equals("duckdb")) {
            String url = "jdbc:" + family + ":" + folder.resolve("source.db");
            return new SourceDatabase(folder, url, url, () -> {});
        }
        String variable = family.equals("mariadb") ? MARIADB : PostgresStore.VARIABLE;
        assumeTrue(System.getenv(variable) != null, variable + " is not set");
        URI server = URI.create(System.getenv(variable));
        String name = "source_" + UUID.randomUUID().toString().replace("-", "");
        String address = "jdbc:" + family + "://" + server.getHost() + ":" + server.getPort();
        String options = "?" + server.getRawQuery();
        String login = options + "&user=" + server.getUserInfo().replaceFirst(":", "&password=");
        String admin = address + server.getPath() + login;
        execute(admin, List.of("CREATE DATABASE " + name));
        return new SourceDatabase(
                folder,
                family + "://" + server.getRawAuthority() + "/" + name + options,
                address + "/" + name + login,
                () -> execute(admin, List.of("DROP DATABASE " + name)));
    }

    private static void execute(String url, List<String> statements) {
        try (Connection connection = DriverManager.getConnection(url)) {
            for (String sql : statements) {
                Jdbc.execute(connection, sql);
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /** Whether SINGER_TEST_MARIADB names a MySQL server, which lacks some of MariaDB's types. */
    boolean isMySql() {
        try (Connection connection = DriverManager.getConnection(jdbcUrl)) {
            return connection.getMetaData().getDatabaseProductName().equals("MySQL");
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    void execute(String... statements) {
        execute(jdbcUrl, List.of(statements));
    }

    /** The numbers from 1, as the column {@code i} of the table {@code n}. */
    static String numbers(int count) {
        return "(WITH RECURSIVE k(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM k WHERE i < 999) SELECT a.i * 1000 + b.i + 1 AS i FROM k a, k b WHERE a.i <= "
                + count / 1000 + " AND a.i * 1000 + b.i < " + count + ") n";
    }

    /** Writes {@code tap.json}. */
    Path configure(String settings) {
        return Executables.write(
                folder.resolve("tap.json"),
                Json.text(Json.object().put("url", url).setAll((ObjectNode) Messages.json("{" + settings + "}"))));
    }

    /** Runs the executable, in a zone that is neither UTC nor the server's. */
    Result read(String settings, JsonNode state, String flags) {
        configure(settings);
        Executables.write(folder.resolve("state.json"), Json.text(state));
        return Executables.shell(
                folder,
                "SINGER_JAVA_OPTS='-Xms96m -Xmx96m -Xmn24m' tap-sql --config tap.json --state state.json " + flags);
    }

    Result read(String settings) {
        return read(settings, Json.object(), "");
    }

    @Override
    public void close() {
        drop.run();
    }
}
