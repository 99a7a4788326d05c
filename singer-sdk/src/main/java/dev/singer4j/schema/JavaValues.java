package dev.singer4j.schema;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.RecordClass.Component;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Turns Java records, maps and their contents into JSON, and record classes into the matching types.
 *
 * @hidden
 */
public final class JavaValues {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private JavaValues() {}

    /** Converts a value without loss, or throws {@link IllegalArgumentException} for a class with no JSON form. */
    public static JsonNode toJson(@Nullable Object value) {
        if (value == null) {
            return NullNode.getInstance();
        }
        // Tests for a class are quicker than those for an interface, so the usual values come first.
        if (value instanceof String text) {
            return StringNode.valueOf(text);
        }
        if (value instanceof Number number) {
            return numberToJson(number);
        }
        if (value instanceof Boolean flag) {
            return BooleanNode.valueOf(flag);
        }
        if (value instanceof Instant || value instanceof LocalDate) {
            return StringNode.valueOf(value.toString());
        }
        if (value instanceof JsonNode node) {
            return node;
        }
        if (value instanceof Map<?, ?> map) {
            ObjectNode object = Json.object(map.size());
            map.forEach((name, field) -> object.set(String.valueOf(name), toJson(field)));
            if (object.size() < map.size()) {
                throw new IllegalArgumentException("two keys of a map are the same as texts");
            }
            return object;
        }
        if (value instanceof Record) {
            return recordToJson(value);
        }
        if (value instanceof Collection<?> elements) {
            ArrayNode array = Json.array();
            elements.forEach(element -> array.add(toJson(element)));
            return array;
        }
        if (value instanceof Optional<?> optional) {
            return toJson(optional.orElse(null));
        }
        if (value instanceof Enum<?> constant) {
            return StringNode.valueOf(RecordClass.nameOf(constant));
        }
        if (value.getClass().isArray() && !(value instanceof byte[])) {
            return toJson(IntStream.range(0, Array.getLength(value))
                    .mapToObj(i -> Array.get(value, i))
                    .toList());
        }
        return StringNode.valueOf(toText(value));
    }

    private static JsonNode recordToJson(Object record) {
        RecordClass type = RecordClass.of(record.getClass());
        if (type.whole() != null) {
            return toJson(type.whole().read(record));
        }
        ObjectNode object = Json.object(type.components().size());
        for (Component component : type.components()) {
            JsonNode value = toJson(component.read(record));
            object.set(component.name(), component.shown() == null ? value : only(component.shown(), value));
        }
        return object;
    }

    private static JsonNode only(Predicate<String> shown, JsonNode value) {
        if (value instanceof ObjectNode object) {
            return Json.object()
                    .setAll(object)
                    .retain(object.propertyNames().stream().filter(shown).toList());
        }
        return value.isArray()
                ? Json.array()
                        .addAll(value.valueStream()
                                .map(element -> only(shown, element))
                                .toList())
                : value;
    }

    private static FieldType only(Predicate<String> shown, FieldType type) {
        if (type.properties() == null) {
            return type.items() == null ? type : FieldType.list(only(shown, type.items()));
        }
        Map<String, FieldType> fields = new LinkedHashMap<>(type.fields());
        fields.keySet().removeIf(shown.negate());
        return FieldType.object(fields);
    }

    private static JsonNode numberToJson(Number number) {
        if (number instanceof Long || number instanceof Integer || number instanceof Short || number instanceof Byte) {
            return NODES.numberNode(number.longValue());
        }
        if (number instanceof BigInteger integer) {
            return NODES.numberNode(integer);
        }
        if (number instanceof Double || number instanceof Float) {
            // As a decimal it is the same in this process as after a pipe.
            return Double.isFinite(number.doubleValue())
                    ? DecimalNode.valueOf(new BigDecimal(number.toString()))
                    : NODES.numberNode(number.doubleValue());
        }
        return DecimalNode.valueOf(number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString()));
    }

    private static String toText(Object value) {

        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format((TemporalAccessor) value);
        }
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (isOneOf(
                value.getClass(),
                CharSequence.class,
                Character.class,
                Path.class,
                UUID.class,
                URI.class,
                Duration.class)) {
            return value.toString();
        }
        throw new IllegalArgumentException("a " + value.getClass().getName() + " has no JSON form");
    }

    static FieldType typeOf(Class<? extends Record> type) {
        return typeOf(type, new HashSet<>()).withNullable(false);
    }

    private static FieldType typeOf(Type type, Set<Class<?>> entered) {
        if (type instanceof ParameterizedType generic && generic.getRawType() instanceof Class<?> raw) {
            Type argument = generic.getActualTypeArguments()[0];
            if (raw == Optional.class) {
                return typeOf(argument, entered);
            }
            return Collection.class.isAssignableFrom(raw)
                    ? FieldType.list(typeOf(argument, entered))
                    : typeOf(raw, entered);
        }
        if (!(type instanceof Class<?> plain)) {
            return FieldType.ANY;
        }
        if (plain.isArray() && plain != byte[].class) {
            return FieldType.list(typeOf(plain.getComponentType(), entered));
        }
        if (plain.isRecord() && entered.add(plain)) {
            FieldType found = typeOf(RecordClass.of(plain), entered);
            entered.remove(plain);
            return found;
        }
        if (plain == Object.class || plain == JsonNode.class) {
            return FieldType.ANY;
        }
        return FieldType.of(kindOf(plain)).withNullable(!plain.isPrimitive());
    }

    private static FieldType typeOf(RecordClass type, Set<Class<?>> entered) {
        if (type.whole() != null) {
            return typeOf(type.whole().type(), entered).withNullable(true);
        }
        Map<String, FieldType> properties = new LinkedHashMap<>();
        for (Component component : type.components()) {
            FieldType field = typeOf(component.type(), entered);
            properties.put(component.name(), component.shown() == null ? field : only(component.shown(), field));
        }
        return FieldType.object(properties);
    }

    private static Kind kindOf(Class<?> type) {
        if (isOneOf(type, Record.class, Map.class, ObjectNode.class)) {
            return Kind.OBJECT;
        }
        if (isOneOf(type, Collection.class, ArrayNode.class)) {
            return Kind.ARRAY;
        }
        if (isOneOf(type, boolean.class, Boolean.class)) {
            return Kind.BOOLEAN;
        }
        if (isOneOf(type, long.class, int.class, short.class, byte.class)
                || isOneOf(type, Long.class, Integer.class, Short.class, Byte.class, BigInteger.class)) {
            return Kind.INTEGER;
        }
        if (isOneOf(type, double.class, float.class, Number.class)) {
            return Kind.NUMBER;
        }
        if (isOneOf(type, Instant.class, OffsetDateTime.class, ZonedDateTime.class)) {
            return Kind.DATE_TIME;
        }
        return Map.<Class<?>, Kind>of(
                        LocalDate.class,
                        Kind.DATE,
                        LocalTime.class,
                        Kind.TIME,
                        LocalDateTime.class,
                        Kind.LOCAL_DATE_TIME)
                .getOrDefault(type, Kind.TEXT);
    }

    private static boolean isOneOf(Class<?> type, Class<?>... candidates) {
        return Arrays.stream(candidates).anyMatch(candidate -> candidate.isAssignableFrom(type));
    }
}
