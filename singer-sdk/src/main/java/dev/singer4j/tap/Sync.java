package dev.singer4j.tap;

import dev.singer4j.DataException;
import dev.singer4j.cli.Log;
import dev.singer4j.cli.Progress;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.state.Bookmarks;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.StreamState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Reads the selected streams in turn, and sends STATE only where resuming would skip and repeat nothing. */
final class Sync {
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(5);

    private final String tap;
    private final MessageSink sink;
    private final Log log;
    private final Progress progress;
    private final Instant runStart;
    private final int checkpointRows;
    private final ObjectNode state;
    private long unsaved;
    private long lastCheckpoint = System.nanoTime();

    Sync(String tap, ObjectNode startState, int checkpointRows, Clock clock, MessageSink sink, Log log) {
        this.tap = tap;
        this.sink = sink;
        this.log = log;
        this.progress = new Progress(log);
        this.runStart = clock.instant();
        this.checkpointRows = checkpointRows;
        this.state = startState.deepCopy().without("currently_syncing");
    }

    void run(List<StreamPlan> plans) {
        List<String> finished = new ArrayList<>();
        for (Iterator<StreamPlan> remaining = plans.iterator(); remaining.hasNext(); ) {
            StreamPlan plan = remaining.next();
            new StreamRead(plan).run();
            finished.add(plan.name());
            if (plan.cursor().isPresent() && remaining.hasNext()) {
                sendState(finished, false);
            }
        }
        sendState(finished, true);
        progress.finish("Sent");
    }

    private void sendState(List<String> finished, boolean end) {
        sink.accept(new StateMessage(state.deepCopy(), List.copyOf(finished), end));
        unsaved = 0;
        lastCheckpoint = System.nanoTime();
    }

    /** A large state goes out less often, so that the time spent on states stays in proportion to the records. */
    private boolean checkpointIsDue(int stateWeight) {
        return unsaved >= Math.max(checkpointRows, stateWeight / 2)
                || (unsaved > 0
                        && System.nanoTime() - lastCheckpoint > CHECKPOINT_INTERVAL.toNanos() + stateWeight * 10_000L);
    }

    private final class StreamRead {
        private final StreamPlan plan;
        private final StreamState bookmarks;
        private final List<ObjectNode> partitions;
        private final OutgoingSchema schema;
        private final Progress.Counter sent;

        StreamRead(StreamPlan plan) {
            this.plan = plan;
            partitions = plan.partitions();
            bookmarks = new StreamState(plan.cursor().isPresent() ? Bookmarks.of(state, plan.id()) : Json.object());
            schema = new OutgoingSchema(plan, Optional.of(marker()), sink, log);
            sent = progress.counter(plan.name());
        }

        private StreamMarker marker() {
            Optional<String> given = plan.cursor().flatMap(field -> Bookmarks.fingerprint(state, plan.id()));
            boolean resumed = given.isPresent()
                    && (partitions.isEmpty()
                            || partitions.stream()
                                    .anyMatch(partition ->
                                            Cursor.resumes(plan.cursor().get(), bookmarks.bookmark(partition))));
            if (given.isPresent() && !resumed) {
                log.warn("Stream '" + plan.name() + "': its bookmark holds no value of '"
                        + plan.cursor().get() + "', so it is read from the start.");
            }
            StreamDefinition definition = plan.stream().definition();
            return new StreamMarker(
                    Optional.of(tap),
                    definition.snapshot && !resumed,
                    resumed ? given : Optional.empty(),
                    Optional.of(plan.id()).filter(id -> !id.equals(plan.name())),
                    definition.hints);
        }

        void run() {
            if (plan.schema().isPresent()) {
                schema.announce();
            }
            for (ObjectNode partition : partitions) {
                if (plan.cursor().isPresent()) {
                    readFromBookmark(partition, plan.cursor().get());
                } else {
                    read(new Slice(partition, Optional.empty()), this::send);
                }
            }
            schema.announce();
            saveBookmarks();
        }

        private void readFromBookmark(ObjectNode partition, String field) {
            if (checkpointIsDue(bookmarks.partitionCount())) {
                checkpoint();
            }
            Cursor cursor =
                    new Cursor(field, plan.sorted(), !plan.keys().isEmpty(), bookmarks.bookmark(partition), runStart);
            read(new Slice(partition, cursor.start().filter(start -> plan.ownCursor())), record -> {
                if (admit(cursor, record)) {
                    send(record);
                    if (plan.sorted() && checkpointIsDue(cursor.weight() + bookmarks.partitionCount())) {
                        bookmarks.update(partition, cursor.checkpoint());
                        checkpoint();
                    }
                }
            });
            bookmarks.update(partition, cursor.finish());
        }

        private boolean admit(Cursor cursor, ObjectNode record) {
            try {
                return cursor.admit(record);
            } catch (DataException e) {
                throw new DataException(
                        "Stream '" + plan.id() + "' failed after " + sent.count() + " records: " + e.getMessage() + ".",
                        e);
            }
        }

        private void read(Slice slice, Consumer<ObjectNode> action) {
            try (Stream<?> records = plan.stream().records(slice)) {
                records.sequential().forEachOrdered(value -> action.accept(schema.select(plan.toObject(value))));
            }
        }

        private void send(ObjectNode record) {
            schema.cover(record);
            sink.accept(new RecordMessage(plan.name(), record));
            sent.increment();
            unsaved++;
        }

        private void checkpoint() {
            saveBookmarks();
            sendState(List.of(), false);
        }

        private void saveBookmarks() {
            state.withObjectProperty(Bookmarks.KEY).set(plan.id(), bookmarks.toJson());
        }
    }
}
