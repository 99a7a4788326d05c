package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Row;
import dev.singer4j.simulation.model.Stream;
import java.sql.SQLException;

/** Migrations: what happens to a table's columns and key. */
final class SchemaEvents {
    private final Table table;
    private final Month month;
    private final Database database;
    private int newColumns;

    SchemaEvents(Table table, Month month, Database database) {
        this.table = table;
        this.month = month;
        this.database = database;
    }

    void offer(Events events) {
        Stream stream = table.stream;
        events.add("column added", stream, true, this::addColumn);
        events.add("column dropped", stream, table.payload().size() > 2, this::dropColumn);
        events.add("column renamed", stream, true, () -> {
            String column = month.dice().pick(table.payload());
            String renamed = "renamed_" + ++newColumns;
            table.columns.put(renamed, table.columns.remove(column));
            alter("RENAME COLUMN " + column + " TO " + renamed);
        });
        for (String column : table.payload()) {
            for (ColumnType type : table.columns.get(column).successors()) {
                String name = type == ColumnType.INSTANT ? "column given a zone" : "column retyped";
                events.add(name, stream, database.types().containsKey(type), () -> {
                    table.columns.put(column, type);
                    table.execute(database.retype(table, column));
                    allowStaleRows();
                });
            }
        }
        boolean plainKey = stream.keyed() && !table.lacksPrimaryKey && table.key.equals(Row.ID);
        events.add("key changed", stream, plainKey && table.cursor != Table.Cursor.ID, this::changeKey);
    }

    void offerDuringRun(Events events) {
        events.add("column added during the run", table.stream, true, this::addColumn);
        events.add(
                "column dropped during the run",
                table.stream,
                table.payload().size() > 2,
                () -> month.mayFailToday(table.stream, dropColumn()));
    }

    private void addColumn() throws SQLException {
        String column = "added_" + ++newColumns;
        ColumnType type = table.drawType();
        table.columns.put(column, type);
        alter("ADD COLUMN " + column + " " + database.types().get(type)
                + (month.dice().oneIn(4) ? "" : " DEFAULT " + type.literal(month.dice())));
    }

    private String dropColumn() throws SQLException {
        String column = month.dice().pick(table.payload());
        table.columns.remove(column);
        alter("DROP COLUMN " + column);
        return column;
    }

    private void alter(String change) throws SQLException {
        table.execute("ALTER TABLE " + table.name + " " + change);
        allowStaleRows();
    }

    /** Appended rows cannot be read again, and a notice may say so. */
    private void allowStaleRows() {
        if (table.stream.method() == Stream.Method.APPEND) {
            month.user().tolerateNotices();
        }
    }

    /** The user has the change undone, or the stream loaded afresh. Undoing it helps only a table that has the old key. */
    private void changeKey() throws SQLException {
        boolean undone = month.dice().oneIn(2) && month.isSettled(table.stream);
        rekey(Row.ID + ", " + Table.TENANT);
        month.mayFail(table.stream, table.name + ".*key|key.*" + table.name, () -> {
            if (undone) {
                rekey(Row.ID);
            } else {
                month.note("the user drops the tables of " + table.name);
                month.user().dropTables(table.stream);
            }
        });
    }

    private void rekey(String key) throws SQLException {
        table.key = key;
        table.execute(database.rekey(table));
    }
}
