package dev.singer4j.duckdb;

import dev.singer4j.ExternalException;
import dev.singer4j.internal.Threads;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.sql.BulkLoader;
import dev.singer4j.sql.Capabilities;
import dev.singer4j.sql.ColumnType;
import dev.singer4j.sql.Dialect;
import dev.singer4j.sql.Encodings;
import dev.singer4j.sql.Jdbc;
import dev.singer4j.sql.SqlTable;
import dev.singer4j.sql.TypeMapping;
import dev.singer4j.target.FileStem;
import dev.singer4j.target.LockFile;
import dev.singer4j.target.TargetContext;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** DuckDB. Its tables have no key index: that would hold every key in memory, and the engine keeps keys unique itself. */
final class DuckDbDialect implements Dialect {
    private static final Capabilities CAPABILITIES =
            new Capabilities(2000, 1024, Set.of(), "duckdb_", 4 << 20, false, "BEGIN", "TRUNCATE");
    private static final int MAX_PRECISION = 38;

    /** DuckDB has no decimal without a fixed scale. This one has room for 20 digits before the point. */
    private static final int DEFAULT_SCALE = 18;

    /** A query that works on one of these works on the others. */
    private static final List<Set<ColumnType.Family>> ALIKE = List.of(
            Set.of(ColumnType.Family.INTEGER, ColumnType.Family.NUMBER, ColumnType.Family.DECIMAL),
            Set.of(ColumnType.Family.TIMESTAMP, ColumnType.Family.LOCAL_TIMESTAMP));

    private final TargetContext context;
    private final Path file;
    private final String schema;
    private String catalog = "";
    private @Nullable LockFile lock;

    DuckDbDialect(TargetContext context) {
        this.context = context;
        file = context.databaseFile(context.get(DuckDbTarget.PATH));
        schema = context.get(DuckDbTarget.SCHEMA);
    }

    /** Loading the native library takes a while, which is spent waiting for the first message anyway. */
    static void loadInBackground() {
        Threads.start("singer-duckdb-library", () -> {
            try {
                Class.forName("org.duckdb.DuckDBNative");
            } catch (ClassNotFoundException | LinkageError e) {
                // Connecting needs the same class, and reports the failure.
            }
        });
    }

    @Override
    public Capabilities capabilities() {
        return CAPABILITIES;
    }

    @Override
    public String place() {
        return file.toString();
    }

