package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** A file for target-sqlite. */
public final class SqliteDestination implements Destination {
    private final Path file;

    public SqliteDestination(Path folder) {
        file = folder.resolve("destination.db");
    }

    @Override
    public String target() {
        return "target-sqlite";
    }

    @Override
    public Map<String, Object> location() {
        return Map.of("database", file.toString());
    }

    @Override
    public Optional<Connection> connect(boolean writing) throws SQLException {
        return Files.exists(file) ? Optional.of(DriverManager.getConnection("jdbc:sqlite:" + file)) : Optional.empty();
    }

    @Override
    public String typesOf(Kind kind) {
        return switch (kind) {
            case INTEGER -> "INTEGER";
            case DECIMAL, NUMBER -> "INTEGER|REAL|NUMERIC.*|DECIMAL.*";
            case BOOLEAN -> "BOOLEAN";
            case TEXT, DATE, LOCAL_TIME, INSTANT -> "TEXT";
            case LABEL, LIST -> ".*";
        };
    }
}
