package dev.singer4j.protocol;

import dev.singer4j.ProtocolException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The top-level keys of one line, read but not yet checked. */
final class Envelope {
    @Nullable
    String type;

    @Nullable
    String stream;

    @Nullable
    RecordData record;

    @Nullable
    String timeExtracted;

    /** Every key but those above, which are all that most lines have. */
    private @Nullable ObjectNode rest;

    /** The line within its chunk, from 0. */
    int line;

    /** Takes any other key, or one of those above with a value of the wrong kind. Of repeats, the last counts. */
    void setOther(String key, JsonNode value) {
        switch (key) {
            case "type" -> type = null;
            case "stream" -> stream = null;
            case "record" -> record = null;
            case "time_extracted" -> timeExtracted = null;
            default -> rest = (rest == null ? Json.object() : rest).set(key, value);
        }
    }

    boolean is(String expected) {
        return expected.equalsIgnoreCase(type);
    }

    /** Returns null for a type that is not part of the protocol. */
    @Nullable
    Message toMessage(long lineNumber) {
        if (is("RECORD")) {
            return new RecordMessage(
                    stream(lineNumber),
                    require(record, "an object under \"record\"", lineNumber),
                    version(lineNumber),
                    Optional.ofNullable(timeExtracted),
                    lineNumber,
                    rest != null && rest.path(Message.MARKER_KEY).path("repeat").booleanValue(false));
        }
        if (is("SCHEMA")) {
            return new SchemaMessage(
                    stream(lineNumber),
                    require(
                            get("schema") instanceof ObjectNode schema ? schema : null,
                            "an object under \"schema\"",
                            lineNumber),
                    names("key_properties", lineNumber),
                    Json.texts(get("bookmark_properties")),
                    get(Message.MARKER_KEY) instanceof ObjectNode marker
                            ? Optional.of(StreamMarker.fromJson(marker))
                            : Optional.empty());
        }
        if (is("STATE")) {
            JsonNode marker = get(Message.MARKER_KEY);
            return new StateMessage(
                    require(get("value").isMissingNode() ? null : get("value"), "a \"value\"", lineNumber),
                    Json.texts(marker.path("finished")),
                    marker.path("end").booleanValue(false),
                    Notice.listOf(marker.path("notices")),
                    marker.has("streams")
                            ? Optional.of(new StateMessage.Offer(
                                    marker.path("tap").stringValueOpt(), Json.texts(marker.get("streams"))))
                            : Optional.empty());
        }
        if (is("ACTIVATE_VERSION")) {
            return new ActivateVersionMessage(
                    stream(lineNumber), version(lineNumber).orElseThrow(() -> lacks("a \"version\"", lineNumber)));
        }
        if (is("BATCH")) {
            return new BatchMessage(
                    stream(lineNumber),
                    get("encoding").path("format").stringValue("jsonl"),
                    get("encoding").path("compression").stringValue("none"),
                    require(
                            get("manifest").isArray() ? names("manifest", lineNumber) : null,
                            "a \"manifest\"",
                            lineNumber),
                    version(lineNumber),
                    lineNumber);
        }
        require(type, "a \"type\"", lineNumber);
        return null;
    }

    private JsonNode get(String key) {
        return rest == null ? MissingNode.getInstance() : rest.path(key);
    }

    private String stream(long lineNumber) {
        return require(stream == null || stream.isEmpty() ? null : stream, "a name under \"stream\"", lineNumber);
    }

    private OptionalLong version(long lineNumber) {
        JsonNode version = get("version");
        if (Json.isAbsent(version)) {
            return OptionalLong.empty();
        }
        if (!version.isIntegralNumber() || !version.canConvertToLong()) {
            throw lacks("a whole number under \"version\"", lineNumber);
        }
        return OptionalLong.of(version.longValue());
    }

    private List<String> names(String key, long lineNumber) {
        JsonNode value = get(key);
        List<String> names = Json.texts(value);
        if (!Json.isAbsent(value) && !value.isString() && !(value.isArray() && value.size() == names.size())) {
            throw lacks("a list of texts under \"" + key + "\"", lineNumber);
        }
        return names.stream().distinct().toList();
    }

    private static <T> T require(@Nullable T value, String what, long lineNumber) {
        if (value == null) {
            throw lacks(what, lineNumber);
        }
        return value;
    }

    private static ProtocolException lacks(String what, long lineNumber) {
        return new ProtocolException("Input line " + lineNumber + " is not a Singer message: it needs " + what + ".");
    }
}
