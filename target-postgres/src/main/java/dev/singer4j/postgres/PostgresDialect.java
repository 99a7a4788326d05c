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
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** PostgreSQL. Loads into one schema take turns, under an advisory lock that ends with the connection. */
final class PostgresDialect implements Dialect {
    static final int MAX_NAME_BYTES = 63;

    /**
     * A transaction and its COPY stay open while the tap is waited for, so these timeouts would measure the tap.
     * Keep-alives take their place, and free the lock of a machine that has died. A merge join would walk an
     * index from its start for each batch of keys.
     */
    private static final String SESSION = """
            SET TIME ZONE 'UTC'; SET jit = off; SET enable_mergejoin = off; SET random_page_cost = 1.1;
            SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 10;
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
            SELECT set_config(name, '0', false) FROM unnest(ARRAY['statement_timeout', 'transaction_timeout',
              'idle_in_transaction_session_timeout', 'idle_session_timeout']) name
            WHERE current_setting(name, true) <> '0'""";

    /** A session is always granted a lock that it holds, and a new one holds a lock only if it is shared with another client. */
    private static final String LOCK = """
            SELECT CASE WHEN EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()) THEN 'shared'
              WHEN pg_try_advisory_lock(?::bigint) THEN set_config('singer4j.load', ?, false) ELSE 'busy' END""";

    private static final String SHARED_SESSION =
            "the server session is shared with other clients, so loads cannot take turns;"
                    + " connect directly or through a pooler in session mode, and end the pooled session that holds the advisory lock";
    /** jsonb spells a number out in full. */
    private static final Pattern HUGE_EXPONENT = Pattern.compile("E[-+]\\d{4,}(?![^,}\\]])");

    private static final String LACKS_REPLICA_IDENTITY = """
            SELECT 1 FROM pg_class c WHERE oid = to_regclass(?) AND relreplident = 'd'
              AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)
              AND EXISTS (SELECT FROM pg_publication_tables WHERE schemaname = ? AND tablename = ?)""";

    private static final String USED_BY_A_VIEW = "0A000";
    private static final String LOST_SESSION = "SG001";

    private final Server server;
    private final TargetContext context;
    private final String schema;
    /** Marks the session that holds the lock. */
    private final String mark = Long.toHexString(ThreadLocalRandom.current().nextLong());

    private final Statistics statistics = new Statistics();
    private @Nullable Boolean publishes;

    private final Capabilities capabilities = new Capabilities(
            1600,
            MAX_NAME_BYTES,
            Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"),
            "pg_",
            2 << 20,
            true,
            // A pooler in transaction mode may give each transaction another session.
            "BEGIN; DO $$BEGIN IF current_setting('singer4j.load', true) IS DISTINCT FROM '" + mark
                    + "' THEN RAISE SQLSTATE '" + LOST_SESSION + "'; END IF; END$$",
            "TRUNCATE");

    PostgresDialect(Server server, TargetContext context) {
        this.server = server;
        this.context = context;
        schema = context.get(PostgresTarget.SCHEMA);
    }

    @Override
    public Capabilities capabilities() {
        return capabilities;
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
            Jdbc.execute(connection, "SET search_path TO " + SqlTable.quote(schema) + "; " + SESSION);
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private boolean tryLock(Connection connection) {
        try {
            List<String> answer =
                    Jdbc.texts(connection, LOCK, String.valueOf(ContentHash.of("singer4j " + schema)), mark);
            if (answer.contains("shared")) {
                throw new SQLException(SHARED_SESSION);
            }
            return answer.contains(mark);
        } catch (SQLException e) {
            throw new ExternalException("Could not lock " + place() + ": " + explain(e) + ".", e);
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
    public void beforeLookUps(Connection connection, String table, List<String> columns) throws SQLException {
        statistics.refresh(connection, qualify(table, false), columns);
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
                    "SAVEPOINT widen; " + alterType(table, column.name(), column.type()) + "; RELEASE widen");
            return true;
        } catch (SQLException e) {
            if (!USED_BY_A_VIEW.equals(e.getSQLState())) {
                throw e;
            }
            Jdbc.execute(connection, "ROLLBACK TO widen; RELEASE widen");
            return false;
        }
    }

    private String alterType(String table, String column, ColumnType type) {
        return "ALTER TABLE " + qualify(table, false) + " ALTER " + SqlTable.quote(column) + " TYPE "
                + mapping(type).sqlType();
    }

    @Override
    public List<String> retyping(Connection connection, String table, SqlTable.SqlColumn column, ColumnType type)
            throws SQLException {
        // Taken before the trial, so that a lock which is not granted fails the run and is not taken for a view.
        Jdbc.execute(connection, "LOCK TABLE " + qualify(table, false));
        List<String> statements = List.of(alterType(table, column.name(), type) + " USING NULL");
        // A table cannot be altered while checks of its updated rows are pending.
        boolean defers = !Jdbc.texts(
                        connection,
                        "SELECT 1 FROM pg_trigger WHERE tgrelid = to_regclass(?) AND tginitdeferred",
                        qualify(table, false))
                .isEmpty();
        return !defers && Jdbc.wouldRun(connection, statements) ? statements : List.of();
    }

    /** A published table that has no primary key refuses updates and deletes, unless its rows are identified whole. */
    @Override
    public void beforeWrites(Connection connection, List<String> tables) throws SQLException {
        if (publishes == null) {
            publishes = !Jdbc.texts(connection, "SELECT 1 FROM pg_publication WHERE pubupdate OR pubdelete")
                    .isEmpty();
        }
        for (String table : publishes ? tables : List.<String>of()) {
            if (!Jdbc.texts(connection, LACKS_REPLICA_IDENTITY, qualify(table, false), schema, table)
                    .isEmpty()) {
                Jdbc.execute(connection, "ALTER TABLE " + qualify(table, false) + " REPLICA IDENTITY FULL");
            }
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
            case LOST_SESSION -> SHARED_SESSION;
            case "54000" ->
                message
                        + "; PostgreSQL limits a row to 8 kB (some 400 filled columns) and a key to about 2,700 bytes, which on_bad_record does not cover,"
                        + " so lower max_nesting, deselect fields or choose shorter keys";
            case "28000", "28P01" -> message + "; check user and password";
            case "08003", "08006", "57P01" ->
                "the connection was lost (" + message
                        + "); run again from --print-state, which shows what was committed";
            default -> message;
        };
    }
}
