package dev.singer4j.target;

import dev.singer4j.cli.Progress;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.schema.RecordValidator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One stream of a load, on its way to its sink. */
final class OpenStream implements AutoCloseable {
    final StreamHeader header;
    final StreamSink sink;
    private final Progress.Counter counter;
    private final TargetContext context;
    private Optional<SchemaMessage> schema = Optional.empty();
    private @Nullable RecordValidator validator;
    private @Nullable RepeatGuard guard;
    private OptionalLong activated = OptionalLong.empty();
    private boolean appends;
    private boolean usuallyAppends;
    private boolean needsCoverage;
    private boolean started;
    private boolean unversioned;
    private boolean ignoresActivations;
    private boolean trailing;
    private boolean finished;
    private long tallied;

    OpenStream(StreamHeader header, StreamSink sink, TargetContext context, Progress.Counter counter) {
        this.header = header;
        this.sink = sink;
        this.context = context;
        this.counter = counter;
        described(header.schema());
    }

    /** Starts to cancel the rows that the table has, and to remember those that the next run may send again. */
    void guardAgainstRepeats(JsonNode remembered, long position, boolean sameRun) {
        if (usuallyAppends && !context.get(TargetSettings.ALLOW_REPEATS)) {
            // A refresh starts from nothing, and the run after it appends again.
            guard = new RepeatGuard(
                    header, appends && sink.hasRows() ? remembered : Json.object(), appends ? position : 0, sameRun);
        }
    }

    /** Goes on where an earlier load of this run was rolled back to. */
    void resume(Recovery.Unfinished earlier) {
        started = earlier.started();
        unversioned = earlier.unversioned();
        ignoresActivations = unversioned;
        earlier.activated().ifPresent(this::activate);
    }

    Recovery.Unfinished asUnfinished(JsonNode state) {
        return new Recovery.Unfinished(
                new StreamHeader(
                        header.name(), schema.map(last -> started ? ShardTurns.resumedFrom(last, state) : last)),
                activated,
                started,
                unversioned);
    }

    void describe(SchemaMessage next) {
        sink.describe(next);
        described(Optional.of(next));
    }

    private void described(Optional<SchemaMessage> next) {
        schema = next;
        validator = next.filter(message -> context.get(TargetSettings.VALIDATE_RECORDS))
                .map(message -> new RecordValidator(message.schema()))
                .orElse(null);
        appends = sink.method() == LoadMethod.APPEND;
        usuallyAppends = sink.usualMethod() == LoadMethod.APPEND;
        needsCoverage = header.tap().isEmpty() && (appends || sink.method() == LoadMethod.SCD2);
    }

    /** Whether its rows may be committed only with a STATE that has moved past them. */
    boolean needsCoverage() {
        return needsCoverage;
    }

    void write(RecordMessage record) {
        started = true;
        trailing = true;
        unversioned |= record.version().isEmpty() && activated.isEmpty();
        boolean repeat = (appends && record.repeat()) || (usuallyAppends && guard != null && guard.isRepeat(record));
        if (!repeat) {
            store(record);
        }
    }

    private void store(RecordMessage record) {
        Optional<String> violation = validator == null ? Optional.empty() : validator.violation(record.record());
        if (violation.isPresent()) {
            sink.reject(record, "does not match its schema (" + violation.get() + ")");
        } else {
            sink.write(record);
        }
        counter.increment();
    }

    void activate(long version) {
        if (ignoresActivations) {
            return;
        }
        if (guard != null) {
            guard.activate(version, sink.honoursActivations() ? this::store : record -> {});
        }
        activated = OptionalLong.of(version);
        sink.activate(version);
    }

    /** Notes a STATE. Its position for this stream is asked for only if that matters. */
    void passedState(LongSupplier position, JsonNode bookmark) {
        trailing = false;
        if (guard != null && header.tap().isEmpty()) {
            guard.reached(position.getAsLong(), bookmark);
        }
    }

    /** Whether records have come since the last STATE. */
    boolean isTrailing() {
        return trailing;
    }

    /** Whether its new rows would be false history if they came again. */
    boolean hasNewHistory() {
        return needsCoverage && !appends && hasUncommitted();
    }

    boolean holdsCommits() {
        return !finished && (sink.holdsCommits() || (guard != null && guard.holdsCommits()));
    }

    /** As {@link RepeatGuard#finish}. */
    void finish(boolean proven, boolean brokeOff, boolean stateless) {
        finished = true;
        if (trailing) {
            sink.cutShort();
        }
        sink.finish(proven);
        if (guard != null) {
            guard.finish(proven, brokeOff, stateless);
        }
        if (sink.needsReread()) {
            context.notice(new Notice(
                    Notice.Kind.INCOMPLETE,
                    header.name(),
                    0,
                    "Its earlier rows lack the values of a new or changed column.",
                    "The next run reads them again."));
        }
    }

    boolean isFinished() {
        return finished;
    }

    boolean hasLoaded() {
        return counter.count() > 0;
    }

    boolean hasUncommitted() {
        return counter.count() > tallied;
    }

    /** What the next run needs in order to know repeated rows. */
    ObjectNode repeats() {
        return guard == null || !usuallyAppends ? Json.object() : guard.toJson();
    }

    void committed() {
        context.tally()
                .loaded(
                        header.name(),
                        counter.count() - tallied,
                        finished && header.shard().isEmpty());
        tallied = counter.count();
    }

    @Override
    public void close() {
        if (guard != null) {
            guard.close();
        }
    }
}
