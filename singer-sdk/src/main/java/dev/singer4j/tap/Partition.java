package dev.singer4j.tap;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.config.Config;
import dev.singer4j.mapping.StreamMaps;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.JavaValues;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.CursorValue;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A part of a stream with a bookmark of its own.
 *
 * @param context what identifies it from run to run
 * @param key the context as the state shows it: a hash, if a stream map hides one of its values
 * @param inherited the parent's fields to put in each record
 */
record Partition(ObjectNode context, ObjectNode inherited, ObjectNode key) {

    /** A stream's partitions. A child's come from all its parents, not only from those that have changed. */
    static Stream<Partition> of(TapStream stream, Config config, Consumer<String> gaps) {
        StreamDefinition definition = stream.definition();
        List<ObjectNode> own = stream.partitions().stream()
                .map(context -> toObject(stream, context))
                .distinct()
                .toList();
        if (definition.parent.isEmpty()) {
            return own.stream().map(context -> new Partition(context, Json.object(), context));
        }
        String parentName = definition.parent.get().definition().name;
        StreamMaps maps = new StreamMaps(config);
        definition.inheritedFields.forEach((field, path) -> {
            if (maps.hides(parentName, path) && !maps.hides(definition.name, field)) {
                throw new ConfigException("Setting 'stream_maps' hides '" + path + "' of '" + parentName + "', but '"
                        + definition.name + "' copies it as '" + field + "'; give that field a rule too.");
            }
        });
        boolean hidden = definition.partitionFields.values().stream().anyMatch(path -> maps.hides(parentName, path));
        Map<ObjectNode, ObjectNode> seen = new HashMap<>();
        // Unchanged parents may have changed children.
        return everyRecord(definition.parent.get(), config, reason -> gaps.accept("in its parent, " + reason))
                .filter(parent -> maps.passes(parentName, parent))
                .flatMap(parent -> own.stream().map(part -> {
                    ObjectNode context = take(definition, parent, definition.partitionFields, true)
                            .setAll(part);
                    return new Partition(
                            context,
                            take(definition, parent, definition.inheritedFields, false),
                            hidden ? Json.object().put("hash", ContentHash.hex(context)) : context);
                }))
                .filter(partition -> partition.isNewAmong(seen, definition));
    }

    private boolean isNewAmong(Map<ObjectNode, ObjectNode> seen, StreamDefinition child) {
        ObjectNode earlier = seen.putIfAbsent(context, inherited);
        if (earlier != null && !earlier.equals(inherited)) {
            throw new DataException("Two parents of '" + child.name + "' share " + context.propertyNames()
                    + " and differ in the fields that it copies; copy only fields that those determine.");
        }
        return earlier == null;
    }

    /** A stream's records from its first value on, whatever its bookmark. */
    static Stream<ObjectNode> everyRecord(TapStream stream, Config config, Consumer<String> gaps) {
        StreamDefinition own = stream.definition();
        CursorBounds bounds = CursorBounds.of(stream, config, own.schema, Optional.empty());
        List<Windows.Window> windows = (own.window.isPresent() || own.earliest.isPresent()
                        ? bounds.sampled(Json.object())
                        : bounds)
                .windowsOfAll(Optional.empty(), Instant.now());
        return of(stream, config, gaps)
                .flatMap(partition -> windows.stream()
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
        return complete(stream, stream.records(new Slice(context, start, end, gaps, () -> {})));
    }

    /** What a stream yields, as JSON objects with the parent's fields. */
    Stream<ObjectNode> complete(TapStream stream, Stream<?> yielded) {
        Stream<ObjectNode> records = yielded.sequential().map(value -> toObject(stream, value));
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
