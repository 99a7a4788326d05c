package dev.singer4j.tap;

import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.CursorValue;
import dev.singer4j.state.Epoch;
import dev.singer4j.state.Position;
import dev.singer4j.state.StreamState;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The range in which a stream is read, spelled as its cursor is: a source that counts from 1970 gets its dates as numbers.
 *
 * @param field the cursor field that the range is about
 * @param sample a value of that field, where one is known
 */
record CursorBounds(
        TapStream stream, Config config, Optional<ObjectNode> schema, String field, Optional<CursorValue> sample) {

    static CursorBounds of(TapStream stream, Config config, Optional<ObjectNode> schema, Optional<String> cursor) {
        return new CursorBounds(
                stream,
                config,
                schema,
                cursor.or(() -> stream.definition().cursor).orElse(""),
                Optional.empty());
    }

    CursorBounds with(Optional<CursorValue> value) {
        return new CursorBounds(stream, config, schema, field, value);
    }

    /** These bounds with a sample if they need one: from the bookmark, the stream's first value, or else the source. */
    CursorBounds sampled(JsonNode bookmark) {
        if (sample.isPresent() || !hasDates()) {
            return this;
        }
        Optional<CursorValue> known = Stream.concat(
                        new StreamState(bookmark).all().flatMap(entry -> Position.in(entry, field).highest().stream()),
                        own(stream.definition().earliest)
                                .filter(value ->
                                        value.isNumber() && value.instant().isPresent())
                                .stream())
                .filter(value -> value.isNumber() || !isNumber())
                .findFirst();
        return with(known.or(
                () -> isNumber() && mayCountTime() ? probe(CursorValue.of(IntNode.valueOf(0))) : Optional.empty()));
    }

    /** The unit shows only in a value, and a bound in the wrong one would find none. */
    Optional<CursorValue> probe(Optional<CursorValue> start) {
        try (Stream<Partition> partitions = Partition.of(stream, config, gap -> {})) {
            for (Partition partition : partitions.toList()) {
                try (Stream<ObjectNode> records = partition.records(stream, start, Optional.empty(), gap -> {})) {
                    Optional<CursorValue> value = records.map(this::valueIn)
                            .filter(found ->
                                    found.filter(own -> !own.text().equals("0")).isPresent())
                            .findFirst()
                            .flatMap(found -> found);
                    if (value.isPresent()) {
                        return value;
                    }
                }
            }
            return Optional.empty();
        }
    }

    Optional<CursorValue> valueIn(ObjectNode record) {
        return CursorValue.placed(Cursor.fieldOf(record, field));
    }

    /** Whether dates are sent as text, to a source whose cursor may yet turn out to be a number. */
    boolean sendsTextDates() {
        return hasDates() && !isNumber();
    }

    /** Whether neither a schema nor a value has shown what the cursor is. */
    boolean isGuessed() {
        return sample.isEmpty() && declaredKinds().isEmpty() && mayCountTime();
    }

    private boolean hasDates() {
        StreamDefinition definition = stream.definition();
        return !field.isEmpty()
                && Stream.of(
                                config.find(TapSettings.START_DATE),
                                config.find(TapSettings.END_DATE),
                                own(definition.earliest),
                                own(definition.end))
                        .flatMap(Optional::stream)
                        .anyMatch(CursorValue::isTime);
    }

    /** What the stream says of its own cursor does not hold for one that the catalog chose. */
    private Optional<CursorValue> own(Optional<CursorValue> bound) {
        return bound.filter(value -> stream.definition().cursor.equals(Optional.of(field)));
    }

    private List<Kind> declaredKinds() {
        FieldType type = schema.map(FieldType::parse).orElse(FieldType.ANY);
        for (String step : field.split("\\.", -1)) {
            type = type.fields().getOrDefault(step, FieldType.ANY);
        }
        return type.kinds();
    }

    /** A cursor is taken for a time unless a value or its schema shows a number. */
    private boolean isNumber() {
        return !Collections.disjoint(declaredKinds(), List.of(Kind.INTEGER, Kind.NUMBER, Kind.DECIMAL))
                || sample.or(() -> own(stream.definition().earliest))
                        .filter(CursorValue::isNumber)
                        .isPresent();
    }

    private boolean mayCountTime() {
        StreamDefinition definition = stream.definition();
        return Epoch.isTimeName(field)
                || definition.window.isPresent()
                || Stream.of(definition.earliest, definition.end)
                        .flatMap(bound -> own(bound).stream())
                        .anyMatch(CursorValue::isTime);
    }

    /** How the cursor writes a time as a number. A source without rows shows no unit, and needs none. */
    Optional<Epoch> epoch() {
        return hasDates() && isNumber() && mayCountTime()
                ? sample.map(Epoch::of).orElse(Optional.of(Epoch.SECONDS))
                : Optional.empty();
    }

    /** The inclusive lower bound of every run. */
    Optional<CursorValue> earliest() {
        return bound(TapSettings.START_DATE, stream.definition().earliest);
    }

    /** The exclusive upper bound of a backfill. */
    Optional<CursorValue> end() {
        return bound(TapSettings.END_DATE, stream.definition().end);
    }

    private Optional<CursorValue> bound(Setting<CursorValue> date, Optional<CursorValue> given) {
        boolean otherText = own(stream.definition().earliest)
                .filter(first -> !first.isTime() && !first.isNumber())
                .isPresent();
        return spelled(config.find(date)
                .filter(value -> !otherText && (!isNumber() || epoch().isPresent()))
                .or(() -> own(given)));
    }

    private Optional<CursorValue> spelled(Optional<CursorValue> bound) {
        return bound.map(value -> epoch().map(epoch -> epoch.spell(value)).orElse(value));
    }

    /** The windows of a read that uses no bookmark. */
    List<Windows.Window> windowsOfAll(Optional<CursorValue> end, Instant now) {
        StreamDefinition definition = stream.definition();
        Optional<CursorValue> start = definition.earliest.or(
                () -> config.find(TapSettings.START_DATE).filter(date -> definition.window.isPresent()));
        return Windows.of(definition, spelled(start), spelled(end), now);
    }
}
