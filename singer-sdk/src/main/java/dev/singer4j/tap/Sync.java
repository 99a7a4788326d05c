package dev.singer4j.tap;

import static dev.singer4j.protocol.StreamMarker.SHARD;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.ExternalException;
import dev.singer4j.cli.Log;
import dev.singer4j.cli.Progress;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.Notice;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.state.Bookmarks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the selected streams in turn. One that fails does not stop the others. */
final class Sync {

    private final String tap;
    private final TapContext context;
    private final Log log;
    private final Progress progress;
    private final Instant runStart;
    private final ObjectNode startState;
    private final Output output;
    private final List<String> finished = new ArrayList<>();
    private final Map<String, ObjectNode> closingBookmarks = new LinkedHashMap<>();

    /** Whether the last STATE has to go out even if a stream fails. */
    private boolean closingMatters;

    private boolean readsLastStream;

    Sync(String tap, TapContext context, ObjectNode startState, Instant runStart, MessageSink sink) {
        this.tap = tap;
        this.context = context;
        this.log = context.log();
        this.progress = new Progress(log);
        this.runStart = runStart;
        this.startState = startState;
        output = new Output(
                sink,
                stateFor(context.shard(), startState),
                context.get(TapSettings.CHECKPOINT_ROWS),
                context::takeNotices);
    }

    /** Another shard's bookmarks would make this one skip rows. */
    private static ObjectNode stateFor(Shard shard, ObjectNode start) {
        String owner = start.path(SHARD).stringValue(Shard.WHOLE.toString());
        if (!owner.equals(shard.toString()) && !start.path(Bookmarks.KEY).isEmpty()) {
            throw new ConfigException(
                    "The state belongs to " + (start.has(SHARD) ? "shard " + owner : "a run without shards") + ", so "
                            + (shard.isWhole() ? "a run without shards" : "shard " + shard)
                            + " cannot resume from it; give each shard a state of its own, and start afresh when their number changes.");
        }
        ObjectNode state = start.deepCopy().without(List.of("currently_syncing", SHARD));
        return shard.isWhole() ? state : state.put(SHARD, shard.toString());
    }

    /** {@code offered} names all the tap's streams, selected or not. */
    void run(List<StreamPlan> plans, List<String> offered) {
        Map<String, RuntimeException> failures = new LinkedHashMap<>(context.unreadable());
        if (!plans.isEmpty() || failures.size() > 1) {
            failures.forEach(this::goOnWithout);
        }
        boolean heldBack = false;
        for (int i = 0; i < plans.size() && !output.isUncovered(); i++) {
            StreamPlan plan = plans.get(i);
            boolean last = i == plans.size() - 1;
            readsLastStream = last;
            try {
                readInItsSpelling(plan, last && !heldBack && !closingMatters);
                heldBack |= !plan.incremental();
            } catch (RuntimeException e) {
                failures.put(plan.name(), e);
                if (!last || failures.size() > 1) {
                    goOnWithout(plan.name(), e);
                }
            }
            // A stream without a cursor cannot resume, so no STATE may follow its records until the run's last one.
            if (!last
                    && !heldBack
                    && !output.isUncovered()
                    && (output.hasUnsaved() || finished.contains(plan.name()))) {
                output.state(finished);
            }
        }
        if (!output.isUncovered() && (failures.isEmpty() || !finished.isEmpty() || output.hasUnsaved())) {
            closingBookmarks.forEach(output::save);
            output.state(finished, failures.isEmpty(), Optional.of(StateMessage.Offer.of(Optional.of(tap), offered)));
        }
        fail(failures);
        progress.finish("Sent");
    }

