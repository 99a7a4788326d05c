package dev.singer4j.tap;

import static java.util.Objects.requireNonNull;

import dev.singer4j.SingerException;
import dev.singer4j.cli.Progress;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.RecordData;
import dev.singer4j.protocol.RecordMessage;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads one stream's parts, several at once if asked to. A record is sent only together with a mark that covers it, so any
 * STATE is right for every part, and a part that fails leaves nothing uncovered behind.
 */
final class StreamRun {
    /** A part that may be fetched at any time, but whose records are admitted only after those of another. */
    interface Follower {
        Optional<ResumableStream.Part> leader();
    }

    private final StreamPlan plan;
    private final boolean incremental;
    private final ResumableStream.Reading reading;
    private final OutgoingSchema schema;
    private final Output output;
    private final Progress.Counter sent;
    private final IdentityHashMap<ResumableStream.Part, CompletableFuture<Void>> done = new IdentityHashMap<>();

    /** Holds a stream that cannot resume at all, until it has finished. */
    private final Spool whole = new Spool();

    private boolean direct;
    private boolean marked;
    private volatile @Nullable Throwable failure;

    StreamRun(
            StreamPlan plan,
            ResumableStream.Reading reading,
            OutgoingSchema schema,
            Output output,
            Progress.Counter sent) {
        this.plan = plan;
        incremental = plan.incremental();
        this.reading = reading;
        this.schema = schema;
        this.output = output;
        this.sent = sent;
    }

    /** {@code last} says that no STATE has to follow a failure, so that records need not wait for their mark. */
    void run(int concurrency, boolean last, BooleanSupplier unchanged) {
        List<? extends ResumableStream.Part> parts = reading.parts();
        direct = last && (parts.size() == 1 || !incremental);
        try (whole) {
            if (concurrency == 1 || parts.size() <= 1) {
                parts.forEach(part -> read(part, Optional.empty()));
            } else {
                readAtOnce(parts, concurrency);
            }
            output.uncovered(true);
            whole.drain(this::send);
            // A SCHEMA alone would begin a snapshot that never finishes.
            if (incremental || !unchanged.getAsBoolean()) {
                schema.announce();
            }
            marked = true;
        } finally {
            if (marked && incremental) {
                output.save(plan.id(), reading.bookmark());
            }
        }
    }

    private void readAtOnce(List<? extends ResumableStream.Part> parts, int concurrency) {
        parts.forEach(part -> done.put(part, new CompletableFuture<>()));
        ExecutorService threads =
                Executors.newFixedThreadPool(Math.min(concurrency, parts.size()), Threads.named("singer-partition"));
        try {
            parts.forEach(part -> threads.execute(() -> readUnlessFailed(part)));
            parts.forEach(part -> Threads.await(requireNonNull(done.get(part))::get));
        } finally {
            threads.shutdownNow();
        }
        if (failure != null) {
            throw Threads.unchecked(failure);
        }
    }

    private void readUnlessFailed(ResumableStream.Part part) {
        try {
            if (failure == null) {
                read(part, part instanceof Follower follower ? follower.leader().map(done::get) : Optional.empty());
            }
        } catch (RuntimeException | Error e) {
            synchronized (this) {
                failure = failure == null
                                || (failure instanceof CancellationException && !(e instanceof CancellationException))
                        ? e
                        : failure;
            }
        } finally {
            requireNonNull(done.get(part)).complete(null);
        }
    }

    private void read(ResumableStream.Part part, Optional<CompletableFuture<Void>> turn) {
        try (PartRun run = new PartRun(part);
                Spool early = new Spool();
                Stream<?> records = part.records()) {
            Consumer<ObjectNode> next =
                    turn.isPresent() ? record -> early.add(new RecordMessage(plan.name(), record)) : run::take;
            try {
                records.sequential().forEachOrdered(value -> {
                    stopIfFailed();
                    run.taking = true;
                    next.accept(Partition.toObject(plan.stream(), value));
                    run.taking = false;
                });
            } catch (SingerException e) {
                run.salvage();
                throw e;
            }
            turn.ifPresent(leader -> Threads.await(leader::get));
            stopIfFailed();
            early.drain(record -> run.take(record.record()));
            run.release(true);
        }
    }

    private void stopIfFailed() {
        if (failure != null) {
            throw new CancellationException();
        }
    }

    private void send(RecordMessage record) {
        schema.announce();
        output.record(record);
        sent.increment();
    }

    private final class PartRun implements AutoCloseable {
        private final ResumableStream.Part part;
        private final Spool pending = new Spool();
        private boolean taking;
        private long unmarked;
        private long lastMark = System.nanoTime();

        PartRun(ResumableStream.Part part) {
            this.part = part;
        }

        void take(ObjectNode found) {
            ObjectNode record = schema.select(found);
            if (!part.admit(record)) {
                return;
            }
            schema.widenFor(record);
            RecordMessage message = new RecordMessage(
                    plan.name(), RecordData.of(record), OptionalLong.empty(), Optional.empty(), 0, part.repeats());
            if (incremental && !direct) {
                pending.add(message);
            } else {
                pass(message);
            }
            unmarked++;
            if (incremental && part.canMark()) {
                int weight = reading.weight() + part.weight();
                if (output.isDue(unmarked, lastMark, weight) || (pending.isHeavy() && unmarked > weight / 2)) {
                    release(false);
                }
            }
        }

        private void pass(RecordMessage record) {
            synchronized (StreamRun.this) {
                if (direct) {
                    output.uncovered(true);
                    send(record);
                } else {
                    whole.add(record);
                }
            }
        }

        /** Keeps the records that came before the source failed. After a fault in a record, they may be in doubt too. */
        void salvage() {
            if (!taking && unmarked > 0 && part.canMarkAfterFailure()) {
                release(false);
            }
        }

        void release(boolean finished) {
            if (!incremental) {
                return;
            }
            Runnable mark = part.mark(finished);
            synchronized (StreamRun.this) {
                if (output.isUncovered() && !direct) {
                    throw new CancellationException();
                }
                output.uncovered(true);
                pending.drain(StreamRun.this::send);
                mark.run();
                marked = true;
                output.uncovered(false);
                if (!(finished && direct) && output.stateIsDue(reading.weight() + part.weight())) {
                    output.save(plan.id(), reading.bookmark());
                    output.state(List.of());
                }
            }
            unmarked = 0;
            lastMark = System.nanoTime();
        }

        @Override
        public void close() {
            pending.close();
        }
    }
}
