package dev.singer4j.config;

import dev.singer4j.internal.Home;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Kind;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads setting values. Text is accepted for numbers and flags, since that is all an environment variable can hold. */
final class Values {
    private Values() {}

    static String text(JsonNode value) {
        check(value.isString() || value.isIntegralNumber(), "must be text");
        return value.asString();
    }

    static boolean flag(JsonNode value) {
        String word = value.isValueNode() ? value.asString().strip().toLowerCase(Locale.ROOT) : "";
        boolean yes = List.of("true", "1", "yes", "on").contains(word);
        check(yes || List.of("false", "0", "no", "off").contains(word), "must be true or false");
        return yes;
    }

    static int integer(JsonNode value, int min, int max) {
        BigDecimal number = value.isValueNode() ? Kind.decimal(value.asString().strip()) : null;
        if (number == null
                || number.compareTo(BigDecimal.valueOf(min)) < 0
                || number.compareTo(BigDecimal.valueOf(max)) > 0
                || number.stripTrailingZeros().scale() > 0) {
            throw new IllegalArgumentException("must be a whole number from " + min + " to " + max);
        }
        return number.intValue();
    }

    static Path path(JsonNode value) {
        String text = text(value);
        check(text.indexOf('\0') < 0, "must be a path");
        return Path.of(Home.expand(text));
    }

    static List<String> names(JsonNode value) {
        List<String> names = Json.texts(value);
        check(value.isString() || (value.isArray() && names.size() == value.size()), "must be a list of names");
        return names.stream().distinct().toList();
    }

    static <T> T choice(JsonNode value, Map<String, T> choices) {
        T choice = choices.get(value.stringValue("").strip().toLowerCase(Locale.ROOT));
        if (choice == null) {
            throw new IllegalArgumentException("must be one of " + String.join(", ", choices.keySet()));
        }
        return choice;
    }

    static ObjectNode object(JsonNode value) {
        check(value.isObject(), "must be an object");
        return (ObjectNode) value;
    }

    static ArrayNode array(JsonNode value) {
        check(value.isArray(), "must be a list");
        return (ArrayNode) value;
    }

    private static void check(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
