package dev.singer4j.target;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.ProtocolException;
import dev.singer4j.cli.Progress;
import dev.singer4j.protocol.ActivateVersionMessage;
import dev.singer4j.protocol.BatchFiles;
import dev.singer4j.protocol.BatchMessage;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSource;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.RecordValidator;
import dev.singer4j.state.Bookmarks;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Loads one run of a tap, and keeps the promise that stored rows and stored state always agree. */
final class Load {
    private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(2);

    private static final Duration LONGEST_INTERVAL = Duration.ofMinutes(1);

    /** A commit of scattered keys rewrites most of a table, so slow ones are spaced out by this many times their length. */
    private static final int WORK_PER_COMMIT = 4;

    private final class OpenStream {
        final StreamHeader header;
        final StreamSink sink;
        final Progress.Counter counter;
        boolean needsCoverage;
        boolean finished;
        long tallied;

        @Nullable
        RecordValidator validator;

        OpenStream(StreamHeader header) {
            this.header = header;
            this.sink = destination.open(header);
            this.counter = progress.counter(header.name());
        }

        void described(Optional<SchemaMessage> schema) {
            validator = schema.filter(message -> validate)
                    .map(message -> new RecordValidator(message.schema()))
                    .orElse(null);
            needsCoverage =
                    header.tap().isEmpty() && (sink.method() == LoadMethod.APPEND || sink.method() == LoadMethod.SCD2);
        }

        void finish(boolean proven) {
            if (!finished) {
                finished = true;
                sink.finish(proven);
                checkpoint = checkpoint.withStream(header, sink);
            }
        }
    }

    private final Destination destination;
    private final TargetContext context;
    private final Consumer<JsonNode> committedStates;
    private final Progress progress;
    private final Coverage coverage;
    private final boolean validate;
    private final Checkpoint initial;
    private final Map<String, OpenStream> streams = new LinkedHashMap<>();
    private final Set<String> ownedBookmarks = new HashSet<>();
    private Checkpoint checkpoint;
    private @Nullable JsonNode firstState;
    private @Nullable JsonNode pendingState;
    private boolean endPromised;
    private boolean foreign;
    private long nextCommit = System.nanoTime() + COMMIT_INTERVAL.toNanos();

    Load(Destination destination, TargetContext context, Consumer<JsonNode> committedStates) {
        this.destination = destination;
        this.context = context;
        this.committedStates = committedStates;
        progress = new Progress(context.log());
        validate = context.get(TargetSettings.VALIDATE_RECORDS);
        initial = destination.checkpoint();
        checkpoint = initial;
        coverage = new Coverage(initial.state());
    }

    /** Returns after the tap's end marker or the end of input, with everything committed. */
    void run(Message first, MessageSource source) {
        for (Message message = first; message != null; message = source.next()) {
            if (message instanceof RecordMessage record) {
                write(record);
            } else if (message instanceof SchemaMessage schema) {
                describe(schema);
            } else if (message instanceof ActivateVersionMessage activation) {
                stream(activation.stream()).sink.activate(activation.version());
            } else if (message instanceof BatchMessage batch) {
                BatchFiles.read(batch, context.get(TargetSettings.MAX_MESSAGE_BYTES), this::write);
            } else if (message instanceof StateMessage state) {
                onState(state, source);
                if (state.end()) {
                    end(false);
                    return;
                }
            }
        }
        if (endPromised) {
            throw stoppedEarly();
        }
        end(context.get(TargetSettings.TRUST_END_OF_INPUT));
    }

    static ProtocolException stoppedEarly() {
        return new ProtocolException(
                "The tap stopped early, so everything after the last stored state was rolled back; see the tap's log, and run again.");
    }

