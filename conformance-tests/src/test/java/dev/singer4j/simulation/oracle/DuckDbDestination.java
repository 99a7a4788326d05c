package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** A file for target-duckdb. */
public final class DuckDbDestination implements Destination {
    private final Path file;

    public DuckDbDestination(Path folder) {
        file = folder.resolve("destination.duckdb");
    }

    @Override
    public String target() {
        return "target-duckdb";
    }

    @Override
    public Map<String, Object> location() {
        return Map.of("path", file.toString());
    }

    /** A reader leaves the log of a killed load for the next load to recover. */
    @Override
    public Optional<Connection> connect(boolean writing) throws SQLException {
        Properties options = new Properties();
        options.setProperty("duckdb.read_only", String.valueOf(!writing));
        options.setProperty("threads", "1");
        return Files.exists(file)
                ? Optional.of(DriverManager.getConnection("jdbc:duckdb:" + file, options))
                : Optional.empty();
    }

    @Override
    public String typesOf(Kind kind) {
        return switch (kind) {
            case TEXT -> "VARCHAR";
            case INTEGER -> "BIGINT";
            case DECIMAL -> "DECIMAL.*";
            case NUMBER -> "BIGINT|DOUBLE|DECIMAL.*";
            case BOOLEAN -> "BOOLEAN";
            case DATE -> "DATE";
            case LOCAL_TIME -> "TIMESTAMP";
            case INSTANT -> "TIMESTAMP WITH TIME ZONE";
            case LABEL, LIST -> ".*";
        };
    }
}
