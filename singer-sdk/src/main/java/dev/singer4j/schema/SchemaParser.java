package dev.singer4j.schema;

import dev.singer4j.ProtocolException;
import dev.singer4j.protocol.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reduces a JSON Schema to a {@link FieldType}. */
final class SchemaParser {
    /** References can multiply a small schema into an enormous one. */
    private static final int MAX_NODES = 200_000;

    /** Where a schema refers to itself, the value has no fixed depth and is kept whole. */
    private static final FieldType RECURSIVE = new FieldType(List.of(Kind.OBJECT), true, true, null, null);

    private final JsonNode root;
    private final Set<JsonNode> entered = Collections.newSetFromMap(new IdentityHashMap<>());
    private int nodes;

    SchemaParser(JsonNode root) {
        this.root = root;
    }

    FieldType parse() {
        return parse(root);
    }

    private FieldType parse(JsonNode schema) {
        if (!schema.isObject()) {
            return FieldType.ANY;
        }
        if (++nodes > MAX_NODES || entered.size() > 2 * Json.MAX_DEPTH) {
            throw new ProtocolException(
                    "A schema's references expand to over " + MAX_NODES + " fields, or nest too deeply; simplify it.");
        }
        if (!entered.add(schema)) {
            return RECURSIVE;
        }
        FieldType type = parseOwnKeywords(schema);
        if (schema.path("$ref").isString()) {
            type = and(type, parse(resolve(schema.get("$ref").stringValue())));
        }
        for (JsonNode part : schema.path("allOf")) {
            type = and(type, parse(part));
        }
        for (String keyword : List.of("anyOf", "oneOf")) {
            FieldType choices = schema.path(keyword)
                    .valueStream()
                    .map(this::parse)
                    .reduce(FieldType::or)
                    .orElse(FieldType.ANY);
            type = and(type, choices);
        }
        entered.remove(schema);
        return type;
    }

    /** A reference that is not local, or leads nowhere, says nothing; the values decide instead. */
    private JsonNode resolve(String reference) {
        if (!reference.equals("#") && !reference.startsWith("#/")) {
            return MissingNode.getInstance();
        }
        return root.at(
                reference.substring(1).replace("%20", " ").replace("%24", "$").replace("%25", "%"));
    }

    private FieldType parseOwnKeywords(JsonNode schema) {
        List<String> types = Json.texts(schema.path("type"));
        List<Kind> kinds = new ArrayList<>();
        for (String type : types) {
            kindOf(type, schema.path("format").stringValue("")).ifPresent(kinds::add);
        }
        if (types.isEmpty() && schema.has("properties")) {
            kinds.add(Kind.OBJECT);
        } else if (types.isEmpty() && schema.has("items")) {
            kinds.add(Kind.ARRAY);
        }
        boolean open = kinds.isEmpty() && !Set.copyOf(types).equals(Set.of("null"));
        boolean nullable = open || types.isEmpty() || types.contains("null");
        FieldType items =
                schema.path("items").isObject() && !schema.has("prefixItems") ? parse(schema.get("items")) : null;
        return new FieldType(
                FieldType.union(kinds, List.of()),
                open,
                nullable,
                parseProperties(schema),
                items,
                kinds.contains(Kind.NUMBER) || kinds.contains(Kind.DECIMAL) ? parseDigits(schema) : null);
    }

    /** Other projects' database taps spell decimal(10,2) as a multiple of 0.01 below 100000000. */
    private static FieldType.@Nullable Digits parseDigits(JsonNode schema) {
        if (schema.path("precision").isInt() && schema.path("scale").isInt()) {
            return new FieldType.Digits(
                    schema.get("precision").intValue(), schema.get("scale").intValue());
        }
        JsonNode limit =
                schema.path(schema.path("exclusiveMaximum").booleanValue(false) ? "maximum" : "exclusiveMaximum");
        OptionalInt step = powerOfTen(schema.path("multipleOf"));
        OptionalInt size = powerOfTen(limit);
        return step.isPresent() && size.isPresent()
                ? new FieldType.Digits(size.getAsInt() - step.getAsInt(), -step.getAsInt())
                : null;
    }

    private static OptionalInt powerOfTen(JsonNode value) {
        BigDecimal number = value.isNumber() && !Json.isNonFinite(value)
                ? value.decimalValue().stripTrailingZeros()
                : BigDecimal.ZERO;
        return number.unscaledValue().equals(BigInteger.ONE) ? OptionalInt.of(-number.scale()) : OptionalInt.empty();
    }

    private @Nullable Map<String, FieldType> parseProperties(JsonNode schema) {
        JsonNode declared = schema.path("properties");
        JsonNode additional = schema.path("additionalProperties");
        boolean isMap = schema.has("patternProperties") || additional.isObject() || additional.booleanValue(false);
        if (!declared.isObject() || (declared.isEmpty() && isMap)) {
            return null;
        }
        Map<String, FieldType> properties = new LinkedHashMap<>();
        declared.properties().forEach(field -> properties.put(field.getKey(), parse(field.getValue())));
        return Collections.unmodifiableMap(properties);
    }

    private static Optional<Kind> kindOf(String type, String format) {
        String plainFormat = format.equals("x-singer.decimal") ? "singer.decimal" : format;
        return Arrays.stream(Kind.values())
                .filter(kind -> kind.type.equals(type) && (kind.format == null || kind.format.equals(plainFormat)))
                .findFirst();
    }

    /** Both apply. The more specific kinds win, and the fields of both are kept. */
    private static FieldType and(FieldType first, FieldType second) {
        if (first.equals(FieldType.ANY) || second.equals(FieldType.ANY)) {
            return first.equals(FieldType.ANY) ? second : first;
        }
        FieldType both = first.or(second);
        List<Kind> kinds = first.kinds().equals(List.of(Kind.TEXT)) && !second.open() ? second.kinds() : first.kinds();
        return new FieldType(
                kinds,
                first.open(),
                first.nullable() && second.nullable(),
                both.properties(),
                both.items(),
                first.digits() == null ? second.digits() : first.digits());
    }
}
