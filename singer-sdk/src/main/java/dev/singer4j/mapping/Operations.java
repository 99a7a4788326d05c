package dev.singer4j.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** What the operators and functions of an expression do. They follow Python, except that null passes through functions. */
final class Operations {
    private Operations() {}

    static boolean isTrue(JsonNode value) {
        return switch (value.getNodeType()) {
            case BOOLEAN -> value.booleanValue();
            case NUMBER -> Json.isNonFinite(value) || value.decimalValue().signum() != 0;
            case STRING -> !value.stringValue().isEmpty();
            default -> !value.isEmpty();
        };
    }

    static Expression test(Predicate<ObjectNode> predicate) {
        return Expression.of(Kind.BOOLEAN, record -> BooleanNode.valueOf(predicate.test(record)));
    }

    static Expression choice(Expression condition, Expression whenTrue, Expression otherwise) {
        return Expression.of(
                either(whenTrue, otherwise),
                record -> (isTrue(condition.evaluate(record)) ? whenTrue : otherwise).evaluate(record));
    }

    /** {@code or} stops at a true value, and {@code and} at a false one. */
    static Expression shortCircuit(Expression left, boolean stopsAt, Expression right) {
        return Expression.of(stopsAt ? either(left, right) : either(right, left), record -> {
            JsonNode first = left.evaluate(record);
            return isTrue(first) == stopsAt ? first : right.evaluate(record);
        });
    }

    private static UnaryOperator<JsonNode> either(Expression first, Expression second) {
        return properties -> FieldType.parse(first.schema(properties))
                .or(FieldType.parse(second.schema(properties)))
                .toSchema();
    }

    static Expression comparison(String operator, Expression left, Expression right) {
        return test(record -> {
            JsonNode first = left.evaluate(record);
            JsonNode second = right.evaluate(record);
            return switch (operator) {
                case "==", "is" -> same(first, second);
                case "!=", "is not" -> !same(first, second);
                case "in" -> contains(second, first);
                case "not in" -> !contains(second, first);
                case "<" -> order(first, second) < 0;
                case "<=" -> order(first, second) <= 0;
                case ">" -> order(first, second) > 0;
                default -> order(first, second) >= 0;
            };
        });
    }

    private static boolean areFinite(JsonNode first, JsonNode second) {
        return first.isNumber() && second.isNumber() && !Json.isNonFinite(first) && !Json.isNonFinite(second);
    }

    private static boolean same(JsonNode first, JsonNode second) {
        return areFinite(first, second) ? order(first, second) == 0 : first.equals(second);
    }

    private static boolean contains(JsonNode whole, JsonNode part) {
        if (whole.isString() && part.isString()) {
            return whole.stringValue().contains(part.stringValue());
        }
        return whole.isObject()
                ? whole.has(part.stringValue(""))
                : whole.valueStream().anyMatch(element -> same(element, part));
    }

    private static int order(JsonNode first, JsonNode second) {
        if (areFinite(first, second)) {
            return first.decimalValue().compareTo(second.decimalValue());
        }
        if (!first.isString() || !second.isString()) {
            throw misfit("orders", first, second);
        }
        Instant one = Temporals.instant(first.stringValue());
        Instant other = Temporals.instant(second.stringValue());
        return one != null && other != null
                ? one.compareTo(other)
                : first.stringValue().compareTo(second.stringValue());
    }

    /** The values stay out of the message, since they are what a stream map is there to hide. */
    private static DataException misfit(String verb, JsonNode first, JsonNode second) {
        return new DataException(verb + " "
                + Stream.of(first, second)
                        .map(value -> "a " + value.getNodeType().name().toLowerCase(Locale.ROOT))
                        .collect(joining(" and "))
                + (first.isNull() || second.isNull() ? "; test for 'is not None' first" : ""));
    }

    static Expression sum(Expression left, Expression right) {
        return Expression.of(
                properties -> typeOfSum(
                                FieldType.parse(left.schema(properties)), FieldType.parse(right.schema(properties)))
                        .toSchema(),
                record -> {
                    JsonNode first = left.evaluate(record);
                    JsonNode second = right.evaluate(record);
                    if (first.isNull() || second.isNull()) {
                        return NullNode.getInstance();
                    }
                    if (first.isString() && second.isString()) {
                        return StringNode.valueOf(first.stringValue() + second.stringValue());
                    }
                    if (!areFinite(first, second)) {
                        throw misfit("adds", first, second);
                    }
                    return DecimalNode.valueOf(
                            first.decimalValue().add(second.decimalValue(), new java.math.MathContext(1000)));
                });
    }

    /** Only like adds to like, so a side that is sure to be a number, or sure not to be, settles it. */
    private static FieldType typeOfSum(FieldType left, FieldType right) {
        Predicate<Kind> numeric = kind -> kind == Kind.INTEGER || kind == Kind.NUMBER;
        for (FieldType side : List.of(left, right)) {
            boolean numbers = side.kinds().stream().anyMatch(numeric);
            if (!side.open() && numbers != side.kinds().stream().anyMatch(numeric.negate())) {
                return FieldType.of(numbers ? Kind.NUMBER : Kind.TEXT);
            }
        }
        return FieldType.ANY;
    }

    /** A top-level field, or else the nested one that the name leads to. */
    static Expression field(String name) {
        NestedName nested = NestedName.of(name).orElse(null);
        return Expression.of(
                properties -> nested == null || properties.has(name)
                        ? nullable(properties.path(name))
                        : nested.typeIn(FieldType.parse(Json.object().set("properties", properties)))
                                .orElse(FieldType.ANY)
                                .withNullable(true)
                                .toSchema(),
                record -> nested == null || record.has(name) ? record.path(name) : nested.valueIn(record));
    }

    static Expression member(Expression whole, String key) {
        if (whole instanceof Expression.Constant constant) {
            if (!constant.value().has(key)) {
                throw new IllegalArgumentException("stream_map_config has no '" + key + "'");
            }
            return new Expression.Constant(constant.value().get(key));
        }
        return Expression.of(
                properties ->
                        nullable(whole.schema(properties).path("properties").path(key)),
                record -> whole.evaluate(record).path(key));
    }

    /** A field that a record lacks is copied as null, so its schema must allow that. */
    private static JsonNode nullable(JsonNode schema) {
        return FieldType.parse(schema).withNullable(true).toSchema();
    }

    static Expression onText(Expression argument, UnaryOperator<String> function) {
        return Expression.of(Kind.TEXT, record -> {
            JsonNode value = argument.evaluate(record);
            return value.isNull() ? value : StringNode.valueOf(function.apply(text(value)));
        });
    }

    static String text(JsonNode value) {
        if (value.isBoolean()) {
            return value.booleanValue() ? "True" : "False";
        }
        return value.isString() ? value.stringValue() : Json.text(value);
    }

    static UnaryOperator<String> digest(String algorithm) {
        try {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            return text -> HexFormat.of().formatHex(digest.digest(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static UnaryOperator<String> hmac(String key) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), mac.getAlgorithm()));
            return text -> HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
