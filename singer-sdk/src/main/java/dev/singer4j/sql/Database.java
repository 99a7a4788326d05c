package dev.singer4j.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.singer4j.DataException;
import dev.singer4j.ExternalException;
import dev.singer4j.SingerException;
import dev.singer4j.internal.Worker;
import dev.singer4j.protocol.Json;
import dev.singer4j.sql.SqlTable.SqlColumn;
import dev.singer4j.target.StreamRefusal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import tools.jackson.databind.node.StringNode;

/** One connection, its transaction and its background writer. A call from outside the writer first waits for it. */
final class Database implements AutoCloseable {
    interface Work<T> {
        T run() throws SQLException;
    }

    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Dialect dialect;
    private final Connection connection;
    private final BulkLoader loader;
    private final String begin;
    private final boolean dryRun;
    private final Worker worker = new Worker("singer-database");
    private final Map<List<SqlColumn>, SqlTable> stages = new HashMap<>();
    private final Map<SqlTable, Boolean> hasUsersColumns = new HashMap<>();
    private List<Runnable> heldBack = new ArrayList<>();
    private int temporaryTables;
    private long statements;
    private boolean inTransaction;
    private Function<String, Optional<String>> streamNamedIn = message -> Optional.empty();

    private Database(Dialect dialect, Connection connection, String begin, boolean dryRun) throws SQLException {
        this.dryRun = dryRun;
        this.dialect = dialect;
        this.connection = connection;
        this.loader = dialect.loader(connection);
        this.begin = begin;
    }

    /** In a dry run a commit does nothing, so closing undoes everything. */
    static Database forLoad(Dialect dialect, boolean dryRun) {
        return translate(
                dialect,
                () -> new Database(
                        dialect,
                        dialect.connectForLoad(),
                        dialect.capabilities().begin(),
                        dryRun));
    }

