package dev.singer4j.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Spelling;
import dev.singer4j.internal.Cleanup;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Json;
import dev.singer4j.state.Bookmarks;
import dev.singer4j.target.LoadTally;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One run of a pipeline, with all its tries. It works on a thread of its own, so that nothing can keep it past its limit. */
final class Run {
    /** How long a side that has been told to stop is waited for. Whatever it has not committed is lost in any case. */
    private static final Duration GRACE = Duration.ofSeconds(8);

    private static final int LONGEST_RETRY_WAIT_SECONDS = 60;

    private final Pipeline pipeline;
    private final Log log;
    private final Stop stop = new Stop();
    private final LoadTally tally = new LoadTally();
    private final Meter meter;
    private final ReadCounts readCounts = new ReadCounts();
    private final Set<String> without = new LinkedHashSet<>();
    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private Optional<Catalog> catalog = Optional.empty();
    private boolean discovered;
    private int retried;
    private volatile JsonNode storedState = Json.object();

    Run(Pipeline pipeline) {
        this.pipeline = pipeline;
        this.log = pipeline.log;
        meter = new Meter(log);
        pipeline.hideSecrets();
        tally.onNotice(pipeline.noticeListener);
    }

    RunReport execute(Consumer<RunReport> keeper) {
        Instant start = Instant.now();
        CountDownLatch kept = new CountDownLatch(1);
        Cleanup onSignal = Cleanup.atExit(() -> {
            if (kept.getCount() > 0) {
                stop.request("Stopped by a signal, so everything after the last stored state was rolled back.");
                Threads.await(() -> kept.await(2 * GRACE.toSeconds(), TimeUnit.SECONDS));
            }
        });
        try {
            awaitTries();
            RunReport report = report(start);
            keeper.accept(report);
            return report;
        } finally {
            kept.countDown();
            onSignal.close();
        }
    }

    Optional<Throwable> failure() {
        return failures.stream().findFirst();
    }

