package dev.singer4j.mapping;

import dev.singer4j.config.Spelling;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A name such as {@code cust.email}, or {@code cust__email} as its column is called. It leads through objects and lists, whose
 * fields may be spelled as the source or as a column spells them. Used from one thread at a time.
 */
final class NestedName {
    private static final Pattern SEPARATOR = Pattern.compile("(?<=.)(\\.|__)(?=.)");
    private static final int MAX_STEPS = 50;
    private static final int MOST_REMEMBERED = 1000;

    /** The first steps of a name, as one field's name, and what is left of it. */
    private record Cut(String field, NestedName rest) {}

    private final String name;
    private final List<Cut> cuts = new ArrayList<>();
    private final Map<String, String> columns;

    private NestedName(String name, Map<String, NestedName> known, Map<String, String> columns) {
        this.name = Names.snakeCase(name.replace(".", "__"));
        this.columns = columns;
        SEPARATOR.matcher(name).results().forEach(separator -> {
            String rest = name.substring(separator.end());
            NestedName inner = known.containsKey(rest) ? known.get(rest) : new NestedName(rest, known, columns);
            known.put(rest, inner);
            cuts.add(
                    new Cut(Names.snakeCase(name.substring(0, separator.start()).replace(".", "__")), inner));
        });
    }

    /** Empty for a name that can only be a top-level field's. */
    static Optional<NestedName> of(String name) {
        long separators = SEPARATOR.matcher(name).results().count();
        return separators == 0 || separators >= MAX_STEPS
                ? Optional.empty()
                : Optional.of(new NestedName(name, new LinkedHashMap<>(), new LinkedHashMap<>()));
    }

    private String column(String field) {
        String column = columns.get(field);
        if (column == null) {
            column = Names.snakeCase(field.replace(".", "__"));
            if (columns.size() < MOST_REMEMBERED) {
                columns.put(field, column);
            }
        }
        return column;
    }

    /** What is left of this name inside a field, or null if it does not lead through that field. */
    @Nullable
    NestedName inside(String field) {
        String column = column(field);
        for (Cut cut : cuts) {
            if (cut.field().equals(column)) {
                return cut.rest();
            }
        }
        return null;
    }

    boolean is(String field) {
        return name.equals(column(field));
    }

    /** Whether the field at a dotted path is this one, or inside or around it. */
    boolean overlaps(String path) {
        return is(path) || inside(path) != null || column(path).startsWith(name + "__");
    }

    /** The value in a record, which is missing if there is none or a list is in the way. */
    JsonNode valueIn(JsonNode object) {
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            NestedName rest = inside(field.getKey());
            JsonNode found = is(field.getKey())
                    ? field.getValue()
                    : rest == null ? MissingNode.getInstance() : rest.valueIn(field.getValue());
            if (!found.isMissingNode()) {
                return found;
            }
        }
        return MissingNode.getInstance();
    }

    /** Its type in that of a record, if that declares it. */
    Optional<FieldType> typeIn(FieldType object) {
        return object.fields().entrySet().stream()
                .flatMap(field -> (is(field.getKey())
                                ? Optional.of(field.getValue())
                                : Optional.ofNullable(inside(field.getKey()))
                                        .flatMap(rest -> rest.typeIn(elements(field.getValue()))))
                        .stream())
                .findFirst();
    }

    private static FieldType elements(FieldType type) {
        return type.items() == null || type.properties() != null ? type : elements(type.items());
    }

    /** Whether a field of this type may have fields in it, which one that has only been seen as null may too. */
    static boolean mayHoldFields(FieldType type) {
        return type.kinds().isEmpty()
                || type.kinds().contains(Kind.OBJECT)
                || type.kinds().contains(Kind.ARRAY);
    }

    /** A copy of the value in which each field of this name is changed, or removed where the change gives a missing node. */
    JsonNode change(JsonNode value, UnaryOperator<JsonNode> change) {
        if (value.isArray()) {
            ArrayNode elements = Json.array();
            value.forEach(element -> elements.add(change(element, change)));
            return elements;
        }
        if (!value.isObject()) {
            return value;
        }
        ObjectNode changed = Json.object();
        value.forEachEntry((field, content) -> {
            NestedName rest = inside(field);
            JsonNode result = is(field) ? change.apply(content) : rest == null ? content : rest.change(content, change);
            if (!result.isMissingNode()) {
                changed.set(field, result);
            }
        });
        return changed;
    }

    /** The type of what {@link #change} gives, if the field gets this type or else is removed. */
    FieldType change(FieldType type, Optional<FieldType> replacement) {
        Map<String, FieldType> fields = type.properties() == null ? null : new LinkedHashMap<>();
        if (fields != null) {
            type.fields().forEach((field, own) -> {
                NestedName rest = inside(field);
                (is(field) ? replacement : Optional.of(rest == null ? own : rest.change(own, replacement)))
                        .ifPresent(changed -> fields.put(field, changed));
            });
        }
        return new FieldType(
                type.kinds(),
                type.open(),
                type.nullable(),
                fields,
                type.items() == null ? null : change(type.items(), replacement),
                type.digits());
    }

    /** A field that the type declares where this name leads, and whose name differs from its end only by a slip. */
    Optional<String> slipIn(FieldType type) {
        return elements(type).fields().entrySet().stream()
                .flatMap(field -> {
                    NestedName rest = inside(field.getKey());
                    return rest == null
                            ? Optional.of(field.getKey()).filter(own -> Spelling.isSlip(name, own)).stream()
                            : rest.slipIn(field.getValue()).map(inner -> field.getKey() + "." + inner).stream();
                })
                .findFirst();
    }
}
