package dev.singer4j.sql;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.RecordData;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.FieldType;
import dev.singer4j.state.CursorValue;
import dev.singer4j.target.LoadMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Records that are dealt with many at a time: those of a database's log, which may leave out what has not changed, and those
 * of a stream whose every record brings new fields. Once one is held, those after it are too, so that they keep their order.
 */
final class HeldRecords {
    private static final int MAX_RECORDS = 20_000;
    private static final int MAX_BYTES = 4 << 20;
    private static final String LOG_POSITION = Metadata.PREFIX + "lsn";

    record Held(RecordMessage message, OptionalLong version, boolean partial) {}

    private final Database db;
    private final Layout layout;
    private final Rejects rejects;
    private final boolean replaying;
    private Optional<String> sortField = Optional.empty();
    private List<Held> held = new ArrayList<>();
    private long bytes;
    private List<String> declaredFields = List.of();
    private boolean allPartial;

    HeldRecords(Workspace work, Layout layout, Rejects rejects) {
        db = work.db;
        replaying = work.replaying;
        this.rejects = rejects;
        this.layout = layout;
    }

    void declare(FieldType type, LoadRules rules) {
        boolean merges = rules.method() == LoadMethod.MERGE || rules.method() == LoadMethod.SCD2;
        sortField = rules.dedupSort();
        declaredFields = (replaying ? lastDeclaredFields() : type.fields().keySet().stream())
                .filter(field -> merges && !rules.keys().isEmpty() && !field.startsWith(Metadata.PREFIX))
                .toList();
        allPartial = rules.tapSays(StreamMarker.Trait.PARTIAL_RECORDS);
    }

    /** A replay has no SCHEMA. */
    private Stream<String> lastDeclaredFields() {
        return layout.tables.stream()
                .flatMap(table -> table.columns.stream()
                        .filter(column -> column.declared)
                        .map(column -> table.fullPath(column.path).get(0)))
                .distinct();
    }

    /** Takes a record if it has to wait, or {@code anyway}. Returns whether it did. */
    boolean offer(RecordMessage message, OptionalLong version, boolean anyway) {
        ObjectNode record = message.record();
        boolean partial = (allPartial || record.has(LOG_POSITION))
                && !declaredFields.stream().allMatch(record::has);
        if (!partial && !anyway && held.isEmpty()) {
            return false;
        }
        held.add(new Held(message, version, partial));
        bytes += Json.weigh(record);
        return true;
    }

    boolean isEmpty() {
        return held.isEmpty();
    }

    boolean isFull() {
        return held.size() >= MAX_RECORDS || bytes > MAX_BYTES;
    }

    /** Hands the records over, each with the values that it left out. The rows before them must have been written. */
    List<Held> take() {
        List<Held> taken = held;
        held = new ArrayList<>();
        bytes = 0;
        List<Held> partial = taken.stream().filter(Held::partial).toList();
        if (partial.isEmpty()) {
            return taken;
        }
        Set<String> lacking = declaredFields.stream()
                .filter(field ->
                        partial.stream().anyMatch(one -> !one.message().record().has(field)))
                .collect(Collectors.toSet());
        List<Key> keys = partial.stream().map(this::keyOf).distinct().toList();
        Map<Key, JsonNode> latest = new StoredRecords(
                        db,
                        layout,
                        Stream.concat(lacking.stream(), sortField.stream()).collect(Collectors.toSet()))
                .read(keys);
        // A rejected change is newer than the stored row, and is superseded by the record that follows it.
        rejects.forEachOpen(
                keys,
                (key, record) -> advance(
                        latest,
                        key,
                        latest.get(key) instanceof ObjectNode before
                                ? before.deepCopy().setAll(record)
                                : record));
        return taken.stream().map(one -> complete(one, lacking, latest)).toList();
    }

    /** A record that loses by {@code dedup_sort} gives its values to no later one. */
    private void advance(Map<Key, JsonNode> latest, Key key, JsonNode record) {
        Optional<CursorValue> own = sortOf(record);
        boolean stale = Optional.ofNullable(latest.get(key))
                .flatMap(this::sortOf)
                .filter(before -> own.map(value -> value.isComparableTo(before) && value.compareTo(before) < 0)
                        .orElse(true))
                .isPresent();
        if (!stale) {
            latest.put(key, record);
        }
    }

    private Optional<CursorValue> sortOf(JsonNode record) {
        return sortField.flatMap(field -> CursorValue.of(record.path(field)));
    }

    private Key keyOf(Held one) {
        return Key.of(
                        layout.keyColumns(),
                        layout.keys.stream().map(one.message().record()::path).toList())
                .orElseThrow();
    }

    private Held complete(Held one, Set<String> lacking, Map<Key, JsonNode> latest) {
        Key key = keyOf(one);
        ObjectNode whole = Json.object().setAll(one.message().record());
        JsonNode before = latest.get(key);
        advance(latest, key, whole);
        if (!one.partial() || before == null) {
            return one;
        }
        lacking.stream()
                .filter(field -> !whole.has(field) && before.has(field))
                .forEach(field -> whole.set(field, before.get(field)));
        return new Held(one.message().with(layout.stream, RecordData.of(whole)), one.version(), false);
    }
}