    private void awaitTries() {
        CompletableFuture<Void> done = new CompletableFuture<>();
        Thread worker = Threads.start("singer-run", () -> {
            try {
                tryUntilSettled();
            } catch (RuntimeException | Error e) {
                // Dealing with a failure has failed too, as it may when memory is short.
                failures.add(e);
            }
            done.complete(null);
        });
        CompletableFuture<Object> over = CompletableFuture.anyOf(done, stop.whenRequested());
        try {
            over.get(pipeline.timeLimit.map(Duration::toMillis).orElse(Long.MAX_VALUE), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            stop.request("The time limit of " + pipeline.timeLimit.orElseThrow().toSeconds()
                    + " s has passed, so everything after the last stored state was rolled back.");
        } catch (InterruptedException | ExecutionException e) {
            stop.request("Interrupted, so everything after the last stored state was rolled back.");
        }
        Threads.join(worker, GRACE);
        if (!done.isDone()) {
            stop.reason().ifPresent(failures::add);
        }
    }

    private void tryUntilSettled() {
        for (boolean again = true; again; ) {

            try {
                tally.rollBack();
                attempt();
                warnOfUnsentRefreshes();
                again = false;
            } catch (RuntimeException | Error e) {
                log.stackTrace(e);
                again = tally.needsRerun() ? goOnWithoutRefused(e) : awaitRetry(e);
            }
        }
    }

    private void warnOfUnsentRefreshes() {
        pipeline.refreshed.stream()
                .flatMap(List::stream)
                .filter(stream -> meter.streams().values().stream().noneMatch(read -> read.bookmarkKey.equals(stream)))
                .forEach(stream ->
                        log.warn("The stream '" + stream + "' was to be refreshed, but the tap did not send it."));
    }

    /** A refused stream fails the run, but keeps no other from loading. Returns whether to run again. */
    private boolean goOnWithoutRefused(Throwable failure) {
        Set<String> refused = tally.refusals().keySet();
        boolean alone = catalog.filter(all ->
                        all.entries().stream().filter(CatalogEntry::selected).count() <= refused.size()
                                && refused.containsAll(meter.streams().keySet()))
                .isPresent();
        if (alone) {
            failures.add(failure);
            return false;
        }
        // Another project's tap sends it all the same, since its other streams might move past its rows if it were
        // deselected.
        if (pipeline.tap instanceof EmbeddedTap) {
            refused.forEach(stream -> without.add(sourceOf(stream)));
        }
        if (!prepareRerun(failure)) {
            return false;
        }
        failures.add(failure);
        log.warn(log.describe(failure) + " Running again without '" + String.join("', '", refused) + "'.");
        return true;
    }

    /** Only a failure outside may pass by itself. Returns whether to run again. */
    private boolean awaitRetry(Throwable failure) {
        if (!(failure instanceof ExternalException) || retried >= pipeline.retries) {
            failures.add(stop.reason().isPresent() ? stop.reason().get() : failure);
            return false;
        }
        if (!prepareRerun(failure)) {
            return false;
        }
        long wait = Math.min(LONGEST_RETRY_WAIT_SECONDS, 1L << Math.min(retried++, 10));
        log.warn(log.describe(failure) + " Trying again in " + wait + " s.");
        stop.whenRequested()
                .copy()
                .completeOnTimeout(null, wait, TimeUnit.SECONDS)
                .join();
        return true;
    }

    /** Returns false, having noted why the run ends, if there may be no other try. */
    private boolean prepareRerun(Throwable failure) {
        Optional<String> doubled = wouldBeDoubled();
        if (doubled.isPresent()) {
            log.warn("Not trying again, since that might double the rows of '" + doubled.get()
                    + "', which have no key.");
            failures.add(failure);
            return false;
        }
        if (stop.reason().isPresent()) {
            failures.add(stop.reason().get());
            return false;
        }
        leaveOutFinishedStreams();
        if (pipeline.dryRun) {
            // Nothing was stored, so the next try starts where this one did.
            tally.forget(stream -> !without.contains(sourceOf(stream)));
        }
        readCounts.tryEnded(meter.streams(), tally.committed());
        return true;
    }

    /** A stream without keys, of which another project's target may have stored rows that no bookmark covers. */
    private Optional<String> wouldBeDoubled() {
        Map<String, Meter.Read> streams = meter.streams();
        return streams.keySet().stream()
                .filter(name -> {
                    Meter.Read read = requireNonNull(streams.get(name));
                    LoadTally.Counts stored = tally.committed().getOrDefault(name, LoadTally.Counts.NONE);

                    return read.withoutKey > 0 && !stored.finished() && pipeline.target instanceof CommandTarget;
                })
                .findFirst();
    }

    private String sourceOf(String stream) {
        return Optional.ofNullable(meter.streams().get(stream))
                .map(read -> read.bookmarkKey)
                .orElse(stream);
    }

    /** A stream without a cursor that has been stored whole would be appended a second time. */
    private void leaveOutFinishedStreams() {
        tally.committed().forEach((stream, counts) -> {
            if (counts.finished() && !pipeline.dryRun) {
                without.add(sourceOf(stream));
            }
        });
    }

    private Optional<Catalog> catalog() {
        Choices choices = new Choices(pipeline.select, pipeline.metadata);
        boolean wanted = !choices.isEverything() || !pipeline.only.isEmpty() || !pipeline.maps.isEmpty();
        if (!discovered) {
            Optional<Catalog> found = wanted || pipeline.tap.needsCatalog()
                    ? pipeline.tap.outline(choices::needsFields, log, stop)
                    : Optional.empty();
            if (found.isEmpty() && (!choices.isEverything() || !pipeline.only.isEmpty())) {
                throw new ConfigException(
                        "The tap has no discovery, so select, metadata and --stream cannot be applied; use stream_maps.");
            }
            found.ifPresent(all -> pipeline.maps.checkStreams(all.entries().stream()
                    .flatMap(entry -> Stream.of(entry.id(), entry.name()))
                    .toList()));
            catalog = found.map(choices::apply)
                    .map(this::narrowed)
                    .map(all -> all.map(entry ->
                            pipeline.maps.drops(entry.name(), entry.id()) && pipeline.tap instanceof EmbeddedTap
                                    ? entry.withSelected(false)
                                    : entry));
            discovered = true;
        }
        return catalog;
    }

    private Catalog narrowed(Catalog chosen) {
        List<String> selected = chosen.entries().stream()
                .filter(CatalogEntry::selected)
                .map(CatalogEntry::id)
                .toList();
        pipeline.only.stream()
                .filter(stream -> !selected.contains(stream))
                .findFirst()
                .ifPresent(stream -> {
                    throw new ConfigException("The pipeline selects no stream '" + stream + "'; "
                            + Spelling.suggestion(stream, selected).orElse("singer discover lists them."));
                });
        return chosen.map(entry ->
                pipeline.only.isEmpty() || pipeline.only.contains(entry.id()) ? entry : entry.withSelected(false));
    }

    private void attempt() {
        stop.reason().ifPresent(reason -> {
            throw reason;
        });
        storedState = pipeline.target.state(pipeline.stateId(), log);
        JsonNode start = pipeline.refreshed
                .map(streams -> Pipeline.without(storedState, streams))
                .orElse(storedState);
        TapSide.Order reading = new TapSide.Order(
                catalog(), start, pipeline.shard, Set.copyOf(without), pipeline.target.maxMessageBytes());
        RunningTap tap = new RunningTap(
                pipeline.tap, reading, queue -> pipeline.maps.before(meter.before(queue), log::warn), log);
        TargetSide.Order loading = new TargetSide.Order(
                pipeline.stateId(),
                pipeline.dryRun,
                stream -> pipeline.refreshed
                        .filter(streams -> streams.isEmpty() || streams.contains(stream))
                        .isPresent(),
                tally,
                state -> storedState = state,
                tap.failure);
        Stop.Registration cancelling =
                stop.on(() -> tap.queue.cancel(stop.reason().orElseThrow()));
        try (cancelling) {
            pipeline.target.load(loading, tap.queue, log, stop);
        } finally {
            tap.stop(
                    "The target has stopped.",
                    pipeline.tap instanceof CommandTap ? GRACE.dividedBy(2) : Duration.ofMillis(500));
        }
    }

    private RunReport report(Instant start) {
        Map<String, LoadTally.Counts> committed = tally.committed();
        List<RunReport.StreamReport> streams = new ArrayList<>();
        meter.streams().forEach((name, read) -> {
            LoadTally.Counts counts = committed.getOrDefault(name, LoadTally.Counts.NONE);
            String sketch = read.sketch == null ? "" : Base64.getEncoder().encodeToString(read.sketch.getState());
            // The records of a BATCH do not pass the meter.
            streams.add(new RunReport.StreamReport(
                    name,
                    Math.max(readCounts.of(name, read), counts.loaded()),
                    counts.loaded(),
                    counts.deleted(),
                    counts.rejected(),
                    Bookmarks.of(storedState, read.bookmarkKey),
                    counts.changes().stream().map(log::mask).toList(),
                    counts.drift().stream().map(log::mask).toList(),
                    counts.variants(),
                    new RunReport.Keys(sketch, read.withoutKey),
                    counts.finished(),
                    !read.resumed));
        });
        Optional<String> error = Optional.of(
                        failures.stream().map(log::describe).distinct().collect(joining(" ")))
                .filter(text -> !failures.isEmpty());
        return new RunReport(
                pipeline.name,
                start,
                Duration.between(start, Instant.now()),
                error,
                List.copyOf(streams),
                tally.notices());
    }
}
