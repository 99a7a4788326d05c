package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Kind;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Queries;
import dev.singer4j.simulation.model.Row;
import dev.singer4j.simulation.model.Snapshot;
import dev.singer4j.simulation.model.Stream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A source table's definition, and its state as the tap's role sees it. */
final class Table {
    /** The column by which new rows are found. */
    enum Cursor {
        NONE(""),
        TIME("updated_at"),
        /** A number that every write takes from one counter. */
        REVISION(Row.REVISION),
        /** An id that the database hands out. Such a table's rows are never edited. */
        ID(Row.ID);

        final String column;

        Cursor(String column) {
            this.column = column;
        }
    }

    /** The same in every row, so that it can join the key without a change to what a row is. */
    static final String TENANT = "tenant";

    final Stream stream;
    final Cursor cursor;
    final Map<String, ColumnType> columns = new LinkedHashMap<>();

    /** Whether its key is only a unique constraint. */
    final boolean lacksPrimaryKey;

    /** The columns that the tap's role may not read. */
    final Set<String> withheld = new HashSet<>();

    String name;
    String key = Row.ID;
    boolean granted = true;
    boolean dropped;

    /** Whether the tap's settings give its cursor. */
    boolean configured;

    private final Month month;
    private final Database database;
    private final Connection connection;

    Table(Stream stream, Month month, Database database, Connection connection) throws SQLException {
        this.stream = stream;
        this.month = month;
        this.database = database;
        this.connection = connection;
        Dice dice = month.dice();
        name = stream.name();
        configured = stream.incremental();
        cursor = stream.incremental()
                ? dice.oneOf(
                        Cursor.TIME,
                        Cursor.TIME,
                        Cursor.REVISION,
                        stream.keyed() ? Cursor.ID : Cursor.TIME,
                        stream.keyed() ? Cursor.ID : Cursor.REVISION)
                : Cursor.NONE;
        lacksPrimaryKey = stream.keyed() && cursor != Cursor.ID && dice.oneIn(6) && stream.incremental();

        columns.put(Row.ID, cursor != Cursor.ID && dice.oneIn(4) ? ColumnType.TEXT : ColumnType.INTEGER);
        columns.put(Row.REVISION, ColumnType.INTEGER);
        columns.put(TENANT, ColumnType.INTEGER);
        if (cursor == Cursor.TIME) {
            boolean zoneless = dice.oneIn(2) && database.types().containsKey(ColumnType.LOCAL_TIME);
            columns.put(cursor.column, zoneless ? ColumnType.LOCAL_TIME : ColumnType.INSTANT);
        }
        columns.put("name", ColumnType.TEXT);
        columns.put("quantity", ColumnType.INTEGER);
        columns.put("extra_a", drawType());
        columns.put("extra_b", drawType());

        month.note("the table " + stream + (stream.incremental() ? ", read by " + cursor.column : "")
                + (lacksPrimaryKey ? ", with only a unique constraint" : ""));
        execute("CREATE TABLE " + name + " " + definition(), "CREATE INDEX " + name + "_by_id ON " + name + " (id)");
        if (database.reader().isPresent()) {
            execute("GRANT SELECT ON " + name + " TO " + database.reader().get());
        }
    }

    ColumnType drawType() {
        return month.dice().pick(new TreeSet<>(database.types().keySet()));
    }

    String definition() {
        List<String> parts = new ArrayList<>();
        columns.forEach((column, type) -> parts.add(column + " "
                + (column.equals(Row.ID) && cursor == Cursor.ID
                        ? database.generatedId()
                        : database.types().get(type))
                + (column.equals(Row.ID) || column.equals(TENANT) ? " NOT NULL" : "")));
        if (stream.keyed()) {
            parts.add(lacksPrimaryKey ? "UNIQUE (id)" : "PRIMARY KEY (" + database.primaryKey(this) + ")");
        }
        return "(" + String.join(", ", parts) + ")";
    }

    /** The columns that may be changed, dropped or withheld. */
    List<String> payload() {
        return columns.keySet().stream()
                .filter(column ->
                        !List.of(Row.ID, Row.REVISION, TENANT, cursor.column).contains(column))
                .toList();
    }

    void execute(String... statements) throws SQLException {
        execute(List.of(statements));
    }

    void execute(List<String> statements) throws SQLException {
        for (String sql : statements) {
            month.note(sql);
            Queries.execute(connection, sql);
        }
    }

    Optional<Snapshot> read() throws SQLException {
        if (dropped || !granted || !name.equals(stream.name())) {
            return Optional.empty();
        }
        Map<String, Kind> kinds = new HashMap<>();
        columns.forEach((column, type) -> kinds.put(column, database.kindOf(type)));
        kinds.keySet().removeAll(withheld);
        List<Row> rows = Queries.select(connection, "SELECT * FROM " + name).rows().stream()
                .map(row -> Row.of(kinds, row))
                .toList();
        return Optional.of(new Snapshot(kinds, Row.byId(rows)));
    }
}
