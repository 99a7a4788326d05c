package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Kind;
import dev.singer4j.simulation.model.Queries;
import dev.singer4j.simulation.model.Row;
import dev.singer4j.simulation.model.Stream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A stream's table as a dashboard would read it, with each child table folded into a list in its parent's row.
 *
 * @param orphans complaints about child rows that have no parent
 */
record StoredTable(Map<String, String> types, List<Map<String, Object>> rows, List<String> orphans) {
    static final StoredTable ABSENT = new StoredTable(Map.of(), List.of(), List.of());

    /** The names of a stream's table and of its child tables. */
    static List<String> namesOf(Connection connection, Stream stream) throws SQLException {
        List<String> names = new ArrayList<>();
        try (ResultSet tables = connection.getMetaData().getTables(null, null, stream.name() + "%", null)) {
            while (tables.next()) {
                String name = tables.getString("TABLE_NAME");
                if (String.valueOf(tables.getString("TABLE_TYPE")).endsWith("TABLE")
                        && (name.equals(stream.name()) || isBelow(name, stream.name()))) {
                    names.add(name);
                }
            }
        }
        return names;
    }

    static StoredTable read(Connection connection, Stream stream) throws SQLException {
        List<String> names = namesOf(connection, stream);
        return names.contains(stream.name()) ? read(connection, stream.name(), names) : ABSENT;
    }

    private static boolean isBelow(String child, String parent) {
        return child.startsWith(parent + "__");
    }

    private static StoredTable read(Connection connection, String name, List<String> family) throws SQLException {
        Queries.Result result = Queries.select(connection, "SELECT * FROM " + name);
        StoredTable table = new StoredTable(result.types(), result.rows(), new ArrayList<>());
        List<String> below =
                family.stream().filter(other -> isBelow(other, name)).toList();
        for (String child : below) {
            if (below.stream().noneMatch(other -> isBelow(child, other))) {
                table.adopt(child.substring(name.length() + 2), read(connection, child, below));
            }
        }
        return table;
    }

    private void adopt(String list, StoredTable child) {
        Map<Object, List<Object>> elements = new HashMap<>();
        child.rows.sort(Comparator.comparing(row -> Integer.valueOf((String) row.get("_position"))));
        for (Map<String, Object> row : child.rows) {
            Map<String, Object> element = new TreeMap<>(row);
            element.entrySet().removeIf(cell -> cell.getKey().startsWith("_") || cell.getValue() == null);
            elements.computeIfAbsent(row.get("_parent_id"), parent -> new ArrayList<>())
                    .add(element);
        }
        String reference = types.containsKey("_row_id") ? "_row_id" : Row.ID;
        rows.forEach(row -> row.put(list, elements.remove(row.get(reference))));
        orphans.addAll(child.orphans);
        elements.forEach((parent, rest) -> orphans.add("the list " + list + " has " + rest + " for no row: " + parent));
    }

    /** With closed versions and retired rows. */
    List<Row> all(Map<String, Kind> columns) {
        return rows.stream().map(row -> Row.of(columns, row)).toList();
    }

    List<Row> live(Map<String, Kind> columns) {
        return rows.stream()
                .filter(row -> row.get("_sdc_deleted_at") == null && row.get("_valid_to") == null)
                .map(row -> Row.of(columns, row))
                .toList();
    }

    boolean hasValuesIn(String column) {
        return types.containsKey(column) && rows.stream().anyMatch(row -> row.get(column) != null);
    }
}
