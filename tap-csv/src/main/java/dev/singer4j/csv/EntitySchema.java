package dev.singer4j.csv;

import dev.singer4j.schema.FieldType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The fields of an entity: its tables' columns, matched by name, and whatever its JSON records hold. */
final class EntitySchema {
    private final Map<String, TypedColumn> columns = new LinkedHashMap<>();
    private final String entity;
    private final Set<String> keys;
    private FieldType json;

    /** Starts from what a bookmark remembers. */
    EntitySchema(String entity, JsonNode bookmark, List<String> keys) {
        this.entity = entity;
        this.keys = keys.stream().map(TableLayout::fold).collect(Collectors.toSet());
        for (JsonNode column : bookmark.path("columns")) {
            String name = column.path("name").stringValue("");
            columns.put(TableLayout.fold(name), TypedColumn.fromJson(name, column));
        }
        json = bookmark.has("json_schema") ? FieldType.parse(bookmark.get("json_schema")) : FieldType.NULL;
    }

    void remember(ObjectNode bookmark) {
        columns.values().stream()
                .filter(column -> column.exists)
                .map(TypedColumn::toJson)
                .forEach(bookmark.putArray("columns")::add);
        if (!json.fields().isEmpty()) {
            bookmark.set("json_schema", json.toSchema());
        }
    }

    /** The column of this name in any letter case. It keeps the spelling that it was first seen in. */
    TypedColumn column(String name) {
        String folded = TableLayout.fold(name);
        TypedColumn column = columns.computeIfAbsent(folded, first -> new TypedColumn(name));
        column.isKey = keys.contains(folded);
        return column;
    }

    Optional<TypedColumn> find(String name) {
        return Optional.ofNullable(columns.get(TableLayout.fold(name)));
    }

    void add(ObjectNode record) {
        if (!json.accepts(record)) {
            json = json.widen(record);
        }
    }

    void decide(Notes notes) {
        columns.values().forEach(column -> column.decide(entity, notes));
    }

    Map<String, FieldType> fields() {
        Map<String, FieldType> fields = new LinkedHashMap<>();
        columns.values().stream()
                .filter(column -> column.exists)
                .forEach(column -> fields.put(column.name, column.type()));
        json.fields().forEach((name, type) -> fields.merge(name, type, FieldType::or));
        return fields;
    }

    /** A configured name as the files spell it. */
    String spelling(String name) {
        return find(name).map(column -> column.name).orElse(name);
    }
}
