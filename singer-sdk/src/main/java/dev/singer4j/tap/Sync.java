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
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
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
            if (plan.stream() instanceof ResumableStream resumable) {
                readResumable(plan, resumable);
            } else {
                new StreamRead(plan).run();
            }
            finished.add(plan.name());
            if (plan.incremental() && remaining.hasNext()) {
                sendState(finished, false);
            }
        }
        sendState(finished, true);
        progress.finish("Sent");
    }

    private void readResumable(StreamPlan chosen, ResumableStream stream) {
        ResumableStream.Reading reading =
                stream.open(chosen.incremental() ? Bookmarks.of(state, chosen.id()) : MissingNode.getInstance());
        StreamDefinition definition = reading.definition();
        Output output =
                new Output(chosen.reading(definition), chosen.schema(), marker(chosen, definition, reading.resumed()));
        // A snapshot that was resumed halfway would no longer be one.
        boolean checkpoints = chosen.incremental() && !definition.snapshot;
        output.schema.announce();
        output.read(reading.records(), record -> {
            output.send(record);
            if (checkpoints && checkpointIsDue(20 * reading.weight())) {
                save(chosen, reading.bookmark());
                sendState(List.of(), false);
            }
        });
        save(chosen, chosen.incremental() ? reading.bookmark() : Json.object());
    }

    private StreamMarker marker(StreamPlan plan, StreamDefinition definition, boolean resumed) {
        return new StreamMarker(
                Optional.of(tap),
                definition.snapshot && !resumed,
                Bookmarks.fingerprint(state, plan.id()).filter(hash -> resumed),
                Optional.of(plan.id()).filter(id -> !id.equals(plan.name())),
                definition.hints);
    }

    private void save(StreamPlan plan, JsonNode bookmark) {
        state.withObjectProperty(Bookmarks.KEY).set(plan.id(), bookmark);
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

    /** One stream's way out. */
    private final class Output {
        final OutgoingSchema schema;
        final Progress.Counter sent;
        private final StreamPlan plan;

        Output(StreamPlan plan, Optional<ObjectNode> agreed, StreamMarker marker) {
            this.plan = plan;
            schema = new OutgoingSchema(plan, agreed, Optional.of(marker), sink, log);
            sent = progress.counter(plan.name());
        }

        /** Hands on the selected part of each record, and closes the stream. */
        void read(Stream<?> records, Consumer<ObjectNode> action) {
            try (records) {
                records.sequential().forEachOrdered(value -> action.accept(schema.select(plan.toObject(value))));
            }
        }

        void send(ObjectNode record) {
            schema.cover(record);
            sink.accept(new RecordMessage(plan.name(), record));
            sent.increment();
            unsaved++;
        }
    }

    /** Reads a stream whole, or by its cursor. */
    private final class StreamRead {
        private final StreamPlan plan;
        private final StreamState bookmarks;
        private final List<ObjectNode> partitions;
        private final Output output;

        StreamRead(StreamPlan plan) {
            this.plan = plan;
            partitions = plan.partitions();
            bookmarks = new StreamState(plan.incremental() ? Bookmarks.of(state, plan.id()) : Json.object());
            output = new Output(
                    plan,
                    plan.schema(),
                    marker(
                            plan,
                            plan.stream().definition(),
                            plan.cursor().filter(this::resumes).isPresent()));
        }

        private boolean resumes(String field) {
            if (Bookmarks.fingerprint(state, plan.id()).isEmpty()) {
                return false;
            }
            boolean resumes = partitions.isEmpty()
                    || partitions.stream().anyMatch(partition -> Cursor.resumes(field, bookmarks.bookmark(partition)));
            if (!resumes) {
                log.warn("Stream '" + plan.name() + "': its bookmark holds no value of '" + field
                        + "', so it is read from the start.");
            }
            return resumes;
        }

        void run() {
            if (plan.schema().isPresent()) {
                output.schema.announce();
            }
            for (ObjectNode partition : partitions) {
                if (plan.cursor().isPresent()) {
                    readFromBookmark(partition, plan.cursor().get());
                } else {
                    output.read(plan.stream().records(new Slice(partition, Optional.empty())), output::send);
                }
            }
            output.schema.announce();
            save(plan, bookmarks.toJson());
        }

        private void readFromBookmark(ObjectNode partition, String field) {
            if (checkpointIsDue(bookmarks.partitionCount())) {
                checkpoint();
            }
            Cursor cursor =
                    new Cursor(field, plan.sorted(), !plan.keys().isEmpty(), bookmarks.bookmark(partition), runStart);
            output.read(
                    plan.stream().records(new Slice(partition, cursor.start().filter(start -> plan.ownCursor()))),
                    record -> {
                        if (admit(cursor, record)) {
                            output.send(record);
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
                        "Stream '" + plan.id() + "' failed after " + output.sent.count() + " records: " + e.getMessage()
                                + ".",
                        e);
            }
        }

        private void checkpoint() {
            save(plan, bookmarks.toJson());
            sendState(List.of(), false);
        }
    }
}
