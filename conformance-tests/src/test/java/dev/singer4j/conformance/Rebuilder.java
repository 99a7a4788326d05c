package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import dev.singer4j.sql.SqlTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Puts a stream's records together again from its tables, by the mapping in the bookkeeping tables. */
final class Rebuilder {
    private final List<Map<String, String>> tables;
    private final List<Map<String, String>> columns;
    private final Map<String, List<Map<String, String>>> rows = new HashMap<>();

    Rebuilder(SqlStore store) {
        tables = store.query("SELECT * FROM _singer_tables");
        columns = store.query("SELECT * FROM _singer_columns WHERE role <> 'system' ORDER BY ordinal DESC");
        for (Map<String, String> table : tables) {
            String name = table.get("table_name");
            rows.put(
                    name,
                    store.query("SELECT * FROM " + SqlTable.quote(name)
                            + (table.get("parent_table") == null ? "" : " ORDER BY _position")));
        }
    }

    List<JsonNode> records() {
        Map<String, String> root = tables.stream()
                .filter(table -> table.get("parent_table") == null)
                .findFirst()
                .orElseThrow();
        return rows.get(root.get("table_name")).stream()
                .map(row -> rebuild(root, row))
                .toList();
    }

    /** Child rows that no record reached. Call it after {@link #records}. */
    long orphans() {
        return rows.values().stream()
                .flatMap(List::stream)
                .filter(row -> row.containsKey("_parent_id"))
                .count();
    }

    private JsonNode rebuild(Map<String, String> table, Map<String, String> row) {
        ObjectNode holder = Json.object();
        Map<String, JsonNode> found = new HashMap<>();
        for (Map<String, String> column : columns) {
            String text = column.get("table_name").equals(table.get("table_name"))
                    ? row.get(column.get("column_name"))
                    : null;
            if (text == null) {
                continue;
            }
            JsonNode value = value(column.get("type"), text);
            JsonNode exact = found.putIfAbsent(column.get("source_path"), value);
            if (exact == null) {
                put(holder, column.get("source_path"), value);
            } else {
                assertThat(column.get("role")).isEqualTo("base");
                assertNear(value, exact);
            }
        }
        for (Map<String, String> child : tables) {
            if (table.get("table_name").equals(child.get("parent_table"))) {
                ArrayNode elements = Json.array();
                for (Map<String, String> childRow : rows.get(child.get("table_name"))) {
                    if (childRow.containsKey("_parent_id")
                            && childRow.get("_parent_id").equals(row.get(table.get("link_column")))) {
                        assertThat(childRow.get("_position")).isEqualTo(String.valueOf(elements.size()));
                        childRow.remove("_parent_id");
                        elements.add(rebuild(child, childRow));
                    }
                }
                if (!elements.isEmpty()) {
                    put(holder, child.get("source_path"), elements);
                }
            }
        }
        return holder.has("") ? holder.get("") : NullNode.getInstance();
    }

    /** Beside a variant's value, the plain column may have only the nearest. */
    private static void assertNear(JsonNode plain, JsonNode exact) {
        if (exact.isNumber()) {
            assertThat(plain.decimalValue().subtract(exact.decimalValue()).abs().doubleValue())
                    .isLessThanOrEqualTo(Math.max(0.5, Math.abs(exact.doubleValue()) * 1e-15));
        } else {
            assertThat(plain.asString()).startsWith(exact.asString().substring(0, "2026-03-01T10:00:00".length()));
        }
    }

    private static void put(ObjectNode holder, String path, JsonNode value) {
        ObjectNode parent = holder;
        String name = "";
        for (String step : Json.texts(Json.parse(path))) {
            parent = parent.withObjectProperty(name);
            name = step;
        }
        assertThat(parent.replace(name, value)).as("a second value at " + path).isNull();
    }

    private static JsonNode value(String type, String text) {
        return switch (type.replaceFirst("\\(.*", "")) {
            case "boolean" -> BooleanNode.valueOf(text.equals("1"));
            case "integer", "number", "decimal", "json", "raw" -> Json.parse(text);
            default -> StringNode.valueOf(text);
        };
    }

    /** A value without what tables do not tell apart: null, absent and empty, and the spellings of a number. */
    static JsonNode canonical(JsonNode value) {
        if (value.isObject()) {
            ObjectNode fields = Json.object();
            new TreeSet<>(value.propertyNames()).forEach(name -> fields.set(name, canonical(value.get(name))));
            fields.removeNulls();
            return fields.isEmpty() ? NullNode.getInstance() : fields;
        }
        if (value.isArray()) {
            return value.isEmpty()
                    ? NullNode.getInstance()
                    : Json.array()
                            .addAll(value.valueStream()
                                    .map(Rebuilder::canonical)
                                    .toList());
        }
        return value.isNumber() && !Json.isNonFinite(value)
                ? DecimalNode.valueOf(value.decimalValue().stripTrailingZeros())
                : value;
    }
}
