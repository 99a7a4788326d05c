package dev.singer4j.simulation.model;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A version of a row, as the spelling of each column's value. Every row of the simulation has an {@code id}, even where the
 * product is told of no key, and a {@code rev} that each edit renews.
 */
public record Row(Map<String, String> cells) {
    public static final String ID = "id";
    public static final String REVISION = "rev";

    /** A column that the values lack is null. */
    public static Row of(Map<String, Kind> columns, Map<String, ?> values) {
        Map<String, String> cells = new TreeMap<>();
        columns.forEach((name, kind) -> cells.put(name, kind.spell(values.get(name))));
        return new Row(cells);
    }

    /** The rows by id. A second row of one id is {@code 7'}, and a third {@code 7''}. */
    public static Map<String, Row> byId(Collection<Row> rows) {
        Map<String, Row> byId = new HashMap<>();
        for (Row row : rows) {
            String id = row.id();
            while (byId.putIfAbsent(id, row) != null) {
                id += "'";
            }
        }
        return byId;
    }

    public String id() {
        return cells.get(ID);
    }

    public String revision() {
        return cells.get(REVISION);
    }

    public Row only(Set<String> columns) {
        Map<String, String> kept = new TreeMap<>(cells);
        kept.keySet().retainAll(columns);
        return new Row(kept);
    }

    /** Whether the two are equal in the columns that both have. */
    public boolean agreesWith(Row other) {
        return cells.entrySet().stream()
                .allMatch(cell -> cell.getValue().equals(other.cells.getOrDefault(cell.getKey(), cell.getValue())));
    }

    @Override
    public String toString() {
        return cells.toString().replace("\n", "\\n");
    }
}