    @Override
    public Connection connectForLoad() throws SQLException {
        lock = context.lockBeside(file);
        if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
            create();
        }
        Connection connection = connect(file, false);
        Jdbc.execute(connection, "SET TimeZone = 'UTC'");
        Jdbc.execute(
                connection, "CREATE SCHEMA IF NOT EXISTS " + SqlTable.quote(catalog) + "." + SqlTable.quote(schema));
        return connection;
    }

    /** DuckDB never opens a file whose creation a kill or a full disk cut short, so it gets its name when it is whole. */
    private void create() throws SQLException {
        Path draft = file.resolveSibling("." + file.getFileName() + ".singer-new");
        try {
            Files.deleteIfExists(draft);
            connect(draft, false).close();
            // The log of a database that has been removed must not be replayed into this one.
            Files.deleteIfExists(Path.of(file + ".wal"));
            Files.move(draft, file);
        } catch (IOException e) {
            throw ExternalException.of("create " + place(), e);
        }
    }

    @Override
    public Optional<Connection> connectForReading() throws SQLException {
        return Files.notExists(file) ? Optional.empty() : Optional.of(connect(file, true));
    }

    /** A DuckDB file admits one process at a time, so this also waits for other programs. */
    private Connection connect(Path file, boolean readOnly) throws SQLException {
        Properties options = new Properties();
        options.setProperty(DuckDBDriver.DUCKDB_READONLY_PROPERTY, String.valueOf(readOnly));
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        options.setProperty("memory_limit", context.get(DuckDbTarget.MEMORY_LIMIT));
        context.config()
                .find(DuckDbTarget.TEMP_DIR)
                .ifPresent(folder -> options.setProperty("temp_directory", folder.toString()));
        // One core is busy preparing rows.
        options.setProperty(
                "threads", String.valueOf(Math.max(1, Runtime.getRuntime().availableProcessors() - 1)));
        if (Files.notExists(file)) {
            // A new file would otherwise be in a format that only the latest DuckDB opens.
            options.setProperty("storage_compatibility_version", "v1.0.0");
        }
        List<Connection> opened = new ArrayList<>();
        context.awaitLock(place(), () -> {
            try {
                return opened.add(new DuckDBDriver().connect("jdbc:duckdb:" + file.toAbsolutePath(), options));
            } catch (SQLException e) {
                if (String.valueOf(e.getMessage()).contains("Could not set lock")) {
                    return false;
                }
                throw new ExternalException("Could not open " + place() + ": " + explain(e), e);
            }
        });
        Connection connection = opened.get(0);
        // Given a CSV or Parquet file, DuckDB opens a database in memory, where a load would vanish.
        List<String> names = Jdbc.texts(
                connection,
                "SELECT database_name FROM duckdb_databases() WHERE database_name = current_database() AND path IS NOT NULL");
        if (names.isEmpty()) {
            connection.close();
            throw new SQLException("it is not a DuckDB database; check the setting 'path'");
        }
        catalog = names.get(0);
        return connection;
    }

    @Override
    public TypeMapping mapping(ColumnType type) {
        return switch (type.family()) {
            case BOOLEAN -> TypeMapping.of("BOOLEAN");
            case INTEGER -> TypeMapping.of("BIGINT");
            case NUMBER -> new TypeMapping("DOUBLE", Encodings::toDouble);
            case DECIMAL ->
                type.precision() > 0
                        ? TypeMapping.of("DECIMAL(" + type.precision() + "," + type.scale() + ")")
                        : new TypeMapping(
                                "DECIMAL(" + MAX_PRECISION + "," + DEFAULT_SCALE + ")",
                                value -> Encodings.toDecimal((BigDecimal) value, MAX_PRECISION, DEFAULT_SCALE));
            case TEXT, RAW -> TypeMapping.of("VARCHAR");
            case DATE -> TypeMapping.of("DATE");
            case TIME -> new TypeMapping("TIME", Encodings::toMicros);
            case TIMESTAMP -> new TypeMapping("TIMESTAMPTZ", Encodings::toMicros);
            case LOCAL_TIMESTAMP -> new TypeMapping("TIMESTAMP", Encodings::toMicros);
            case JSON -> new TypeMapping("JSON", value -> Encodings.toUnicodeJson(value, true));
        };
    }

    @Override
    public BulkLoader loader(Connection connection) {
        return new AppenderLoader((DuckDBConnection) connection, this);
    }

    @Override
    public String schema(boolean temporary) {
        return temporary ? "main" : schema;
    }

    String catalog(boolean temporary) {
        return temporary ? "temp" : catalog;
    }

    /** Without its catalog, a schema that is named like the file would be ambiguous. */
    @Override
    public String qualify(String table, boolean temporary) {
        return SqlTable.quote(catalog(temporary)) + "." + Dialect.super.qualify(table, temporary);
    }

    @Override
    public List<String> columnsOf(Connection connection, String table) throws SQLException {
        return Jdbc.texts(
                connection,
                "SELECT lower(column_name) FROM duckdb_columns() WHERE database_name = ? AND lower(schema_name) = lower(?) AND lower(table_name) = ? ORDER BY column_index",
                catalog,
                schema,
                table);
    }

    @Override
    public boolean widen(Connection connection, String table, SqlTable.SqlColumn column) throws SQLException {
        if (hasIndex(connection, table)) {
            return false;
        }
        Jdbc.execute(connection, alterType(table, column.name(), column.type()));
        return true;
    }

    /** DuckDB cannot change a column of a table that has an index, and a failed statement would end the transaction. */
    private boolean hasIndex(Connection connection, String table) throws SQLException {
        String indexes =
                "SELECT index_name FROM duckdb_indexes() WHERE database_name = ? AND lower(schema_name) = lower(?) AND lower(table_name) = ?";
        return !Jdbc.texts(connection, indexes, catalog, schema, table).isEmpty();
    }

    private String alterType(String table, String column, ColumnType type) {
        return "ALTER TABLE " + qualify(table, false) + " ALTER " + SqlTable.quote(column) + " TYPE "
                + mapping(type).sqlType();
    }

    /** DuckDB binds a view only when it is read, so one that computes with the column would break unnoticed. */
    @Override
    public List<String> retyping(Connection connection, String table, SqlTable.SqlColumn column, ColumnType type)
            throws SQLException {
        boolean alike = ALIKE.stream()
                .anyMatch(families -> families.containsAll(List.of(column.type().family(), type.family())));
        boolean inView = !alike
                && Jdbc.texts(connection, "SELECT lower(sql) FROM duckdb_views() WHERE NOT internal").stream()
                        .anyMatch(sql -> List.of(sql.split("[^\\p{L}\\p{M}\\p{N}_]+", -1))
                                .containsAll(List.of(table, column.name())));
        return inView || hasIndex(connection, table)
                ? List.of()
                : List.of(alterType(table, column.name(), type) + " USING NULL");
    }

    @Override
    public boolean refusesRows(SQLException failure) {
        return String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT).contains("constraint");
    }

    @Override
    public String explain(SQLException failure) {
        String message =
                String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        if (message.contains("sqlite_scanner")) {
            return "it is a SQLite database, not a DuckDB one; check the setting 'path'.";
        }
        // The appender leaves out the kind of its errors.
        return message.contains("Out of Memory")
                        || message.contains("failed to allocate")
                        || message.contains("failed to pin")
                ? "DuckDB ran out of memory; raise memory_limit"
                : message;
    }

    @Override
    public void afterLoad(Connection connection, List<String> tables) throws SQLException {
        Optional<Path> folder = context.config().find(DuckDbTarget.PARQUET_PATH);
        if (folder.isEmpty()) {
            return;
        }
        try {
            // Loads into other databases may be exporting to the same folder.
            Path draft = Files.createDirectories(folder.get())
                    .toAbsolutePath()
                    .resolve(".export-"
                            + Long.toHexString(
                                    ContentHash.of(file.toAbsolutePath().toString())) + ".tmp");
            for (String table : tables) {
                // Readers see the old file or the new one, never a part.
                Jdbc.execute(
                        connection,
                        "COPY " + qualify(table, false) + " TO '"
                                + draft.toString().replace("'", "''") + "' (FORMAT parquet)");
                Files.move(
                        draft, draft.resolveSibling(FileStem.of(table) + ".parquet"), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw ExternalException.of("export the tables, which are loaded, to " + folder.get(), e);
        }
        context.log().info("Exported " + tables.size() + " tables to " + folder.get() + ".");
    }

    @Override
    public void close() {
        if (lock != null) {
            lock.close();
        }
    }
}
