package dev.singer4j.sqlite;

import dev.singer4j.internal.SqliteLibrary;
import dev.singer4j.sql.BulkLoader;
import dev.singer4j.sql.Capabilities;
import dev.singer4j.sql.ColumnType;
import dev.singer4j.sql.Dialect;
import dev.singer4j.sql.Encodings;
import dev.singer4j.sql.Jdbc;
import dev.singer4j.sql.SqlTable;
import dev.singer4j.sql.TypeMapping;
import dev.singer4j.target.LockFile;
import dev.singer4j.target.TargetContext;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** SQLite, in WAL mode so that readers go on during a load, and with every commit synced. */
final class SqliteDialect implements Dialect {
    /** 2,000 columns is the limit of a default build, so any other tool can open the file. */
    private static final Capabilities CAPABILITIES =
            new Capabilities(2000, 1024, Set.of(), "sqlite_", 256 << 10, true, "BEGIN IMMEDIATE", "DELETE FROM");

    private static final int INTEGER_DIGITS = 18;
    private static final int REAL_DIGITS = 15;

    private static final int BUSY = 5;
    private static final int READ_ONLY = 8;
    private static final int IO_ERROR = 10;
    private static final int FULL = 13;
    private static final int CANNOT_OPEN = 14;
    private static final Pattern ALL_COLUMNS = Pattern.compile("(select|distinct|[,.])\\s*\\*");
    private static final Pattern BY_POSITION =
            Pattern.compile("\\b(insert|union|intersect|except)\\b|\\)\\s*as\\s*\\(?\\s*(select|with)\\b");

    private static final int TOO_BIG = 18;
    private static final int CONSTRAINT = 19;
    private static final int NOT_A_DATABASE = 26;

    private final Path file;
    private final TargetContext context;
    private @Nullable LockFile lock;

    SqliteDialect(Path file, TargetContext context) {
        this.file = file;
        this.context = context;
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
        // SQLite's own lock ends with each transaction, which would let another load in between two commits.
        lock = context.lockBeside(file);
        return connect(
                new SQLiteConfig(),
                "page_size = 16384",
                "journal_mode = WAL",
                "synchronous = FULL",
                "fullfsync = true",
                "cache_size = -49152");
    }

    @Override
    public Optional<Connection> connectForReading() throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        return Files.notExists(file) ? Optional.empty() : Optional.of(connect(config, "query_only = true"));
    }

    private Connection connect(SQLiteConfig config, String... pragmas) throws SQLException {
        SqliteLibrary.load();
        config.setBusyTimeout((int) context.lockTimeout().toMillis());
        config.setGetGeneratedKeys(false);
        // The engine uses the connection from one thread at a time.
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        // As a URI, a path may hold '?' and the like.
        Connection connection = config.createConnection(
                "jdbc:sqlite:file:" + file.toAbsolutePath().toUri().getRawPath());
        try (Statement statement = connection.createStatement()) {
            for (String pragma : pragmas) {
                statement.execute("PRAGMA " + pragma);
            }
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
        return connection;
    }

    @Override
    public TypeMapping mapping(ColumnType type) {
        return switch (type.family()) {
            case BOOLEAN -> new TypeMapping("BOOLEAN", value -> (Boolean) value ? 1L : 0L);
            case INTEGER -> TypeMapping.of("INTEGER");
            // SQLite would store NaN as null.
            case NUMBER ->
                new TypeMapping(
                        "REAL",
                        value -> value instanceof Double special && special.isNaN() ? null : Encodings.toDouble(value));
            case DECIMAL -> decimals(type);
            case DATE, TIME, TIMESTAMP, LOCAL_TIMESTAMP -> new TypeMapping("TEXT", Encodings::toIsoText);
            case TEXT, JSON, RAW -> TypeMapping.of("TEXT");
        };
    }

    /** Any numeric affinity would round a long decimal. */
    private static TypeMapping decimals(ColumnType type) {
        if (type.precision() > 0 && type.precision() <= INTEGER_DIGITS && type.scale() == 0) {
            return new TypeMapping("INTEGER", value -> ((BigDecimal) value).longValueExact());
        }
        return type.precision() > 0 && type.precision() <= REAL_DIGITS
                ? new TypeMapping("REAL", Encodings::toDouble)
                : new TypeMapping("TEXT", value -> ((BigDecimal) value).toPlainString());
    }

    @Override
    public BulkLoader loader(Connection connection) {
        return new SortingLoader(connection, this, new MultiRowLoader(connection, this));
    }

    @Override
    public String schema(boolean temporary) {
        return temporary ? "temp" : "main";
    }

    @Override
    public List<String> columnsOf(Connection connection, String table) throws SQLException {
        return Jdbc.texts(connection, "SELECT lower(name) FROM pragma_table_xinfo(?, 'main')", table);
    }

    /** An INTEGER column already keeps a fraction as it is. */
    @Override
    public boolean widen(Connection connection, String table, SqlTable.SqlColumn column) {
        return column.type().family() == ColumnType.Family.NUMBER;
    }

    /** SQLite refuses to drop a column that a view, an index or a trigger names. */
    @Override
    public List<String> retyping(Connection connection, String table, SqlTable.SqlColumn column, ColumnType type)
            throws SQLException {
        String alter = "ALTER TABLE " + qualify(table, false);
        String name = SqlTable.quote(column.name());
        List<String> statements = List.of(
                alter + " DROP COLUMN " + name,
                alter + " ADD COLUMN " + name + " " + mapping(type).sqlType());
        return !isReadByPosition(connection, table) && Jdbc.wouldRun(connection, statements) ? statements : List.of();
    }

    /** A column that is added again comes last, which would scramble these. */
    private static boolean isReadByPosition(Connection connection, String table) throws SQLException {
        return Jdbc.texts(
                        connection,
                        "SELECT lower(sql) FROM sqlite_schema WHERE type IN ('view', 'trigger') AND instr(lower(sql), ?)",
                        table)
                .stream()
                .anyMatch(sql -> ALL_COLUMNS.matcher(sql).find()
                        && BY_POSITION.matcher(sql).find());
    }

    @Override
    public boolean refusesRows(SQLException failure) {
        int code = failure.getErrorCode() & 0xff;
        return code == CONSTRAINT || code == TOO_BIG;
    }

    @Override
    public String childTableOptions() {
        return " WITHOUT ROWID";
    }

    @Override
    public String explain(SQLException failure) {
        return switch (failure.getErrorCode() & 0xff) {
            case BUSY ->
                "another program has kept it locked for "
                        + context.lockTimeout().toSeconds() + " s; close that program, or raise lock_timeout";
            case FULL -> "its disk is full, or that of the temporary files (TMPDIR); free some space, and run again";
            case IO_ERROR -> "the disk is full or failing; free some space, and run again";
            case READ_ONLY, CANNOT_OPEN ->
                "it cannot be opened for writing; check the permissions of the file and its folder";
            case NOT_A_DATABASE -> "it is not a SQLite database; check the setting 'database'";
            default -> Dialect.super.explain(failure);
        };
    }

    @Override
    public void close() {
        if (lock != null) {
            lock.close();
        }
    }
}
