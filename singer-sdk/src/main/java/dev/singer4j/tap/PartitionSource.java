package dev.singer4j.tap;

import static java.util.stream.Collectors.joining;

import dev.singer4j.DataException;
import dev.singer4j.mapping.StreamMaps;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.CursorValue;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Fetches the records of one partition, a window at a time. */
final class PartitionSource {
    private final StreamPlan plan;
    private final Partition partition;
    private final SpellingCheck spellingCheck;

    /** A record without a cursor value may come in every window. This has the first that showed it, by its hash. */
    private final Map<Long, Windows.Window> firstWindows = new ConcurrentHashMap<>();

    PartitionSource(StreamPlan plan, Partition partition, SpellingCheck spellingCheck) {
        this.plan = plan;
        this.partition = partition;
        this.spellingCheck = spellingCheck;
    }

    String stream() {
        return plan.id();
    }

    Partition partition() {
        return partition;
    }

    /** The records of a window, without those that its neighbours send. */
    Stream<ObjectNode> records(
            Windows.Window window, Optional<Survey> survey, Consumer<String> gaps, Runnable answers) {
        TapStream stream = plan.stream();
        Slice slice = new Slice(partition.context(), window.start(), window.end(), gaps, answers);
        Stream<ObjectNode> records = spellingCheck.watch(() ->
                partition.complete(stream, survey.isPresent() ? survey.get().records(slice) : stream.records(slice)));
        return stream.definition().window.isEmpty() ? records : records.filter(record -> belongsTo(window, record));
    }

    private boolean belongsTo(Windows.Window window, ObjectNode record) {
        try {
            return CursorValue.placed(Cursor.fieldOf(
                            record, plan.stream().definition().cursor.orElse("")))
                    .map(window::takes)
                    .orElseGet(() -> firstWindows
                            .computeIfAbsent(ContentHash.of(record), hash -> window)
                            .equals(window));
        } catch (DataException e) {
            throw failure(record, 0, e);
        }
    }

    /** Names the record by those of its keys that may be shown, or else by its number, if that is above 0. */
    DataException failure(ObjectNode record, long number, DataException cause) {
        StreamMaps maps = new StreamMaps(plan.config());
        String keys = plan.keys().stream()
                .filter(key -> record.has(key) && !maps.hides(plan.name(), key))
                .map(key -> key + " " + Json.text(record.get(key)))
                .collect(joining(", "));
        String place = !keys.isEmpty() ? " at the record with " + keys : number > 0 ? " at record " + number : "";
        return new DataException(
                "Stream '" + plan.id() + "' failed" + place
                        + (partition.key().isEmpty() ? "" : " of the partition " + Json.text(partition.key())) + ": "
                        + cause.getMessage() + ".",
                cause);
    }
}
