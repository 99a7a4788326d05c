package dev.singer4j.conformance;

import dev.singer4j.protocol.Json;
import dev.singer4j.sqlite.SqliteTarget;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import tools.jackson.databind.node.ObjectNode;

final class SqliteStore extends SqlStore {
    SqliteStore(Path folder) {
        super(folder, new SqliteTarget());
    }

    Path file() {
        return folder.resolve("test.db");
    }

    @Override
    ObjectNode location() {
        return Json.object().put("database", file().toString());
    }

    @Override
    Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + file());
    }
}
