package dev.singer4j.tap;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.JavaValues;
import dev.singer4j.schema.Temporals;
import dev.singer4j.state.CursorRule;
import dev.singer4j.state.CursorValue;
import dev.singer4j.state.RowIdentity;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/** What a tap says about one of its streams. Immutable: each method returns a changed copy. */
public final class StreamDefinition implements Cloneable {
    final String name;
    List<String> keys = List.of();
    Optional<String> cursor = Optional.empty();
    CursorRule.Order order = CursorRule.Order.ANY;
    Optional<UnaryOperator<CursorValue>> lookBack = Optional.empty();
    Optional<CursorValue> earliest = Optional.empty();
    Optional<CursorValue> end = Optional.empty();
    Optional<Duration> window = Optional.empty();
    Optional<ObjectNode> schema = Optional.empty();
    Optional<TapStream> parent = Optional.empty();
    Map<String, String> partitionFields = Map.of();
    Map<String, String> inheritedFields = Map.of();
    Map<String, String> origins = Map.of();
    boolean snapshot;
    boolean shardsItself;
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

    /**
     * Whether the bookmark would pass unread records if a slice stopped early.
     *
     * @hidden
     */
    public boolean mustReadToTheEnd() {
        return cursor.isPresent() && (order != CursorRule.Order.ASCENDING || window.isPresent());
    }

    /**
     * The cursor field, if the source sends its highest values first.
     *
     * @hidden
     */
    public Optional<String> descendsBy() {
        return cursor.filter(field -> order == CursorRule.Order.DESCENDING);
    }

    /**
     * How to know a row again in another answer of the source.
     *
     * @hidden
     */
    public RowIdentity identity() {
        return new RowIdentity(
                keys.stream().filter(key -> !inheritedFields.containsKey(key)).toList(),
                !keys.isEmpty(),
                cursor,
                order);
    }

    /** The fields that identify a record. */
    public StreamDefinition keys(String... fields) {
        return with(copy -> copy.keys = List.of(fields));
    }

    /** Reads incrementally by a field or dotted path, in any order. The bookmark moves when a partition has been read to its end. */
    public StreamDefinition cursor(String field) {
        return with(copy -> copy.cursor = Optional.of(field));
    }

    /** Reads incrementally by a field that never decreases. The bookmark moves as it goes; disorder fails the run. */
    public StreamDefinition sortedCursor(String field) {
        return cursor(field).with(copy -> copy.order = CursorRule.Order.ASCENDING);
    }

    /** Reads incrementally by a field that never increases, and stops at the bookmark. Disorder fails the run. */
    public StreamDefinition descendingCursor(String field) {
        return cursor(field).with(copy -> copy.order = CursorRule.Order.DESCENDING);
    }

    /**
     * Starts each run this long before the bookmark, to catch late rows. Those that were sent before are left out. A number
     * is taken for seconds, milliseconds, microseconds or nanoseconds since 1970, by its size.
     */
    public StreamDefinition lag(Duration time) {
        return with(copy -> copy.lookBack = Optional.of(value -> value.plusSeconds(-Math.abs(time.toSeconds()))));
    }

    /** As {@link #lag(Duration)}, in the cursor's own unit: seconds for a date-time, days for a date, or else its number. */
    public StreamDefinition lag(long units) {
        return with(copy -> copy.lookBack = Optional.of(
                value -> value.plus(-Math.abs(units) * (Temporals.date(value.text()) == null ? 1 : 86_400))));
    }

    /** Reads nothing below this value of the cursor. The setting {@code start_date} takes its place. */
    public StreamDefinition from(Object value) {
        return with(copy -> copy.earliest = Optional.of(cursorValue(value)));
    }

    /** Makes the run a backfill up to, but without, this value: the bookmark is neither used nor moved. */
    public StreamDefinition until(Object value) {
        return with(copy -> copy.end = Optional.of(cursorValue(value)));
    }

    private CursorValue cursorValue(Object value) {
        return CursorValue.of(JavaValues.toJson(value))
                .orElseThrow(
                        () -> new ConfigException("A bound of stream '" + name + "' is neither text nor a number."));
    }

    /** Reads a time cursor in slices of this length, and moves the bookmark after each. It needs a first value to start from. */
    public StreamDefinition windows(Duration length) {
        if (length.toSeconds() < 1) {
            throw new ConfigException("The windows of stream '" + name + "' must be at least a second long.");
        }
        return with(copy -> copy.window = Optional.of(length));
    }

    /**
     * Reads this stream once for each record of another, selected or not, each time with a bookmark of its own.
     *
     * @param partitionFields for each field of {@link Slice#partition}, the parent's field or dotted path that fills it
     */
    public StreamDefinition childOf(TapStream parentStream, Map<String, String> partitionFields) {
        return with(copy -> {
            copy.parent = Optional.of(parentStream);
            copy.partitionFields = new TreeMap<>(partitionFields);
        });
    }

    /** Copies a field or dotted path of the parent into each record. */
    public StreamDefinition inherit(String field, String parentField) {
        return with(copy -> {
            copy.inheritedFields = new LinkedHashMap<>(inheritedFields);
            copy.inheritedFields.put(field, parentField);
        });
    }

    /** Promises that an unresumed read gives the whole table, which lets a target retire the rows that it lacks. */
    public StreamDefinition snapshot() {
        return with(copy -> copy.snapshot = true);
    }

    /** Promises that the stream yields only the share of {@link TapContext#shard}. Otherwise the SDK deals out its partitions. */
    public StreamDefinition shardsItself() {
        return with(copy -> copy.shardsItself = true);
    }

    /** Declares the schema as JSON Schema. */
    public StreamDefinition schema(ObjectNode jsonSchema) {
        return with(copy -> copy.schema = Optional.of(jsonSchema.deepCopy()));
    }

    /**
     * As {@link #schema(ObjectNode)}, for types that were guessed from values. A target then keeps the types of its columns,
     * unless the user has the stream refreshed.
     */
    public StreamDefinition inferredSchema(ObjectNode jsonSchema) {
        return schema(jsonSchema).hint(StreamMarker.Trait.INFERRED.key(), true);
    }

    /** Derives the schema from a Java record, whose component names become snake_case fields. */
    public StreamDefinition schema(Class<? extends Record> type) {
        return schema(FieldType.of(type).toSchema());
    }

    /**
     * Gives each field a text that changes when its values come from elsewhere, such as from another query. Earlier rows
     * are then read again, as after a change of type.
     *
     * @hidden
     */
    public StreamDefinition origins(Map<String, String> byField) {
        return with(copy -> copy.origins = Map.copyOf(byField));
    }

    StreamDefinition rereading() {
        return hint(StreamMarker.Trait.REREADS.key(), true);
    }

    boolean has(StreamMarker.Trait trait) {
        return hints.path(trait.key()).booleanValue(false);
    }

    /** The schema, unless it was guessed from values. */
    Optional<ObjectNode> declaredSchema() {
        return schema.filter(json -> !has(StreamMarker.Trait.INFERRED));
    }

    /** Suggests a load setting, such as {@code load_method}, to singer4j's targets. The user's own setting wins. */
    public StreamDefinition hint(String setting, Object value) {
        return with(copy -> copy.hints = hints.deepCopy().set(setting, JavaValues.toJson(value)));
    }

    private StreamDefinition with(Consumer<StreamDefinition> change) {
        try {
            StreamDefinition copy = (StreamDefinition) super.clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
