package dev.singer4j.spark;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.spark.SingerOffset.Share;
import dev.singer4j.tap.Shard;
import java.io.Serializable;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs one shard of a tap from its state, and stages the records. Each attempt has its own file, and only one attempt's result counts. */
record StagingTask(TapOrder order, Staging staging, long batch, int index, int count, Share before)
        implements Serializable {
    Share run() {
        try (TapRecords records = new TapRecords(order, Json.parse(before.state()), new Shard(index, count))) {
            ObjectNode first = records.next();
            if (first == null) {
                return new Share(Json.exactText(records.stateToStore()), before.total(), null);
            }
            if (before.total() > 0 && records.startedOver()) {
                throw repeats(
                        "has started the stream '" + order.options().stream() + "' over",
                        "start afresh with a new checkpoint and output");
            }
            String file = staging.newFile(batch, index);
            long written = staging.write(file, first, records);
            JsonNode state = records.stateToStore();
            if (!holdsPosition(state)) {
                throw repeats("sends no state to resume from", "read it as a batch");
            }
            return new Share(Json.exactText(state), before.total() + written, file);
        }
    }

    /** Taps that cannot resume still send such states as <code>{"currently_syncing": null, "bookmarks": {}}</code>. */
    private static boolean holdsPosition(JsonNode state) {
        JsonNode rest = state instanceof ObjectNode object
                ? object.deepCopy().without(List.of("currently_syncing", StreamMarker.SHARD))
                : state;
        return hasValue(rest);
    }

    private static boolean hasValue(JsonNode node) {
        return node.isContainer() ? node.valueStream().anyMatch(StagingTask::hasValue) : !node.isNull();
    }

    private ConfigException repeats(String cause, String remedy) {
        return new ConfigException(
                order.options().tapName() + " " + cause + ", so its rows would be repeated; " + remedy + ".");
    }
}
