package dev.singer4j.tap;

import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.Notice;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.state.Bookmarks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A run's way out: its records, and the state that covers them. One thread at a time uses it. */
final class Output {
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(5);

    private final MessageSink sink;
    private final int checkpointRows;
    private final ObjectNode state;
    private final Supplier<List<Notice>> notices;
    private long unsaved;
    private long lastState = System.nanoTime();
    private boolean uncovered;
    private boolean broken;

    Output(MessageSink sink, ObjectNode state, int checkpointRows, Supplier<List<Notice>> notices) {
        this.sink = sink;
        this.notices = notices;
        this.state = state;
        this.checkpointRows = checkpointRows;
    }

    void send(Message message) {
        if (broken) {
            throw new CancellationException();
        }
        broken = true;
        sink.accept(message);
        broken = false;
    }

    void record(RecordMessage record) {
        send(record);
        unsaved++;
    }

    /** Says whether records are out that no bookmark covers. */
    void uncovered(boolean value) {
        uncovered = value;
    }

    /** Whether a STATE now would be wrong, or could not be delivered. */
    boolean isUncovered() {
        return uncovered || broken;
    }

    boolean hasUnsaved() {
        return unsaved > 0;
    }

    void save(String id, JsonNode bookmark) {
        state.withObjectProperty(Bookmarks.KEY).set(id, bookmark);
    }

    void state(List<String> finished) {
        state(finished, false, Optional.empty());
    }

    void state(List<String> finished, boolean end, Optional<StateMessage.Offer> offer) {
        send(new StateMessage(state.deepCopy(), List.copyOf(finished), end, notices.get(), offer));
        unsaved = 0;
        lastState = System.nanoTime();
    }

    boolean stateIsDue(int stateWeight) {
        return isDue(unsaved, lastState, stateWeight);
    }

    /** A large state goes out less often, so that the time spent on states stays in proportion to the records. Any thread may ask. */
    boolean isDue(long records, long since, int stateWeight) {
        return records >= Math.max(checkpointRows, stateWeight / 2)
                || (records > 0 && System.nanoTime() - since > CHECKPOINT_INTERVAL.toNanos() + stateWeight * 10_000L);
    }
}
