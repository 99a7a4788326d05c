package dev.singer4j.conformance;

import dev.singer4j.duckdb.DuckDbTarget;
import dev.singer4j.protocol.Json;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import tools.jackson.databind.node.ObjectNode;

final class DuckDbStore extends SqlStore {
    DuckDbStore(Path folder) {
        super(folder, new DuckDbTarget());
    }

    Path file() {
        return folder.resolve("test.duckdb");
    }

    @Override
    ObjectNode location() {
        return Json.object().put("path", file().toString());
    }

    @Override
    Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:duckdb:" + file());
    }
}
