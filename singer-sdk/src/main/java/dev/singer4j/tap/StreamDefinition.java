package dev.singer4j.tap;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.JavaValues;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** What a tap says about one of its streams. Immutable: each method returns a changed copy. */
public final class StreamDefinition {
    final String name;
    List<String> keys = List.of();
    Optional<String> cursor = Optional.empty();
    Optional<ObjectNode> schema = Optional.empty();
    boolean sorted;
    boolean snapshot;
    ObjectNode hints = Json.object();

    private StreamDefinition(String name) {
        this.name = name;
    }

    /** A stream with no keys and no cursor, whose schema is inferred from its records. */
    public static StreamDefinition named(String name) {
        return new StreamDefinition(name);
    }

    public String name() {
        return name;
    }

    public StreamDefinition keys(String... fields) {
        return with(copy -> copy.keys = List.of(fields));
    }

    /** Reads incrementally by a field, in any order. The bookmark moves when a partition has been read to its end. */
    public StreamDefinition cursor(String field) {
        return with(copy -> copy.cursor = Optional.of(field));
    }

    /** Reads incrementally by a field that never decreases. The bookmark moves as it goes; disorder fails the run. */
    public StreamDefinition sortedCursor(String field) {
        return cursor(field).with(copy -> copy.sorted = true);
    }

    /** Promises that an unresumed read gives the whole table, which lets a target retire the rows that it lacks. */
    public StreamDefinition snapshot() {
        return with(copy -> copy.snapshot = true);
    }

    /** Declares the schema as JSON Schema. */
    public StreamDefinition schema(ObjectNode jsonSchema) {
        return with(copy -> copy.schema = Optional.of(jsonSchema.deepCopy()));
    }

    /** Derives the schema from a Java record, whose component names become snake_case fields. */
    public StreamDefinition schema(Class<? extends Record> type) {
        return schema(FieldType.of(type).toSchema());
    }

    /** Suggests a load setting, such as {@code load_method}, to singer4j's targets. The user's own setting wins. */
    public StreamDefinition hint(String setting, Object value) {
        return with(copy -> copy.hints = hints.deepCopy().set(setting, JavaValues.toJson(value)));
    }

    private StreamDefinition with(Consumer<StreamDefinition> change) {
        StreamDefinition copy = new StreamDefinition(name);
        copy.keys = keys;
        copy.cursor = cursor;
        copy.schema = schema;
        copy.sorted = sorted;
        copy.snapshot = snapshot;
        copy.hints = hints;
        change.accept(copy);
        return copy;
    }
}
