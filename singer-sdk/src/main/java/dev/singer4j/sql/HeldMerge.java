package dev.singer4j.sql;

import dev.singer4j.sql.SqlTable.SqlColumn;
import dev.singer4j.target.StreamRefusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gathers many batches of a merge in temporary tables, and applies them together. A database without indexes scans a table
 * for each statement, so a merge batch by batch would take time that grows with the square of its rows.
 */
final class HeldMerge {
    private static final int MAX_ROWS = 1_000_000;

    /** No field's column has a space in its name. */
    private static final SqlColumn BATCH = new SqlColumn("batch number", ColumnType.INTEGER);

    private static final String BATCH_SQL = SqlTable.quote(BATCH.name());

    /** A table as it was when its stage was made. The layout may change before the rows are applied. */
    private record Staged(SqlTable table, SqlTable stage, String link) {}

    private final Database db;
    private final Layout layout;
    private List<Staged> tables = List.of();

    private long batches;
    private int rows;

    HeldMerge(Database db, Layout layout) {
        this.db = db;
        this.layout = layout;
    }

    /** Takes changes with distinct keys. They are applied before any other statement runs. */
    void hold(List<Change> changes) {
        if (rows == 0) {
            prepareStages();
            db.beforeNextStatement(() -> StreamRefusal.blaming(layout.stream, this::apply));
        }
        Long batch = ++batches;
        List<List<Object[]>> byTable =
                tables.stream().<List<Object[]>>map(table -> new ArrayList<>()).toList();
        for (Change change : changes) {
            for (int i = 0; i < change.rows().size(); i++) {
                Object[] row = Arrays.copyOf(change.rows().get(i), change.rows().get(i).length + 1);
                row[row.length - 1] = batch;
                byTable.get(change.tables().get(i).ordinal).add(row);
            }
        }
        IntStream.range(0, tables.size()).forEach(i -> db.insert(tables.get(i).stage(), byTable.get(i)));
        rows += changes.size();
        if (rows >= MAX_ROWS) {
            db.catchUp();
        }
    }

    private void prepareStages() {
        if (!tables.stream()
                .map(Staged::table)
                .toList()
                .equals(layout.tables.stream().map(Table::sql).toList())) {
            tables.forEach(table -> db.execute("DROP TABLE " + db.name(table.stage())));
            tables = layout.tables.stream()
                    .map(table -> new Staged(
                            table.sql(),
                            db.temporaryTable(Stream.concat(table.sql().columns().stream(), Stream.of(BATCH))
                                    .toList()),
                            table.parent != null
                                    ? table.rootReference()
                                    : table.link == null ? "" : SqlTable.quote(table.link.name)))
                    .toList();
        }
    }

    private void apply() {
        Staged root = tables.get(0);
        String stage = db.name(root.stage());
        List<String> keys = Column.names(layout.keyColumns());
        boolean repeats = batches > 1
                && db.execute("DELETE FROM " + stage + " s WHERE EXISTS (SELECT 1 FROM " + stage + " later WHERE "
                                + Database.equal("later", "s", keys) + " AND later." + BATCH_SQL + " > s."
                                + BATCH_SQL + ")")
                        > 0;
        for (Staged child : tables.subList(1, tables.size())) {
            db.execute("DELETE FROM " + db.name(child.table()) + " WHERE " + child.link() + " IN (SELECT " + root.link()
                    + " FROM " + db.name(root.table()) + " WHERE " + Database.within(keys, stage) + ")");
            db.insertFrom(
                    child.table(),
                    db.name(child.stage()),
                    !repeats
                            ? ""
                            : " WHERE (" + child.link() + ", " + BATCH_SQL + ") IN (SELECT " + root.link() + ", "
                                    + BATCH_SQL + " FROM " + stage + ")");
        }
        db.upsertFrom(root.table(), keys, stage);
        tables.forEach(table -> db.empty(table.stage()));
        batches = 0;
        rows = 0;
    }
}
