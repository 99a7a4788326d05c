package dev.singer4j.target;

import dev.singer4j.DataException;
import dev.singer4j.ProtocolException;
import dev.singer4j.SingerException;
import dev.singer4j.cli.Progress;
import dev.singer4j.protocol.ActivateVersionMessage;
import dev.singer4j.protocol.BatchFiles;
import dev.singer4j.protocol.BatchMessage;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSource;
import dev.singer4j.protocol.Notice;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.state.Bookmarks;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Loads one run of a tap, and keeps the promise that stored rows and stored state always agree. */
final class Load implements AutoCloseable {
    private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(2);

    private static final Duration LONGEST_INTERVAL = Duration.ofMinutes(1);

    /** A commit of scattered keys rewrites most of a table, so slow ones are spaced out by this many times their length. */
    private static final int WORK_PER_COMMIT = 4;

    private final Destination destination;
    private final TargetContext context;
    private final Consumer<JsonNode> committedStates;
    private final Recovery recovery;
    private final Progress progress;
    private final Coverage coverage;
    private final StartChecks checks;
    private final Checkpoint initial;
    private final Map<String, OpenStream> streams = new LinkedHashMap<>();
    private Checkpoint checkpoint;
    private @Nullable JsonNode firstState;
    private @Nullable JsonNode pendingState;

    /** The last state, if it could not be taken because of a refused stream. */
    private @Nullable JsonNode passedOver;

    private long nextCommit = System.nanoTime() + COMMIT_INTERVAL.toNanos();

    Load(Destination destination, TargetContext context, Consumer<JsonNode> committedStates, Recovery recovery) {
        this.destination = destination;
        this.context = context;
        this.committedStates = committedStates;
        this.recovery = recovery;
        progress = new Progress(context.log());
        initial = destination.checkpoint();
        checkpoint = initial;
        coverage = new Coverage(initial.state());
        checks = new StartChecks(context, initial, () -> committedStates.accept(resumable(checkpoint)));
    }

    /** Returns after the tap's end marker or the end of input, with everything committed but for the refused streams. */
    void run(Message first, MessageSource source) {
        List.copyOf(recovery.unfinished.values()).stream()
                .filter(stream ->
                        !stream.started() && !recovery.isRefused(stream.header().name()))
                .forEach(stream -> StreamRefusal.blaming(stream.header().name(), () -> reopen(stream)));
        for (Message message = first; message != null; message = source.next()) {
            if (message instanceof StateMessage state) {
                onState(state, source);
                if (state.end()) {
                    end(false, source);
                    return;
                }
            } else if (!recovery.skips(message)) {
                take(message);
            }
        }
        if (recovery.endPromised) {
            throw stoppedEarly();
        }
        end(context.get(TargetSettings.TRUST_END_OF_INPUT), source);
    }

    static ProtocolException stoppedEarly() {
        return new ProtocolException(
                "The tap stopped early, so everything after the last stored state was rolled back; see the tap's log, and run again.");
    }

    private void take(Message message) {
        try {
            if (message instanceof RecordMessage record) {
                write(record);
            } else if (message instanceof SchemaMessage schema) {
                describe(schema);
            } else if (message instanceof ActivateVersionMessage activation) {
                stream(activation.stream()).activate(activation.version());
            } else if (message instanceof BatchMessage batch) {
                BatchFiles.read(batch, context.get(TargetSettings.MAX_MESSAGE_BYTES), this::write);
            }
        } catch (SingerException e) {
            throw StreamRefusal.of(((Message.OfStream) message).stream(), e);
        } catch (StreamRefusal e) {
            if (e.needsRollback()) {
                throw e;
            }
            recovery.goOnWithout(e);
        }
    }

    private void write(RecordMessage record) {
        OpenStream stream = stream(record.stream());
        stream.write(record);
        if (stream.needsCoverage()) {
            coverage.appended(record.stream());
        }
    }

