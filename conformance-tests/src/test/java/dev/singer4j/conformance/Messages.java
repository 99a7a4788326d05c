package dev.singer4j.conformance;

import static java.util.stream.Collectors.joining;

import dev.singer4j.protocol.Json;
import dev.singer4j.state.Bookmarks;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds Singer lines. JSON is written with single quotes. */
final class Messages {
    static final String END = "{\"type\":\"STATE\",\"value\":{},\"x-singer4j\":{\"finished\":[\"t\"],\"end\":true}}";

    private Messages() {}

    static JsonNode json(String singleQuoted) {
        return Json.parse(singleQuoted.replace('\'', '"'));
    }

    /** The SCHEMA of stream {@code t}. Fields are {@code name:type} or {@code name:format}, or else JSON properties. */
    static String schema(String fields, String... keys) {
        ObjectNode properties = fields.startsWith("{") ? (ObjectNode) json(fields) : Json.object();
        for (String field : fields.startsWith("{") || fields.isEmpty() ? new String[0] : fields.split(" ", -1)) {
            String[] parts = field.split(":", -1);
            boolean isType = List.of("integer", "number", "string", "boolean", "object", "array")
                    .contains(parts[1]);
            ObjectNode type = properties
                    .putObject(parts[0])
                    .set("type", Json.array(List.of("null", isType ? parts[1] : "string")));
            if (!isType) {
                type.put("format", parts[1]);
            }
        }
        ObjectNode message =
                Json.object().put("type", "SCHEMA").put("stream", "t").set("key_properties", Json.array(List.of(keys)));
        message.putObject("schema").put("type", "object").set("properties", properties);
        return Json.text(message);
    }

    static String record(String fields) {
        return "{\"type\":\"RECORD\",\"stream\":\"t\",\"record\":" + fields.replace('\'', '"') + "}";
    }

    static String record(JsonNode fields) {
        return "{\"type\":\"RECORD\",\"stream\":\"t\",\"record\":" + Json.exactText(fields) + "}";
    }

    static String records(String... each) {
        return Arrays.stream(each).map(Messages::record).collect(joining("\n"));
    }

    static String state(String value) {
        return "{\"type\":\"STATE\",\"value\":" + value.replace('\'', '"') + "}";
    }

    static String end(String value) {
        return with(END, "{'value':" + value + "}");
    }

    static String activate(long version) {
        return "{\"type\":\"ACTIVATE_VERSION\",\"stream\":\"t\",\"version\":" + version + "}";
    }

    /** The messages, with more top-level keys. */
    static String with(String messages, String keys) {
        return messages.lines()
                .map(line -> Json.exactText(((ObjectNode) Json.parse(line)).setAll((ObjectNode) json(keys))))
                .collect(joining("\n"));
    }

    static String ofStream(String stream, String... messages) {
        return with(String.join("\n", messages), "{'stream':'" + stream + "'}");
    }

    /** A SCHEMA as one of our taps sends it. */
    static String ours(String schema) {
        return with(schema, "{'x-singer4j':{'tap':'tap-a'}}");
    }

    static String snapshot(String schema) {
        return with(schema, "{'x-singer4j':{'tap':'tap-a','snapshot':true}}");
    }

    static String resumed(String schema, String state) {
        return with(
                schema,
                "{'x-singer4j':{'tap':'tap-a','from':'"
                        + Bookmarks.fingerprint(json(state), "t").orElseThrow() + "'}}");
    }
}
