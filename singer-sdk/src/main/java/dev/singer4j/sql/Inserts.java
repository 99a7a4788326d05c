package dev.singer4j.sql;

import java.util.ArrayList;
import java.util.List;

/** Rows that are simply added, by table. */
final class Inserts {
    private final List<List<Object[]>> byTable = new ArrayList<>();

    /** Adds a record's rows, from the one at {@code first}. */
    void add(List<Object[]> rows, List<Table> tables, int first) {
        for (int i = first; i < rows.size(); i++) {
            int ordinal = tables.get(i).ordinal;
            while (byTable.size() <= ordinal) {
                byTable.add(new ArrayList<>());
            }
            byTable.get(ordinal).add(rows.get(i));
        }
    }

    boolean isEmpty() {
        return byTable.isEmpty();
    }

    void write(Database db, Layout layout) {
        for (int i = 0; i < byTable.size(); i++) {
            db.insert(layout.tables.get(i).sql(), byTable.get(i));
        }
    }
}
