package dev.singer4j.tap;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.JavaValues;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.CursorValue;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A part of a stream with a bookmark of its own.
 *
 * @param context what identifies it from run to run
 * @param inherited the parent's fields to put in each record
 */
record Partition(ObjectNode context, ObjectNode inherited) {

    /** A stream's partitions. A child's come from all its parents, not only from those that have changed. */
    static Stream<Partition> of(TapStream stream, Optional<CursorValue> startDate, Consumer<String> gaps) {
        StreamDefinition definition = stream.definition();
        List<ObjectNode> own = stream.partitions().stream()
                .map(context -> toObject(stream, context))
                .distinct()
                .toList();
        if (definition.parent.isEmpty()) {
            return own.stream().map(context -> new Partition(context, Json.object()));
        }
        Set<ObjectNode> seen = new HashSet<>();
        return everyRecord(definition.parent.get(), startDate, gaps)
                .flatMap(parent -> own.stream()
                        .map(context -> new Partition(
                                take(definition, parent, definition.partitionFields, true)
                                        .setAll(context),
                                take(definition, parent, definition.inheritedFields, false))))
                .filter(partition -> seen.add(partition.context()));
    }

    /** A stream's records from its first value on, whatever its bookmark. */
    static Stream<ObjectNode> everyRecord(TapStream stream, Optional<CursorValue> startDate, Consumer<String> gaps) {
        StreamDefinition definition = stream.definition();
        Optional<CursorValue> start =
                definition.earliest.or(() -> startDate.filter(date -> definition.window.isPresent()));
        return of(stream, startDate, gaps)
                .flatMap(partition -> Windows.of(definition, start, Optional.empty(), Instant.now()).stream()
                        .flatMap(window -> partition.records(stream, window.start(), window.end(), gaps)));
    }

    private static ObjectNode take(
            StreamDefinition child, ObjectNode parent, Map<String, String> fields, boolean identifying) {
        ObjectNode taken = Json.object();
        fields.forEach((name, path) -> {
            JsonNode value = Cursor.fieldOf(parent, path);
            if (identifying && (Json.isAbsent(value) || value.isContainer())) {
                throw new DataException("Stream '" + child.name + "' needs '" + path
                        + "' of each parent, but one has only " + parent.propertyNames() + ", or a null there.");
            }
            taken.set(name, value.isMissingNode() ? NullNode.getInstance() : value);
        });
        return taken;
    }

    Stream<ObjectNode> records(
            TapStream stream, Optional<CursorValue> start, Optional<CursorValue> end, Consumer<String> gaps) {
        Stream<ObjectNode> records = stream.records(new Slice(context, start, end, gaps))
                .sequential()
                .map(value -> toObject(stream, value));
        return inherited.isEmpty()
                ? records
                : records.map(record -> Json.object().setAll(record).setAll(inherited));
    }

    static ObjectNode toObject(TapStream stream, Object value) {
        try {
            if (JavaValues.toJson(value) instanceof ObjectNode object) {
                return object;
            }
            throw new IllegalArgumentException("it must yield records, maps or JSON objects");
        } catch (IllegalArgumentException e) {
            throw new DataException("Stream '" + stream.definition().name + "' failed: " + e.getMessage() + ".", e);
        }
    }
}