    private void fail(Map<String, RuntimeException> failures) {
        List<RuntimeException> causes = List.copyOf(failures.values());
        if (causes.size() == 1) {
            throw causes.get(0);
        }
        if (causes.size() > 1) {
            // A retry would also repeat what it cannot mend, such as a refused login.
            RuntimeException cause = causes.stream()
                    .filter(ConfigException.class::isInstance)
                    .findFirst()
                    .orElse(causes.get(causes.size() - 1));
            String message = "The streams " + String.join(", ", failures.keySet()) + " failed, one of them with: "
                    + log.describe(cause);
            if (cause instanceof ConfigException) {
                throw new ConfigException(message, cause);
            }
            throw causes.stream().anyMatch(ExternalException.class::isInstance)
                    ? new ExternalException(message, cause)
                    : new DataException(message, cause);
        }
    }

    private void goOnWithout(String stream, RuntimeException failure) {
        log.warn("Going on without stream '" + stream + "'. " + log.describe(failure));
    }

    private void readInItsSpelling(StreamPlan plan, boolean last) {
        CursorBounds bounds = plan.bounds();
        try {
            read(plan.hasRange() ? plan.with(bounds.sampled(Bookmarks.of(startState, plan.id()))) : plan, last);
        } catch (SpellingCheck.Misspelled e) {
            read(plan.with(bounds.with(Optional.of(e.sample))), last);
        }
    }

    private void read(StreamPlan chosen, boolean last) {
        AtomicLong gaps = new AtomicLong();
        AtomicBoolean unchanged = new AtomicBoolean();
        Consumer<String> onGap = reason -> {
            if (reason.equals(Slice.UNCHANGED)) {
                unchanged.set(true);
            } else if (gaps.getAndIncrement() == 0) {
                context.notice(new Notice(
                        Notice.Kind.INCOMPLETE,
                        chosen.name(),
                        0,
                        "It will not count as complete: " + reason + ".",
                        "No row is deleted for its absence until a run reads all of it."));
            }
        };
        JsonNode bookmark = chosen.incremental() ? Bookmarks.of(startState, chosen.id()) : MissingNode.getInstance();
        ResumableStream.Reading reading = chosen.stream() instanceof ResumableStream resumable
                ? resumable.open(bookmark)
                : new PartitionedReading(chosen, bookmark, context, runStart, onGap);
        StreamDefinition definition = reading.definition();
        boolean resumable = chosen.stream() instanceof ResumableStream;
        if (resumable && !definition.shardsItself && !context.shard().owns(chosen.id(), Json.object())) {
            return;
        }
        StreamPlan plan = resumable ? chosen.reading(definition) : chosen;
        OutgoingSchema schema =
                new OutgoingSchema(plan, Optional.of(marker(plan, definition, reading)), output::send, log);
        Progress.Counter sent = progress.counter(plan.name());
        new StreamRun(plan, reading, schema, output, sent)
                .run(context.get(TapSettings.CONCURRENCY), last, () -> unchanged.get() && gaps.get() == 0);
        if (unchanged.get() && definition.snapshot && sent.count() > 0) {
            onGap.accept("the source sent only the parts that have changed");
        }
        output.uncovered(false);
        if (!plan.isBackfill()) {
            closingBookmarks.put(plan.id(), plan.incremental() ? reading.closingBookmark() : Json.object());
        }
        closingMatters |=
                resumable && plan.incremental() && !reading.closingBookmark().equals(reading.bookmark());
        if (gaps.get() == 0 && !unchanged.get()) {
            finished.add(plan.name());
        }
    }

    private StreamMarker marker(StreamPlan plan, StreamDefinition definition, ResumableStream.Reading reading) {
        ObjectNode hints = context.shard().isWhole()
                ? definition.hints
                : definition.hints.deepCopy().put(SHARD, context.shard().toString());
        StreamMarker marker = new StreamMarker(
                Optional.of(tap),
                definition.snapshot
                        && reading.isWhole()
                        && !plan.isBounded()
                        && context.shard().isWhole(),
                Bookmarks.fingerprint(startState, plan.id()).filter(hash -> reading.resumed()),
                Optional.of(plan.id()).filter(id -> !id.equals(plan.name())),
                hints);
        if (plan.isBackfill()) {
            marker = marker.with(StreamMarker.Trait.BACKFILL);
        }
        return readsLastStream ? marker.with(StreamMarker.Trait.LAST) : marker;
    }
}