    private void write(RecordMessage record) {
        OpenStream stream = stream(record.stream());
        Optional<String> violation =
                stream.validator == null ? Optional.empty() : stream.validator.violation(record.record());
        if (violation.isPresent()) {
            stream.sink.reject(record, "does not match its schema (" + violation.get() + ")");
        } else {
            stream.sink.write(record);
        }
        stream.counter.increment();
        if (stream.needsCoverage) {
            coverage.appended(record.stream());
        }
    }

    private void describe(SchemaMessage schema) {
        endPromised |= schema.marker().isPresent();
        if (streams.containsKey(schema.stream())) {
            OpenStream stream = stream(schema.stream());
            stream.sink.describe(schema);
            stream.described(Optional.of(schema));
            checkpoint = checkpoint.withStream(stream.header, stream.sink);
        } else {
            open(new StreamHeader(schema.stream(), Optional.of(schema)));
        }
    }

    private OpenStream stream(String name) {
        OpenStream stream = streams.get(name);
        if (stream != null && stream.finished) {
            throw new ProtocolException("Stream '" + name + "' goes on after the tap said that it had finished.");
        }
        return stream == null ? open(new StreamHeader(name, Optional.empty())) : stream;
    }

    private OpenStream open(StreamHeader header) {
        OpenStream stream = new OpenStream(header);
        stream.described(header.schema());
        checkShard(header, stream.sink);
        if (context.impliedStateId()
                && stream.sink.method() == LoadMethod.APPEND
                && isNewHere(header)
                && stream.sink.hasRows()
                && !context.get(TargetSettings.ALLOW_REPEATS)) {
            throw new ConfigException(
                    "Stream '" + header.name() + "' already has rows that were not loaded as '" + context.stateId()
                            + "', so appending might double them;"
                            + " set the target's state_id to the name that loaded them, or to this one if both add to the table.");
        }
        if (stream.sink.hasRows()
                && stream.sink.method() == LoadMethod.APPEND
                && context.refreshed().test(header.bookmark())
                && !context.get(TargetSettings.ALLOW_REPEATS)) {
            throw new ConfigException("A full refresh of '" + header.name()
                    + "' would append its rows a second time; remove them first, or set allow_repeats.");
        }
        if (stream.sink.hasRows()) {
            header.tap().ifPresent(tap -> checkStartingPoint(tap, header, stream.sink.method()));
        }
        if (header.resumed() && stream.sink.method() == LoadMethod.REPLACE) {
            throw new DataException(
                    "Stream '" + header.name() + "' was resumed from a bookmark, so it cannot replace its table;"
                            + " run the tap with the state from --print-state, which leaves that bookmark out.");
        }
        foreign |= header.tap().isEmpty();
        ownedBookmarks.add(header.bookmark());
        checkpoint = checkpoint.withStream(header, stream.sink);
        streams.put(header.name(), stream);
        return stream;
    }

    private boolean isNewHere(StreamHeader header) {
        return initial.methodOf(header.name()).isEmpty() && header.shard().isEmpty() && !header.resumed();
    }

    private void checkShard(StreamHeader header, StreamSink sink) {
        Optional<String> owner = initial.state().path(StreamMarker.SHARD).stringValueOpt();
        if (header.tap().isPresent()
                && !owner.equals(header.shard())
                && !initial.state().path(Bookmarks.KEY).isEmpty()) {
            throw new ConfigException("The state_id '" + context.stateId() + "' belongs to "
                    + owner.map(shard -> "shard " + shard).orElse("a run without shards")
                    + "; give each shard a state_id of its own.");
        }
        if (header.shard().isPresent()
                && !sink.tracksShards()
                && sink.hasRows()
                && initial.methodOf(header.name()).isEmpty()
                && !context.get(TargetSettings.ALLOW_REPEATS)) {
            throw new ConfigException("Stream '" + header.name()
                    + "' already has rows that this shard might repeat; give each shard a destination of its own.");
        }
    }

