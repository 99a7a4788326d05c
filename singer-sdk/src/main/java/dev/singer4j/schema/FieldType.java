package dev.singer4j.schema;

import dev.singer4j.protocol.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * The structure that a JSON Schema describes, without its constraints.
 *
 * @param kinds what a non-null value may be, the main kind first
 * @param open whether the schema names no type, so that any value fits
 * @param properties an object's fields, or null if it is declared without any and so is kept whole
 * @param items the type of a list's elements, or null if it is not declared
 * @param digits the precision and scale of its numbers, or null if they are not declared
 * @hidden
 */
public record FieldType(
        List<Kind> kinds,
        boolean open,
        boolean nullable,
        @Nullable Map<String, FieldType> properties,
        @Nullable FieldType items,
        @Nullable Digits digits) {
    /**
     * As in SQL's {@code decimal(precision, scale)}.
     *
     * @hidden
     */
    public record Digits(int precision, int scale) {}

    public FieldType(
            List<Kind> kinds,
            boolean open,
            boolean nullable,
            @Nullable Map<String, FieldType> properties,
            @Nullable FieldType items) {
        this(kinds, open, nullable, properties, items, null);
    }

    /** An object that grows past this is a map with keys of its own, and listing them would never end. */
    private static final int MAX_INFERRED_FIELDS = 2000;

    /** Says nothing about a value. */
    public static final FieldType ANY = new FieldType(List.of(), true, true, null, null);

    /** Fits only null; inference starts from here. */
    public static final FieldType NULL = new FieldType(List.of(), false, true, null, null);

    /** Reads a schema of any draft from 4 to 2020-12, following local references only. */
    public static FieldType parse(JsonNode schema) {
        return new SchemaParser(schema).parse();
    }

    /** Derives the type of a Java record from its components. */
    public static FieldType of(Class<? extends Record> type) {
        return JavaValues.typeOf(type);
    }

    public static FieldType of(Kind kind) {
        return new FieldType(List.of(kind), false, true, null, null);
    }

    public static FieldType object(Map<String, FieldType> properties) {
        return new FieldType(List.of(Kind.OBJECT), false, true, Collections.unmodifiableMap(properties), null);
    }

    public static FieldType list(FieldType items) {
        return new FieldType(List.of(Kind.ARRAY), false, true, null, items);
    }

    public FieldType withNullable(boolean value) {
        return new FieldType(kinds, open, value, properties, items, digits);
    }

    public FieldType withDigits(int precision, int scale) {
        return new FieldType(kinds, open, nullable, properties, items, new Digits(precision, scale));
    }

    /** The declared fields, of which there may be none. */
    public Map<String, FieldType> fields() {
        return properties == null ? Map.of() : properties;
    }

    /** Whether the value fits, with every field of it declared. */
    public boolean accepts(JsonNode value) {
        if (open || value.isNull()) {
            return nullable;
        }
        if (!hasKindFor(value)) {
            return false;
        }
        if (properties != null && value.isObject()) {
            for (Map.Entry<String, JsonNode> field : value.properties()) {
                FieldType type = properties.get(field.getKey());
                if (type == null || !type.accepts(field.getValue())) {
                    return false;
                }
            }
        } else if (items != null && value.isArray()) {
            for (JsonNode element : value) {
                if (!items.accepts(element)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean hasKindFor(JsonNode value) {
        for (int i = 0; i < kinds.size(); i++) {
            if (kinds.get(i).accepts(value)) {
                return true;
            }
        }
        return false;
    }

    /** The narrowest type that fits this one's values and the given one. The main kind stays first. */
    public FieldType widen(JsonNode value) {
        if (open || value.isNull()) {
            return withNullable(true);
        }
        boolean known = hasKindFor(value);
        Map<String, FieldType> widerProperties = properties;
        FieldType widerItems = items;
        if (value.isObject() && (properties != null || !known)) {
            Map<String, FieldType> fields = new LinkedHashMap<>(fields());
            for (Map.Entry<String, JsonNode> field : value.properties()) {
                fields.put(
                        field.getKey(),
                        fields.getOrDefault(field.getKey(), NULL).widen(field.getValue()));
            }
            widerProperties = fields.size() > MAX_INFERRED_FIELDS ? null : Collections.unmodifiableMap(fields);
        } else if (value.isArray() && (items != null || !known)) {
            widerItems = items == null ? NULL : items;
            for (JsonNode element : value) {
                widerItems = widerItems.accepts(element) ? widerItems : widerItems.widen(element);
            }
        }
        List<Kind> widerKinds = known ? kinds : union(kinds, List.of(Kind.of(value)));
        return new FieldType(widerKinds, false, nullable, widerProperties, widerItems, digits);
    }

    /** The type that fits the values of either. */
    public FieldType or(FieldType other) {
        Map<String, FieldType> fields = null;
        if (properties != null || other.properties != null) {
            fields = new LinkedHashMap<>(fields());
            for (Map.Entry<String, FieldType> field : other.fields().entrySet()) {
                fields.merge(field.getKey(), field.getValue(), FieldType::or);
            }
        }
        FieldType elements = items == null ? other.items : other.items == null ? items : items.or(other.items);
        return new FieldType(
                union(kinds, other.kinds),
                open || other.open,
                nullable || other.nullable,
                fields,
                elements,
                !hasNumbers()
                        ? other.digits
                        : !other.hasNumbers() || Objects.equals(digits, other.digits) ? digits : null);
    }

    private boolean hasNumbers() {
        return kinds.contains(Kind.INTEGER) || kinds.contains(Kind.NUMBER) || kinds.contains(Kind.DECIMAL);
    }

    static List<Kind> union(List<Kind> first, List<Kind> second) {
        boolean fractions = first.contains(Kind.NUMBER) || second.contains(Kind.NUMBER);
        return Stream.concat(first.stream(), second.stream())
                .map(kind -> fractions && kind == Kind.INTEGER ? Kind.NUMBER : kind)
                .distinct()
                .toList();
    }

    /** This type as a JSON Schema that every draft reads alike. */
    public ObjectNode toSchema() {
        ObjectNode schema = Json.object();
        if (open) {
            return schema;
        }
        if (kinds.stream().filter(kind -> kind.type.equals("string")).count() > 1) {
            ArrayNode choices = schema.putArray("anyOf");
            kinds.forEach(kind ->
                    choices.add(new FieldType(List.of(kind), false, nullable, properties, items, digits).toSchema()));
            return schema;
        }
        List<String> types =
                new ArrayList<>(kinds.stream().map(kind -> kind.type).toList());
        if (nullable) {
            types.add("null");
        }
        schema.set("type", types.size() == 1 ? StringNode.valueOf(types.get(0)) : Json.array(types));
        kinds.stream().filter(kind -> kind.format != null).forEach(kind -> schema.put("format", kind.format));
        if (digits != null && hasNumbers()) {
            // Not as multipleOf, which validators that divide floats get wrong.
            schema.put("precision", digits.precision()).put("scale", digits.scale());
        }
        if (properties != null && kinds.contains(Kind.OBJECT)) {
            ObjectNode fields = schema.putObject("properties");
            properties.forEach((name, type) -> fields.set(name, type.toSchema()));
        }
        if (kinds.contains(Kind.ARRAY)) {
            schema.set("items", (items == null ? ANY : items).toSchema());
        }
        return schema;
    }
}
