package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Queries;
import dev.singer4j.simulation.model.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The program that writes a table's rows. It keeps the cursor true: every write moves it. */
final class Application {
    private final Table table;
    private final Month month;
    private final Dice dice;
    private final Database database;
    private final Connection connection;

    /** The offset of the zone in which it writes zoneless times. */
    private final long zoneSeconds;

    private int lastId;
    private int lastRevision;

    Application(Table table, Month month, Database database, Connection connection) throws SQLException {
        this.table = table;
        this.month = month;
        this.database = database;
        this.connection = connection;
        dice = month.dice();
        boolean zoneless = table.columns.get(table.cursor.column) == ColumnType.LOCAL_TIME;
        zoneSeconds = zoneless ? dice.oneOf(0, -5 * 3600, 9 * 3600) : 0;
        if (zoneSeconds != 0) {
            month.note(table.name + " has its times in UTC" + "%+d".formatted(zoneSeconds / 3600));
        }
        int rows = dice.between(20, 45);
        List<String> values = new ArrayList<>();
        for (int hoursAgo = rows; hoursAgo > 0; hoursAgo--) {
            values.add(newRow(now(-3600L * hoursAgo)));
        }
        insert(connection, values, "old rows");
    }

    private String now(long shiftSeconds) {
        return database.now(zoneSeconds + shiftSeconds);
    }

    private String literalId(Object id) {
        return table.columns.get(Row.ID) == ColumnType.TEXT ? "'" + id + "'" : id.toString();
    }

    /** The values that a write sets. */
    private Map<String, String> write(String time) {
        Map<String, String> values = new LinkedHashMap<>();
        values.put(Row.REVISION, String.valueOf(++lastRevision));
        if (table.cursor == Table.Cursor.TIME) {
            values.put(table.cursor.column, time);
        }
        for (String column : table.payload()) {
            values.put(
                    column, dice.oneIn(8) ? "NULL" : table.columns.get(column).literal(dice));
        }
        return values;
    }

    private String newRow(String time) {
        lastId++;
        // Text ids come in no order.
        String id = literalId(
                table.columns.get(Row.ID) == ColumnType.TEXT ? "k" + dice.between(10, 99) + "x" + lastId : lastId);
        return "(" + (table.cursor == Table.Cursor.ID ? "" : id + ", ") + "1, "
                + String.join(", ", write(time).values()) + ")";
    }

    private void insert(Connection session, List<String> rows, String what) throws SQLException {
        List<String> columns = new ArrayList<>(List.of(Row.ID, Table.TENANT, Row.REVISION));
        if (table.cursor == Table.Cursor.ID) {
            columns.remove(Row.ID);
        } else if (table.cursor == Table.Cursor.TIME) {
            columns.add(table.cursor.column);
        }
        columns.addAll(table.payload());
        month.note(table.name + ": inserts " + rows.size() + " " + what + ", up to revision " + lastRevision);
        Queries.execute(
                session,
                "INSERT INTO %s (%s) VALUES %s"
                        .formatted(table.name, String.join(", ", columns), String.join(", ", rows)));
    }

    void insert(int count) throws SQLException {
        insert(connection, count);
    }

    void insert(Connection session, int count) throws SQLException {
        insert(session, IntStream.range(0, count).mapToObj(i -> newRow(now(0))).toList(), "rows");
    }

    void insertWithoutTime() throws SQLException {
        insert(connection, List.of(newRow("NULL")), "row with a null cursor");
    }

    /** Two rows that are equal in every column. */
    void insertTwins() throws SQLException {
        insert(connection, Collections.nCopies(2, newRow(now(0))), "twins");
    }

    /** In the order of the key. */
    List<String> ids() throws SQLException {
        return Queries.select(connection, "SELECT DISTINCT id FROM " + table.name + " ORDER BY id").rows().stream()
                .map(row -> (String) row.get(Row.ID))
                .toList();
    }

    void update(String id) throws SQLException {
        if (table.cursor != Table.Cursor.ID) {
            String assignments = write(now(0)).entrySet().stream()
                    .map(value -> value.getKey() + " = " + value.getValue())
                    .collect(Collectors.joining(", "));
            month.note(table.name + ": edits " + id + " to revision " + lastRevision);
            Queries.execute(
                    connection, "UPDATE %s SET %s WHERE id = %s".formatted(table.name, assignments, literalId(id)));
        }
    }

    void delete(String id) throws SQLException {
        month.note(table.name + ": deletes " + id);
        Queries.execute(connection, "DELETE FROM " + table.name + " WHERE id = " + literalId(id));
    }

    /** A few edits, a delete and a few inserts. */
    void work() throws SQLException {
        List<String> ids = ids();
        for (int edits = ids.isEmpty() ? 0 : dice.between(0, 3); edits > 0; edits--) {
            update(dice.pick(ids));
        }
        if (!ids.isEmpty() && dice.oneIn(2)) {
            delete(dice.pick(ids));
        }
        insert(dice.between(1, 4));
    }
}