    private void describe(SchemaMessage schema) {
        if (streams.containsKey(schema.stream()) || recovery.unfinished.containsKey(schema.stream())) {
            OpenStream stream = stream(schema.stream());
            recovery.endPromised |= schema.marker().isPresent();
            stream.describe(schema);
            checkpoint = checkpoint.withStream(stream.header, stream.sink);
        } else {
            open(new StreamHeader(schema.stream(), Optional.of(schema)), false);
        }
    }

    private OpenStream stream(String name) {
        OpenStream stream = streams.get(name);
        if (stream == null) {
            Recovery.Unfinished earlier = recovery.unfinished.get(name);
            return earlier == null ? open(new StreamHeader(name, Optional.empty()), false) : reopen(earlier);
        }
        if (stream.isFinished()) {
            throw new ProtocolException("Stream '" + name + "' goes on after the tap said that it had finished.");
        }
        return stream;
    }

    private OpenStream reopen(Recovery.Unfinished earlier) {
        OpenStream stream = open(earlier.header(), true);
        if (earlier.started() && stream.sink.method() == LoadMethod.REPLACE) {
            throw new DataException("Stream '" + stream.header.name()
                    + "' cannot go on with its replacement after another was refused.");
        }
        stream.resume(earlier);
        return stream;
    }

    private OpenStream open(StreamHeader header, boolean sameRun) {
        recovery.announced(header);
        OpenStream stream = new OpenStream(header, destination.open(header), context, progress.counter(header.name()));
        if (!sameRun) {
            checks.check(header, stream.sink);
        }
        recovery.ownedBookmarks.add(header.bookmark());
        checkpoint = checkpoint.withStream(header, stream.sink);
        streams.put(header.name(), stream);
        stream.guardAgainstRepeats(initial.repeatsOf(header.name()), positionOf(header, initial.state()), sameRun);
        return stream;
    }

    /** A tap's only stream may have its position under any key. */
    private long positionOf(StreamHeader header, JsonNode state) {
        JsonNode own = Positions.entry(state, header.bookmark());
        return Positions.resumable(
                own.isMissingNode() && streams.size() == 1
                        ? Positions.unclaimed(state, checkpoint::knowsBookmark)
                        : own);
    }

    private void onState(StateMessage state, MessageSource source) {
        state.notices().forEach(context.tally()::notice);
        state.offer().ifPresent(this::reportVanished);
        // A null marks no position, and must not erase one.
        Optional<JsonNode> position = state.value().isNull() ? Optional.empty() : takeState(state.value());
        List<OpenStream> finished = state.finished().stream()
                .map(streams::get)
                .filter(stream -> stream != null && !stream.isFinished())
                .toList();
        finished.forEach(stream -> finish(stream, true, false));
        boolean safe = position.filter(coverage::covers).isPresent() && !state.end() && !recovery.hasOnlyRefusals();
        // A finished stream is kept even if the next one fails.
        boolean urgent = finished.stream().anyMatch(OpenStream::hasLoaded) || System.nanoTime() - nextCommit > 0;
        if (safe && streams.values().stream().noneMatch(OpenStream::holdsCommits) && (urgent || !source.hasBacklog())) {
            commit(false, source);
        }
    }

    /** Returns what may be stored of it. */
    private Optional<JsonNode> takeState(JsonNode state) {
        recovery.sentState = true;
        Optional<JsonNode> taken = recovery.apart(state, checkpoint);
        passedOver = taken.isPresent() ? null : state;
        pendingState = taken.orElse(pendingState);
        firstState = firstState == null ? pendingState : firstState;
        streams.values()
                .forEach(stream -> stream.passedState(
                        () -> taken.isEmpty() || Positions.isProvisional(state) ? 0 : positionOf(stream.header, state),
                        Positions.entry(state, stream.header.bookmark())));
        return taken;
    }

    private void reportVanished(StateMessage.Offer offer) {
        checkpoint.missingFrom(offer).stream()
                .filter(stream -> !streams.containsKey(stream) && destination.holds(stream))
                .forEach(stream -> context.notice(Notice.vanished(stream)));
    }

