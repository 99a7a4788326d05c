package dev.singer4j.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.singer4j.protocol.Json;
import dev.singer4j.sql.SqlTable.SqlColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts stored rows together again, with their children, as the records that would store them. */
final class StoredRecords {
    private final Database db;
    private final Layout layout;
    private final Set<String> fields;

    /** For each child table, its lists by their {@code _parent_id}. */
    private final Map<Table, Map<String, ArrayNode>> lists = new HashMap<>();

    /** Only these top-level fields are read. */
    StoredRecords(Database db, Layout layout, Set<String> fields) {
        this.db = db;
        this.layout = layout;
        this.fields = fields;
    }

    /** What follows FROM, to give the current top-level rows {@code t} of these keys, each with its key's {@code s._position}. */
    static String currentRows(Database db, Layout layout, List<Key> keys) {
        List<SqlColumn> columns = new ArrayList<>(Column.sql(layout.keyColumns()));
        columns.add(new SqlColumn(Column.POSITION, ColumnType.INTEGER));
        String stage = db.stage(
                columns,
                IntStream.range(0, keys.size())
                        .mapToObj(i -> keys.get(i).with((long) i))
                        .toList());
        // CROSS JOIN makes SQLite walk the stage and probe the table; the others plan it like any join.
        return stage + " s CROSS JOIN " + db.name(layout.root().name) + " t WHERE "
                + Database.equal("t", "s", Column.names(layout.keyColumns()))
                + (layout.identity == Layout.Identity.HISTORY ? " AND t." + Column.VALID_TO + " IS NULL" : "");
    }

    /** The records of those keys that have a row. */
    Map<Key, JsonNode> read(List<Key> keys) {
        db.beforeLookUps(layout.root().name, Column.names(layout.keyColumns()));
        String rows = currentRows(db, layout, keys);
        for (int i = layout.tables.size() - 1; i > 0; i--) {
            Table child = layout.tables.get(i);
            if (fields.contains(child.fullPath(List.of()).get(0))) {
                readLists(child, rows);
            }
        }
        Map<Key, JsonNode> records = new HashMap<>();
        List<Column> columns = valueColumns(layout.root());
        db.query(
                "SELECT s." + Column.POSITION + ", 0, " + selection("t", layout.root(), columns) + " FROM " + rows,
                row -> records.put(keys.get(row.getInt(1)), value(layout.root(), columns, row)) == null);
        return records;
    }

    private void readLists(Table child, String rootRows) {
        Map<String, ArrayNode> byParent = new HashMap<>();
        List<Column> columns = valueColumns(child);
        db.query(
                "SELECT c." + Column.POSITION + ", CAST(c." + Column.PARENT_ID + " AS TEXT), "
                        + selection("c", child, columns)
                        + " FROM " + db.name(child.name) + " c WHERE c." + child.rootReference() + " IN (SELECT t."
                        + SqlTable.quote(requireNonNull(layout.root().link).name) + " FROM " + rootRows
                        + ") ORDER BY 1",
                row -> byParent.computeIfAbsent(row.getString(2), parent -> Json.array())
                        .add(value(child, columns, row)));
        lists.put(child, byParent);
    }

    private List<Column> valueColumns(Table table) {
        return table.columns.stream()
                .filter(column -> column.role != Column.Role.SYSTEM
                        && fields.contains(table.fullPath(column.path).get(0)))
                .toList();
    }

    /** What children refer to, and then the values. */
    private static String selection(String alias, Table table, List<Column> columns) {
        return (table.link == null ? "''" : "CAST(" + alias + "." + SqlTable.quote(table.link.name) + " AS TEXT)")
                + columns.stream()
                        .map(column ->
                                ", " + StoredValues.expression(alias + "." + SqlTable.quote(column.name), column.type))
                        .collect(joining());
    }

    /** A variant comes after its plain column, and so takes the place of a nearest value. */
    private JsonNode value(Table table, List<Column> columns, ResultSet row) throws SQLException {
        JsonNode value = NullNode.getInstance();
        for (int i = 0; i < columns.size(); i++) {
            Object selected = row.getObject(4 + i);
            if (selected != null) {
                value = with(value, columns.get(i).path, StoredValues.toJson(selected, columns.get(i).type));
            }
        }
        String link = row.getString(3);
        for (Map.Entry<Table, Map<String, ArrayNode>> child : lists.entrySet()) {
            if (table.equals(child.getKey().parent) && child.getValue().containsKey(link)) {
                value = with(value, child.getKey().path, child.getValue().get(link));
            }
        }
        return value;
    }

    private static JsonNode with(JsonNode holder, List<String> path, JsonNode value) {
        if (path.isEmpty()) {
            return value;
        }
        ObjectNode object = holder instanceof ObjectNode existing ? existing : Json.object();
        return object.set(path.get(0), with(object.path(path.get(0)), path.subList(1, path.size()), value));
    }
}