    private void checkStartingPoint(String tap, StreamHeader header, LoadMethod method) {
        String owner = initial.tapOf(header.name()).orElse(tap);
        if (!owner.equals(tap)) {
            throw StreamHeader.sharedByTwoTaps(header.name(), owner, tap);
        }
        if (method != LoadMethod.APPEND || context.get(TargetSettings.ALLOW_REPEATS)) {
            return;
        }
        if (!header.marker()
                .flatMap(StreamMarker::from)
                .equals(Bookmarks.fingerprint(initial.state(), header.bookmark()))) {
            committedStates.accept(resumable(checkpoint));
            throw new DataException(
                    "The tap did not start stream '" + header.name()
                            + "' from the stored bookmark, so appending would double or skip rows;"
                            + " run it with --state from this target's --print-state (also printed now), remove its rows to start over, or set allow_repeats.");
        }
        if (isNewHere(header)) {
            context.log()
                    .warn("Stream '" + header.name() + "' already has rows, but none under the state_id '"
                            + context.stateId() + "', so this run may repeat them.");
        }
    }

    private void onState(StateMessage state, MessageSource source) {
        // A null marks no position, and must not erase one.
        if (!state.value().isNull()) {
            pendingState = state.value();
            firstState = firstState == null ? pendingState : firstState;
        }
        List<OpenStream> finished = state.finished().stream()
                .map(streams::get)
                .filter(stream -> stream != null && !stream.finished)
                .toList();
        finished.forEach(stream -> stream.finish(true));
        boolean safe = !state.value().isNull() && coverage.covers(state.value()) && !state.end();
        // A finished stream is kept even if the next one fails.
        boolean urgent =
                finished.stream().anyMatch(stream -> stream.counter.count() > 0) || System.nanoTime() - nextCommit > 0;
        if (safe
                && streams.values().stream().noneMatch(stream -> !stream.finished && stream.sink.holdsCommits())
                && (urgent || !source.hasBacklog())) {
            commit(false);
        }
    }

    private void end(boolean proven) {
        streams.values().forEach(stream -> stream.finish(proven));
        commit(true);
        destination.succeed();
        progress.finish("Loaded");
    }

    private void commit(boolean last) {
        JsonNode state = pendingState;
        JsonNode printed = null;
        if (state != null) {
            checkpoint = checkpoint.withState(state, streams.keySet(), key -> owns(key, state));
            printed = resumable(new Checkpoint(state, checkpoint.streams()));
        }
        long started = System.nanoTime();
        destination.commit(checkpoint, last);
        context.log().debug(last ? "Committed, for the last time." : "Committed.");
        streams.forEach((name, stream) -> {
            context.tally()
                    .loaded(
                            name,
                            stream.counter.count() - stream.tallied,
                            stream.finished && stream.header.shard().isEmpty());
            stream.tallied = stream.counter.count();
        });
        context.tally().commit();
        coverage.committed();
        pendingState = null;
        long now = System.nanoTime();
        nextCommit = now
                + Math.max(
                        COMMIT_INTERVAL.toNanos(),
                        Math.min(LONGEST_INTERVAL.toNanos(), WORK_PER_COMMIT * (now - started)));
        if (printed != null) {
            committedStates.accept(printed);
        }
    }

    /** Another project's tap may keep a bookmark under a key that is not the name of a stream it announced. */
    private boolean owns(String key, JsonNode state) {
        if (ownedBookmarks.contains(key)) {
            return true;
        }
        JsonNode bookmark = Bookmarks.of(state, key);
        boolean moved = firstState != null && !bookmark.equals(Bookmarks.of(firstState, key));
        return (foreign || streams.isEmpty()) && !bookmark.isMissingNode() && (moved || !checkpoint.knowsBookmark(key));
    }

    /** A replaced stream must be read whole next time, also by a user who feeds the printed state back. */
    private static JsonNode resumable(Checkpoint checkpoint) {
        return checkpoint
                .without(stream -> checkpoint.needsWholeRead(stream)
                        || checkpoint.methodOf(stream).equals(Optional.of(LoadMethod.REPLACE)))
                .state();
    }
}
