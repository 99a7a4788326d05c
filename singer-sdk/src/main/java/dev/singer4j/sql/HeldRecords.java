package dev.singer4j.sql;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.RecordData;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.FieldType;
import dev.singer4j.target.LoadMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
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
    private List<Held> held = new ArrayList<>();
    private long bytes;
    private List<String> declaredFields = List.of();
    private boolean allPartial;

    HeldRecords(Database db, Layout layout) {
        this.db = db;
        this.layout = layout;
    }

    void declare(FieldType type, LoadRules rules) {
        boolean merges = rules.method() == LoadMethod.MERGE || rules.method() == LoadMethod.SCD2;
        declaredFields = type.fields().keySet().stream()
                .filter(field -> merges && !rules.keys().isEmpty() && !field.startsWith(Metadata.PREFIX))
                .toList();
        allPartial = rules.tapSays(StreamMarker.Trait.PARTIAL_RECORDS);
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
        Map<Key, JsonNode> latest = new StoredRecords(db, layout, lacking)
                .read(partial.stream().map(this::keyOf).distinct().toList());
        return taken.stream().map(one -> complete(one, lacking, latest)).toList();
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
        JsonNode before = latest.put(key, whole);
        if (!one.partial() || before == null) {
            return one;
        }
        lacking.stream()
                .filter(field -> !whole.has(field) && before.has(field))
                .forEach(field -> whole.set(field, before.get(field)));
        return new Held(one.message().with(layout.stream, RecordData.of(whole)), one.version(), false);
    }
}
