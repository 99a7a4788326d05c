package dev.singer4j.catalog;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The fields that a catalog leaves out of one stream, at any depth.
 *
 * @hidden
 */
public final class Selection {
    private final Set<String> deselected = new HashSet<>();
    private final Map<String, Selection> nested = new HashMap<>();

    Selection() {}

    public static Selection everything() {
        return new Selection();
    }

    /** A list shares its selection with its elements, so a breadcrumb works with or without its "items" steps. */
    void deselect(List<String> breadcrumb) {
        if (breadcrumb.size() >= 2 && breadcrumb.get(0).equals("items")) {
            deselect(breadcrumb.subList(1, breadcrumb.size()));
        } else if (breadcrumb.size() == 2) {
            deselected.add(breadcrumb.get(1));
        } else if (breadcrumb.size() > 2) {
            nested.computeIfAbsent(breadcrumb.get(1), field -> new Selection())
                    .deselect(breadcrumb.subList(2, breadcrumb.size()));
        }
    }

    public boolean isEverything() {
        return deselected.isEmpty() && nested.isEmpty();
    }

    /** The type without the deselected fields. */
    public FieldType apply(FieldType type) {
        Map<String, FieldType> properties = null;
        if (type.properties() != null) {
            properties = new LinkedHashMap<>(type.fields());
            properties.keySet().removeAll(deselected);
            properties.replaceAll(
                    (name, field) -> nested.containsKey(name) ? nested.get(name).apply(field) : field);
        }
        return new FieldType(
                type.kinds(),
                type.open(),
                type.nullable(),
                properties,
                type.items() == null ? null : apply(type.items()),
                type.digits());
    }

    /**
     * A copy of the value without the deselected fields. A user who left fields out has not agreed to new ones, so
     * those that {@code declared} lacks are dropped too, and their names go to {@code undeclared}.
     */
    public JsonNode apply(JsonNode value, FieldType declared, Consumer<String> undeclared) {
        if (value.isArray()) {
            ArrayNode elements = Json.array();
            FieldType items = declared.items() == null ? FieldType.ANY : declared.items();
            value.forEach(element -> elements.add(apply(element, items, undeclared)));
            return elements;
        }
        if (!value.isObject()) {
            return value;
        }
        ObjectNode kept = Json.object();
        value.forEachEntry((name, field) -> {
            if (deselected.contains(name)) {
                return;
            }
            if (declared.properties() != null && !declared.fields().containsKey(name)) {
                undeclared.accept(name);
                return;
            }
            Selection inner = field.isContainer() ? nested.getOrDefault(name, everything()) : this;
            kept.set(name, inner.apply(field, declared.fields().getOrDefault(name, FieldType.ANY), undeclared));
        });
        return kept;
    }
}