    private void finish(OpenStream stream, boolean proven, boolean brokeOff) {
        boolean stateless = !recovery.sentState && positionOf(stream.header, initial.state()) == 0;
        StreamRefusal.blaming(
                stream.header.name(), () -> stream.finish(proven, brokeOff || passedOver != null, stateless));
        checkpoint = checkpoint.withStream(stream.header, stream.sink);
    }

    private void end(boolean proven, MessageSource source) {
        JsonNode withheld = passedOver;
        if (withheld != null
                && (recovery.isInseparable(withheld, checkpoint)
                        || streams.values().stream()
                                .anyMatch(stream ->
                                        stream.hasNewHistory() && positionOf(stream.header, withheld) != 0))) {
            throw recovery.failTogether();
        }
        boolean brokeOff = !proven
                && (streams.values().stream().anyMatch(OpenStream::isTrailing)
                        || Positions.isMidway(pendingState == null ? checkpoint.state() : pendingState));
        streams.values().stream()
                .filter(stream -> !stream.isFinished())
                .forEach(stream -> finish(stream, proven, brokeOff));
        if (!recovery.hasOnlyRefusals()) {
            commit(!recovery.hasRefusals(), source);
        }
        if (recovery.hasRefusals()) {
            destination.fail(recovery.reason());
        } else {
            destination.succeed();
            progress.finish("Loaded");
        }
    }

    private void commit(boolean last, MessageSource source) {
        JsonNode state = pendingState;
        Checkpoint printed = null;
        if (state != null) {
            checkpoint = checkpoint.withState(state, streams.keySet(), key -> owns(key, state));
            printed = new Checkpoint(state, checkpoint.streams());
        }
        for (OpenStream stream : streams.values()) {
            checkpoint = checkpoint.withRepeats(stream.header.name(), stream.repeats());
            if (stream.sink.needsReread()) {
                checkpoint = checkpoint.rereading(stream.header.name());
                printed = printed == null ? null : printed.rereading(stream.header.name());
            }
        }
        JsonNode resumable = printed == null ? null : resumable(printed);
        long started = System.nanoTime();
        store(last);
        context.log().debug(last ? "Committed, for the last time." : "Committed.");
        source.mark();
        streams.forEach((name, stream) -> {
            stream.committed();
            recovery.unfinished.compute(
                    name, (key, before) -> stream.isFinished() ? null : stream.asUnfinished(checkpoint.state()));
        });
        context.tally().commit();
        coverage.committed();
        pendingState = null;
        long now = System.nanoTime();
        nextCommit = now
                + Math.max(
                        COMMIT_INTERVAL.toNanos(),
                        Math.min(LONGEST_INTERVAL.toNanos(), WORK_PER_COMMIT * (now - started)));
        if (resumable != null) {
            committedStates.accept(resumable);
        }
    }

    /** Rows that are refused only now are those of the stream that has any waiting, if that is one. */
    private void store(boolean last) {
        try {
            destination.commit(checkpoint, last);
        } catch (DataException e) {
            List<OpenStream> waiting =
                    streams.values().stream().filter(OpenStream::hasUncommitted).toList();
            throw waiting.size() == 1 ? new StreamRefusal(waiting.get(0).header.name(), e) : e;
        }
    }

    @Override
    public void close() {
        streams.values().forEach(OpenStream::close);
    }

    /** Another project's tap may keep a bookmark under a key that is not the name of a stream it announced. */
    private boolean owns(String key, JsonNode state) {
        if (recovery.ownedBookmarks.contains(key)) {
            return true;
        }
        JsonNode bookmark = Bookmarks.of(state, key);
        boolean moved = firstState != null && !bookmark.equals(Bookmarks.of(firstState, key));
        return (recovery.isForeign() || (streams.isEmpty() && !recovery.hasRefusals()))
                && !bookmark.isMissingNode()
                && (moved || !checkpoint.knowsBookmark(key));
    }

    /** A replaced stream must be read whole next time, also by a user who feeds the printed state back. */
    private static JsonNode resumable(Checkpoint checkpoint) {
        return checkpoint
                .without(stream -> checkpoint.needsWholeRead(stream)
                        || checkpoint.methodOf(stream).equals(Optional.of(LoadMethod.REPLACE)))
                .state();
    }
}