    static Optional<Database> forReading(Dialect dialect) {
        return translate(dialect, () -> {
            Optional<Connection> connection = dialect.connectForReading();
            return connection.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Database(dialect, connection.get(), "BEGIN", false));
        });
    }

    private static <T> T translate(Dialect dialect, Work<T> work) {
        try {
            return work.run();
        } catch (SQLException e) {
            throw failure(dialect, dialect.place(), e);
        }
    }

    private static SingerException failure(Dialect dialect, String place, SQLException cause) {
        String message =
                "Could not use " + place + ": " + dialect.explain(cause).replaceFirst("\\.?\\s*$", ".");
        return dialect.refusesRows(cause) ? new DataException(message, cause) : new ExternalException(message, cause);
    }

    /** Rows may be refused long after they were handed over. The database's message then tells whose they are. */
    void findStreamsBy(Function<String, Optional<String>> finder) {
        streamNamedIn = finder;
    }

    Dialect dialect() {
        return dialect;
    }

    String name(String table) {
        return dialect.qualify(table, false);
    }

    String name(SqlTable table) {
        return dialect.qualify(table.name(), table.temporary());
    }

    /** The engine's own times are safe to spell out, and every database reads this form. */
    static String literal(Instant time) {
        return "'" + Encodings.toIsoText(time) + "'";
    }

    /** Encodes a value that the engine made, and that therefore fits. */
    Object encode(ColumnType type, Object value) {
        return requireNonNull(dialect.mapping(type).encoder().encode(value));
    }

    /** The text itself, or its JSON spelling where the database cannot hold it. */
    String storable(String text) {
        StringNode node = StringNode.valueOf(text);
        boolean fits = ColumnType.TEXT.read(node) != null
                && dialect.mapping(ColumnType.TEXT).encoder().encode(text) != null;
        return fits ? text : Json.text(node);
    }

    void inBackground(String stream, Runnable task) {
        worker.submit(() -> StreamRefusal.blaming(stream, task));
    }

    void await() {
        worker.await();
    }

    private <T> T transacted(Work<T> work) {
        worker.await();
        try {
            if (!inTransaction) {
                Jdbc.execute(connection, begin);
                inTransaction = true;
            }
            return work.run();
        } catch (SQLException e) {
            SingerException failure = failure(dialect, dialect.place(), e);
            throw streamNamedIn
                    .apply(String.valueOf(e.getMessage()))
                    .filter(stream -> failure instanceof DataException)
                    .<RuntimeException>map(stream -> new StreamRefusal(stream, failure))
                    .orElse(failure);
        }
    }

    /** Puts off work that nothing but an insert may overtake. */
    void beforeNextStatement(Runnable work) {
        heldBack.add(work);
    }

    void catchUp() {
        worker.await();
        List<Runnable> due = heldBack;
        heldBack = new ArrayList<>();
        due.forEach(Runnable::run);
    }

    private <T> T flushed(Work<T> work) {
        catchUp();
        return transacted(() -> {
            loader.flush();
            return work.run();
        });
    }

    /** Returns the number of rows changed. */
    long execute(String sql, String... parameters) {
        return flushed(() -> {
            statements++;
            try (PreparedStatement statement = Jdbc.prepare(connection, sql, parameters)) {
                statement.execute();
                return (long) Math.max(0, statement.getUpdateCount());
            }
        });
    }

    /** How many statements have run that may have changed something. */
    long statements() {
        worker.await();
        return statements;
    }

    <T> List<T> query(String sql, Reader<T> reader, String... parameters) {
        return flushed(() -> Jdbc.query(connection, sql, reader, parameters));
    }

    /** Whether there is any row in {@code from}, which is a table and perhaps a WHERE clause. */
    boolean any(String from, String... parameters) {
        return !query("SELECT 1 FROM " + from + " LIMIT 1", row -> true, parameters)
                .isEmpty();
    }

    List<String> columnsOf(String table) {
        return flushed(() -> dialect.columnsOf(connection, table));
    }

    boolean widen(String table, SqlColumn column) {
        return flushed(() -> dialect.widen(connection, table, column));
    }

    List<String> retyping(String table, SqlColumn column, ColumnType type) {
        return flushed(() -> dialect.retyping(connection, table, column, type));
    }

    void beforeWrites(List<String> tables) {
        flushed(() -> {
            dialect.beforeWrites(connection, tables);
            return tables;
        });
    }

    void create(SqlTable table, List<String> primaryKey, String options) {
        StringJoiner parts = new StringJoiner(", ");
        for (SqlColumn column : table.columns()) {
            parts.add(definition(column) + (primaryKey.contains(column.name()) ? " NOT NULL" : ""));
        }
        if (!primaryKey.isEmpty() && dialect.capabilities().usesIndexes()) {
            parts.add("CONSTRAINT " + indexName() + " PRIMARY KEY (" + SqlTable.quote(primaryKey) + ")");
        }
        String what = table.temporary() ? "TEMPORARY TABLE " + SqlTable.quote(table.name()) : "TABLE " + name(table);
        execute("CREATE " + what + " (" + parts + ")" + options);
    }

    void addColumn(String table, SqlColumn column) {
        execute("ALTER TABLE " + name(table) + " ADD COLUMN " + definition(column));
    }

    private String definition(SqlColumn column) {
        return SqlTable.quote(column.name()) + " "
                + dialect.mapping(column.type()).sqlType();
    }

    /** SQLite allows no schema on the table here, so each dialect's connection finds its tables without one. */
    void index(String table, List<String> columns, boolean unique, String where) {
        if (dialect.capabilities().usesIndexes()) {
            execute("CREATE " + (unique ? "UNIQUE " : "") + "INDEX " + indexName() + " ON " + SqlTable.quote(table)
                    + " (" + SqlTable.quote(columns) + ")" + (where.isEmpty() ? "" : " WHERE " + where));
        }
    }

    /** Indexes share their names with tables, and outlive the renaming of their own. */
    private static String indexName() {
        return Naming.BOOKKEEPING + "index_"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    /** A table that lives as long as the connection. */
    SqlTable temporaryTable(List<SqlColumn> columns) {
        worker.await();
        SqlTable table = new SqlTable(Naming.BOOKKEEPING + "temp_" + ++temporaryTables, true, columns);
        create(table, List.of(), "");
        return table;
    }

    /** Puts rows in a temporary table and returns its name. They stay until the same columns are staged again. */
    String stage(List<SqlColumn> columns, List<Object[]> rows) {
        worker.await();
        SqlTable stage = stages.get(columns);
        if (stage == null) {
            stage = temporaryTable(columns);
            stages.put(columns, stage);
        } else {
            empty(stage);
        }
        insert(stage, rows);
        return name(stage);
    }

    void empty(SqlTable stage) {
        execute(dialect.capabilities().truncate() + " " + name(stage));
    }

    /** Copies a table's columns from a stage {@code s}, with any further clauses. */
    void insertFrom(SqlTable table, String stage, String clauses) {
        String columns = SqlTable.quote(table.columnNames());
        execute("INSERT INTO " + name(table) + " (" + columns + ") SELECT " + columns + " FROM " + stage + " s"
                + clauses);
    }

    void insert(SqlTable table, List<Object[]> rows) {
        if (!rows.isEmpty()) {
            transacted(() -> {
                loader.insert(table, rows);
                return rows;
            });
        }
    }

    /** Inserts rows with distinct keys, overwriting those that exist. Columns that the user added are left alone. */
    void upsert(SqlTable table, List<String> keys, List<Object[]> rows) {
        if (rows.isEmpty() || transacted(() -> loader.upsert(table, keys, rows))) {
            return;
        }
        try {
            upsertFrom(table, keys, stage(table.columns(), rows));
        } catch (SingerException e) {
            // The database's own message may name only an index, or the stage.
            throw e.getCause() instanceof SQLException cause
                    ? failure(dialect, "the table " + table.name() + " in " + dialect.place(), cause)
                    : e;
        }
    }

    /** As {@link #upsert}, with the rows of a stage. */
    void upsertFrom(SqlTable table, List<String> keys, String stage) {
        if (dialect.capabilities().usesIndexes()) {
            insertFrom(table, stage, " WHERE true" + table.onConflict(keys));
        } else if (!hasUsersColumns.computeIfAbsent(
                table, ours -> columnsOf(ours.name()).size() > ours.columns().size())) {
            // Where no row has to be kept, a column store is far quicker at this than at an update.
            execute("DELETE FROM " + name(table) + " WHERE " + within(keys, stage));
            insertFrom(table, stage, "");
        } else {
            update(table.name(), stage, keys, table.columnNames(), "");
            insertFrom(
                    table,
                    stage,
                    " WHERE NOT EXISTS (SELECT 1 FROM " + name(table) + " t WHERE " + equal("t", "s", keys) + ")");
        }
    }

    void beforeLookUps(String table, List<String> columns) {
        flushed(() -> {
            dialect.beforeLookUps(connection, table, columns);
            return table;
        });
    }

    /** Copies columns from a stage {@code s} to the rows {@code t} with the same keys. {@code also} narrows them. */
    long update(String table, String stage, List<String> keys, List<String> columns, String also) {
        String assignments = columns.stream()
                .filter(column -> !keys.contains(column))
                .map(column -> SqlTable.quote(column) + " = s." + SqlTable.quote(column))
                .collect(joining(", "));
        return execute("UPDATE " + name(table) + " AS t SET " + assignments + " FROM " + stage + " s WHERE "
                + equal("t", "s", keys) + also);
    }

    static String equal(String left, String right, List<String> columns) {
        return columns.stream()
                .map(SqlTable::quote)
                .map(column -> left + "." + column + " = " + right + "." + column)
                .collect(joining(" AND "));
    }

    /** A condition that holds for the rows whose columns match a row of a stage. */
    static String within(List<String> columns, String stage) {
        return "(" + SqlTable.quote(columns) + ") IN (SELECT " + SqlTable.quote(columns) + " FROM " + stage + ")";
    }

    void commit() {
        if (dryRun) {
            return;
        }
        flushed(() -> {
            Jdbc.execute(connection, "COMMIT");
            return connection;
        });
        inTransaction = false;
    }

    void rollback() {
        worker.reset();
        heldBack.clear();
        try {
            loader.discard();
            if (inTransaction) {
                Jdbc.execute(connection, "ROLLBACK");
            }
        } catch (SQLException e) {
            // A database that has failed may have rolled back already. If not, closing the connection does.
        }
        inTransaction = false;
    }

    void afterLoad(List<String> tables) {
        translate(dialect, () -> {
            dialect.afterLoad(connection, tables);
            return tables;
        });
    }

    @Override
    public void close() {
        rollback();
        worker.close();
        translate(dialect, () -> {
            connection.close();
            return connection;
        });
    }
}
