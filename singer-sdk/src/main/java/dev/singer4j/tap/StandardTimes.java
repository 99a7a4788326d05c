package dev.singer4j.tap;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.RecordData;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Respells a time such as {@code 2026-03-01 10:00+0000} as RFC 3339, which the format date-time promises. It comes after
 * bookmarks and stream maps, whose hashes are of the source's spelling. Keys keep theirs, and so does a time without an offset.
 */
final class StandardTimes implements MessageSink {
    private static final Pattern TIME =
            Pattern.compile("(.{10}).(\\d\\d:\\d\\d)(:[\\d.]+)?(?:[Zz]|([-+]\\d\\d):?(\\d\\d)?)");

    /** A field that is a date-time, or holds some. */
    private record Place(String name, boolean isTime, List<Place> inner) {}

    private final MessageSink sink;
    private final Map<String, List<Place>> places = new HashMap<>();

    StandardTimes(MessageSink sink) {
        this.sink = sink;
    }

    @Override
    public void accept(Message message) {
        if (message instanceof RecordMessage record) {
            JsonNode sent = record.record();
            JsonNode standard = respellFields(sent, places.getOrDefault(record.stream(), List.of()));
            sink.accept(
                    isCopy(standard, sent)
                            ? record.with(record.stream(), RecordData.of((ObjectNode) standard))
                            : record);
            return;
        }
        if (message instanceof SchemaMessage schema) {
            List<Place> found = placesIn(FieldType.parse(schema.schema()));
            found.removeIf(place -> schema.keyProperties().contains(place.name()));
            places.put(schema.stream(), found);
        }
        sink.accept(message);
    }

    private static List<Place> placesIn(FieldType object) {
        List<Place> found = new ArrayList<>();
        object.fields().forEach((name, field) -> {
            FieldType type = field;
            while (type.items() != null && type.properties() == null) {
                type = type.items();
            }
            Place place = new Place(
                    name, type.kinds().contains(Kind.DATE_TIME) && !type.kinds().contains(Kind.TEXT), placesIn(type));
            if (place.isTime() || !place.inner().isEmpty()) {
                found.add(place);
            }
        });
        return found;
    }

    /** These methods return their argument itself if nothing in it changes, since the source's values must stay as they are. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isCopy(JsonNode result, JsonNode given) {
        return result != given;
    }

    private static JsonNode respellFields(JsonNode object, List<Place> fields) {
        ObjectNode copy = null;
        for (Place place : fields) {
            JsonNode value = object.path(place.name());
            JsonNode standard = respell(value, place);
            if (isCopy(standard, value)) {
                copy = (copy == null ? Json.object().setAll((ObjectNode) object) : copy).set(place.name(), standard);
            }
        }
        return copy == null ? object : copy;
    }

    private static JsonNode respell(JsonNode value, Place place) {
        if (value instanceof StringNode text) {
            return place.isTime() && !isStandard(text.stringValue()) ? respell(text) : value;
        }
        if (!(value instanceof ArrayNode elements)) {
            return respellFields(value, place.inner());
        }
        ArrayNode copy = null;
        for (int i = 0; i < elements.size(); i++) {
            JsonNode standard = respell(elements.get(i), place);
            if (isCopy(standard, elements.get(i))) {
                copy = copy == null ? Json.array().addAll(elements) : copy;
                copy.set(i, standard);
            }
        }
        return copy == null ? value : copy;
    }

    private static boolean isStandard(String text) {
        int length = text.length();
        return length >= 20
                && text.charAt(10) == 'T'
                && text.charAt(16) == ':'
                && (text.charAt(length - 1) == 'Z' || (length >= 25 && text.charAt(length - 3) == ':'));
    }

    private static JsonNode respell(StringNode value) {
        String text = value.stringValue();
        Matcher time = Temporals.hasOffset(text) ? TIME.matcher(text) : null;
        if (time == null || !time.matches()) {
            return value;
        }
        String offset =
                time.group(4) == null ? "Z" : time.group(4) + ":" + (time.group(5) == null ? "00" : time.group(5));
        return StringNode.valueOf(
                time.group(1) + "T" + time.group(2) + (time.group(3) == null ? ":00" : time.group(3)) + offset);
    }
}
