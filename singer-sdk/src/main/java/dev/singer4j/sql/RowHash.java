package dev.singer4j.sql;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.JavaValues;
import dev.singer4j.schema.Temporals;
import java.time.LocalTime;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Hashes a record as it is stored, so that another spelling of the same values makes no new version. */
final class RowHash {
    private RowHash() {}

    static long of(Table root, ObjectNode record) {
        ObjectNode content = Json.object();
        record.forEachEntry((name, value) -> {
            if (!name.startsWith(Metadata.PREFIX)) {
                content.set(name, normalize(root.root.field(name), value));
            }
        });
        return ContentHash.of(content);
    }

    private static JsonNode normalize(Slot slot, JsonNode value) {
        if (slot.json != null) {
            return value;
        }
        if (value.isObject()) {
            ObjectNode fields = Json.object();
            value.forEachEntry((name, field) -> fields.set(name, normalize(slot.field(name), field)));
            return fields.valueStream().allMatch(JsonNode::isNull) ? NullNode.getInstance() : fields;
        }
        if (value.isArray()) {
            ArrayNode elements = Json.array();
            value.forEach(element -> elements.add(slot.child == null ? element : normalize(slot.child.root, element)));
            return elements.isEmpty() ? NullNode.getInstance() : elements;
        }
        if (value.isNull() || slot.columns.isEmpty()) {
            return value;
        }
        Object typed = slot.columns.get(0).read(value);
        // The stored hash of a time of day with an offset is that of its text.
        boolean asSpelled =
                typed instanceof LocalTime && Temporals.localDateTime("2000-01-01T" + value.asString()) == null;
        return typed == null || typed instanceof String || asSpelled ? value : JavaValues.toJson(typed);
    }
}
