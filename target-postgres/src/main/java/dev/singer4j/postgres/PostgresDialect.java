package dev.singer4j.postgres;

import dev.singer4j.ExternalException;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.sql.BulkLoader;
import dev.singer4j.sql.Capabilities;
import dev.singer4j.sql.ColumnType;
import dev.singer4j.sql.Dialect;
import dev.singer4j.sql.Encodings;
import dev.singer4j.sql.Jdbc;
import dev.singer4j.sql.SqlTable;
import dev.singer4j.sql.TypeMapping;
import dev.singer4j.target.TargetContext;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;

/** PostgreSQL. Loads into one schema take turns, under an advisory lock that ends with the connection. */
final class PostgresDialect implements Dialect {
    static final int MAX_NAME_BYTES = 63;

    private static final Capabilities CAPABILITIES = new Capabilities(
            1600,
            MAX_NAME_BYTES,
            Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"),
            "pg_",
            2 << 20,
            true,
            "BEGIN",
            "TRUNCATE");
    /** jsonb spells a number out in full. */
    private static final Pattern HUGE_EXPONENT = Pattern.compile("E[-+]\\d{4,}(?![^,}\\]])");

    private static final String USED_BY_A_VIEW = "0A000";

    private final Server server;
    private final TargetContext context;
    private final String schema;

    PostgresDialect(Server server, TargetContext context) {
        this.server = server;
        this.context = context;
        schema = context.get(PostgresTarget.SCHEMA);
    }

    @Override
    public Capabilities capabilities() {
        return CAPABILITIES;
    }

    @Override
    public String place() {
        return "the schema " + schema + " of " + server;
    }

    @Override
    public Connection connectForLoad() throws SQLException {
        Connection connection = connect();
        try {
            context.awaitLock(place(), () -> tryLock(connection));
            // CREATE SCHEMA IF NOT EXISTS would need the right to create one even where it exists.
            if (Jdbc.texts(connection, "SELECT 1 FROM pg_namespace WHERE nspname = ?", schema)
                    .isEmpty()) {
                // In a dry run this starts the one transaction, which is rolled back.
                Jdbc.execute(
                        connection, (context.dryRun() ? "BEGIN; " : "") + "CREATE SCHEMA " + SqlTable.quote(schema));
            }
            Jdbc.execute(
                    connection,
                    "SET search_path TO " + SqlTable.quote(schema)
                            + "; SET TIME ZONE 'UTC'; SET jit = off; SET random_page_cost = 1.1;"
                            + " SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'");
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private boolean tryLock(Connection connection) {
        try {
            return Jdbc.texts(
                            connection,
                            "SELECT pg_try_advisory_lock(" + ContentHash.of("singer4j " + schema) + ")::text")
                    .contains("true");
        } catch (SQLException e) {
            throw new ExternalException("Could not lock " + place() + ": " + explain(e), e);
        }
    }

    @Override
    public Optional<Connection> connectForReading() throws SQLException {
        return Optional.of(connect());
    }

    private Connection connect() throws SQLException {
        Connection connection = server.connect();
        Jdbc.execute(
                connection,
                "SET lock_timeout = " + Math.max(1, context.lockTimeout().toMillis()));
        return connection;
    }

    @Override
    public TypeMapping mapping(ColumnType type) {
        return switch (type.family()) {
            case BOOLEAN -> TypeMapping.of("boolean");
            case INTEGER -> TypeMapping.of("bigint");
            case NUMBER ->
                new TypeMapping(
                        "numeric", value -> value instanceof Long integer ? BigDecimal.valueOf(integer) : value);
            case DECIMAL ->
                TypeMapping.of(
                        type.precision() == 0 ? "numeric" : "numeric(" + type.precision() + "," + type.scale() + ")");
            case TEXT -> new TypeMapping("text", value -> ((String) value).indexOf('\0') < 0 ? value : null);
            case RAW -> TypeMapping.of("text");
            case DATE -> TypeMapping.of("date");
            case TIME -> new TypeMapping("time", Encodings::toMicros);
            case TIMESTAMP -> new TypeMapping("timestamptz", Encodings::toMicros);
            case LOCAL_TIMESTAMP -> new TypeMapping("timestamp", Encodings::toMicros);
            case JSON ->
                new TypeMapping(
                        "jsonb",
                        value -> HUGE_EXPONENT.matcher((String) value).find()
                                ? null
                                : Encodings.toUnicodeJson(value, false));
        };
    }

    @Override
    public BulkLoader loader(Connection connection) throws SQLException {
        return new CopyLoader(connection, connection.unwrap(PGConnection.class).getCopyAPI(), this);
    }

    @Override
    public String schema(boolean temporary) {
        return temporary ? "pg_temp" : schema;
    }

    @Override
    public List<String> columnsOf(Connection connection, String table) throws SQLException {
        return Jdbc.texts(
                connection,
                "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped",
                qualify(table, false));
    }

    @Override
    public boolean widen(Connection connection, String table, SqlTable.SqlColumn column) throws SQLException {
        try {
            Jdbc.execute(
                    connection,
                    "SAVEPOINT widen; ALTER TABLE " + qualify(table, false) + " ALTER " + SqlTable.quote(column.name())
                            + " TYPE " + mapping(column.type()).sqlType() + "; RELEASE widen");
            return true;
        } catch (SQLException e) {
            if (!USED_BY_A_VIEW.equals(e.getSQLState())) {
                throw e;
            }
            Jdbc.execute(connection, "ROLLBACK TO widen; RELEASE widen");
            return false;
        }
    }

    @Override
    public String explain(SQLException failure) {
        String message = String.valueOf(failure.getMessage())
                .replaceFirst("^(ERROR|FATAL): ", "")
                .replaceFirst("\\.?\\s*$", "");
        return switch (String.valueOf(failure.getSQLState())) {
            case "55P03" ->
                "another session has kept a table locked for "
                        + context.lockTimeout().toSeconds() + " s; end it, or raise lock_timeout";
            case "54000" ->
                message
                        + "; PostgreSQL limits a row to some 400 filled columns and a key to 2,700 bytes, so lower max_nesting, deselect fields or choose other keys";
            case "28000", "28P01" -> message + "; check user and password";
            case "08003", "08006", "57P01" ->
                "the connection was lost (" + message
                        + "); run again from --print-state, which shows what was committed";
            default -> message;
        };
    }
}
