package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Kind;
import dev.singer4j.simulation.model.Queries;
import dev.singer4j.simulation.model.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** A database for target-postgres. */
public final class PostgresDestination implements Destination {
    private static final String OTHER_SESSIONS =
            "SELECT pg_sleep(0.02) FROM pg_stat_activity WHERE datname = current_database()"
                    + " AND pid <> pg_backend_pid() AND backend_type = 'client backend'";

    private final String database;

    public PostgresDestination() throws SQLException {
        database = Server.POSTGRESQL.createDatabase();
    }

    @Override
    public String target() {
        return "target-postgres";
    }

    @Override
    public Map<String, Object> location() {
        return Map.of("url", Server.POSTGRESQL.url(Server.POSTGRESQL.address().getRawAuthority(), database));
    }

    /** The session of a killed load may still be committing. */
    @Override
    public Optional<Connection> connect(boolean writing) throws SQLException {
        Connection connection = Server.POSTGRESQL.connect(database);
        for (int tries = 0; !Queries.select(connection, OTHER_SESSIONS).rows().isEmpty(); tries++) {
            if (tries > 3000) {
                throw new SQLException("A session of the last load stays open.");
            }
        }
        return Optional.of(connection);
    }

    @Override
    public String typesOf(Kind kind) {
        return switch (kind) {
            case TEXT -> "text";
            case INTEGER -> "int8";
            case DECIMAL -> "numeric";
            case NUMBER -> "int8|numeric|float8";
            case BOOLEAN -> "bool";
            case DATE -> "date";
            case LOCAL_TIME -> "timestamp";
            case INSTANT -> "timestamptz";
            case LABEL, LIST -> ".*";
        };
    }

    @Override
    public void close() throws SQLException {
        Server.POSTGRESQL.dropDatabase(database);
    }
}
