package dev.singer4j.check;

import dev.singer4j.protocol.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** The fields that each type of message must have. */
final class MessageFields {
    private record Field(String name, String shape, Predicate<JsonNode> fits) {
        Field optional() {
            return new Field(name, shape, value -> Json.isAbsent(value) || fits.test(value));
        }
    }

    private static final Field STREAM =
            new Field("stream", "a name", value -> !value.stringValue("").isEmpty());
    private static final Field VERSION = new Field("version", "a whole number", JsonNode::isIntegralNumber);

    private static final Map<String, List<Field>> BY_TYPE = Map.of(
            "RECORD",
                    List.of(
                            STREAM,
                            new Field("record", "an object", JsonNode::isObject),
                            VERSION.optional(),
                            new Field(
                                            "time_extracted",
                                            "an RFC 3339 date-time",
                                            value -> RecordRules.isRfc3339(value.stringValue("")))
                                    .optional()),
            "SCHEMA",
                    List.of(
                            STREAM,
                            new Field("schema", "an object", JsonNode::isObject),
                            texts("key_properties"),
                            texts("bookmark_properties").optional()),
            "STATE", List.of(new Field("value", "present", value -> !value.isMissingNode())),
            "ACTIVATE_VERSION", List.of(STREAM, VERSION),
            "BATCH",
                    List.of(
                            STREAM,
                            new Field(
                                    "encoding",
                                    "an object with a format",
                                    value -> value.path("format").isString()),
                            texts("manifest"),
                            VERSION.optional()));

    private MessageFields() {}

    private static Field texts(String name) {
        return new Field(
                name,
                "a list of texts",
                value -> value.isArray() && Json.texts(value).size() == value.size());
    }

    /** Reports what is wrong with a message, and returns its type in capitals; empty if it has no known one. */
    static String check(JsonNode message, Place place, Findings findings) {
        String given = message.path("type").stringValue("");
        String type = BY_TYPE.containsKey(given) ? given : given.toUpperCase(Locale.ROOT);
        List<Field> fields = BY_TYPE.get(type);
        if (given.isEmpty()) {
            findings.add(Rule.MESSAGE_FIELD, "type", place, () -> "The object has no \"type\": " + Json.text(message));
        } else if (fields == null || !type.equals(given)) {
            findings.add(Rule.MESSAGE_TYPE, place, "The type is '" + given + "'.");
        }
        if (fields == null) {
            return "";
        }
        for (Field field : fields) {
            JsonNode value = message.path(field.name());
            if (!field.fits().test(value)) {
                findings.add(
                        Rule.MESSAGE_FIELD,
                        type + field.name(),
                        place,
                        () -> "In a " + type + ", \"" + field.name() + "\" must be " + field.shape() + ", but is "
                                + (value.isMissingNode() ? "missing" : Json.text(value)) + ".");
            }
        }
        return type;
    }
}
