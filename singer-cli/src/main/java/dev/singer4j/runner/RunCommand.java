package dev.singer4j.runner;

import dev.singer4j.ConfigException;
import dev.singer4j.SingerException;
import dev.singer4j.cli.Arguments;
import dev.singer4j.cli.Commands;
import dev.singer4j.cli.Console;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Log;
import dev.singer4j.internal.Cleanup;
import dev.singer4j.internal.SqliteLibrary;
import dev.singer4j.internal.Threads;
import dev.singer4j.pipeline.Pipeline;
import dev.singer4j.pipeline.RunReport;
import dev.singer4j.target.LockFile;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;

/** {@code singer run}. One pipeline's failure does not keep the next from running. */
final class RunCommand {
    private static final Flag FULL_REFRESH =
            new Flag("--full-refresh", "", "Read every stream from its start. Appended tables are replaced.");
    private static final Flag REFRESH =
            new Flag("--refresh", "STREAMS", "The same for these streams, while the others resume. Repeatable.");
    private static final Flag STREAM = new Flag("--stream", "STREAMS", "Run only these streams. Repeatable.");
    private static final Flag DRY_RUN =
            new Flag("--dry-run", "", "Read the source and show the schema changes, but store nothing.");
    private static final Flag SELECT =
            new Flag("--select", "PATTERN", "In place of the pipeline's select. Repeatable.");
    private static final Flag RETRIES = new Flag("--retries", "N", "In place of the pipeline's retries.");
    private static final Flag TIMEOUT =
            new Flag("--timeout", "TIME", "In place of the pipeline's timeout, such as 90s or 2h.");

    static final Commands.Command COMMAND = new Commands.Command(
            "run",
            "[NAME...]",
            "Run some pipelines, or all.",
            Stream.concat(
                            Project.PIPELINE_FLAGS.stream(),
                            Stream.of(FULL_REFRESH, REFRESH, STREAM, DRY_RUN, SELECT, RETRIES, TIMEOUT))
                    .toList(),
            (arguments, console, log) -> {
                SqliteLibrary.loadInBackground();
                try (History history = new History()) {
                    return new RunCommand(arguments, console, log, history).runAll();
                }
            });

    private final Arguments arguments;
    private final Console console;
    private final Log log;
    private final History history;
    private final Project project;

    private RunCommand(Arguments arguments, Console console, Log log, History history) {
        this.arguments = arguments;
        this.console = console;
        this.log = log;
        this.history = history;
        project = new Project(arguments, console);
    }

    private int runAll() {
        if (arguments.has(Project.TAP) != arguments.has(Project.TARGET)) {
            throw new Arguments.UsageException("Give both --tap and --target, or neither");
        }
        arguments.number(RETRIES, 0, 100, 0);
        timeLimit();
        boolean allSucceeded = true;
        for (String name : project.named(arguments.operands())) {
            try {
                allSucceeded &= !Cleanup.isExiting() && run(Job.of(name, project, arguments));
            } catch (SingerException e) {
                log.error(log.describe(e));
                allSucceeded = false;
            }
        }
        return allSucceeded ? 0 : 1;
    }

    private Optional<Duration> timeLimit() {
        try {
            return arguments.value(TIMEOUT).map(PipelineSettings::span);
        } catch (IllegalArgumentException e) {
            throw new Arguments.UsageException("--timeout " + e.getMessage());
        }
    }

    private boolean run(Job job) {
        if (arguments.has(DRY_RUN)) {
            return build(job)
                    .dryRun()
                    .run(report -> show(job, report, PastRun.describe(report, log)))
                    .succeeded();
        }
        LockFile lock = job.lock();
        try (lock) {
            Instant start = Instant.now();
            // Opening the history takes about as long as a small source does.
            CompletableFuture<Long> id = CompletableFuture.supplyAsync(
                    () -> history.start(job), task -> Threads.start("singer-history", task));
            Pipeline pipeline;
            try {
                pipeline = build(job).onNotice(new StandingNotices(history, job)::raised);
            } catch (SingerException e) {
                conclude(
                        Threads.await(id::get),
                        job,
                        new RunReport(
                                job.pipeline(),
                                start,
                                Duration.ZERO,
                                Optional.of(log.describe(e)),
                                List.of(),
                                List.of()));
                return false;
            }
            return pipeline.run(report -> conclude(Threads.await(id::get), job, report))
                    .succeeded();
        }
    }

    private Pipeline build(Job job) {
        Pipeline pipeline =
                Connectors.pipeline(job, project.settings(job.pipeline(), true, log), project, history, log);
        timeLimit().ifPresent(pipeline::timeLimit);
        if (arguments.has(RETRIES)) {
            pipeline.retries(arguments.number(RETRIES, 0, 100, 0));
        }
        if (arguments.has(SELECT)) {
            pipeline.select(arguments.values(SELECT));
        }
        pipeline.only(streams(STREAM));
        return arguments.has(FULL_REFRESH) || arguments.has(REFRESH)
                ? pipeline.fullRefresh(streams(REFRESH))
                : pipeline;
    }

    private List<String> streams(Flag flag) {
        List<String> streams = arguments.values(flag).stream()
                .flatMap(Pattern.compile(",")::splitAsStream)
                .toList();
        if (arguments.has(flag) && streams.stream().allMatch(String::isBlank)) {
            throw new Arguments.UsageException(flag.names().get(0) + " needs a stream's name");
        }
        return streams;
    }

    private void conclude(long id, Job job, RunReport given) {
        RunReport report = new RunReport(
                given.pipeline(),
                given.startedAt(),
                given.duration(),
                given.error().map(error -> project.locateError(job.pipeline(), error)),
                given.streams(),
                given.notices());
        ArrayNode streams = PastRun.describe(report, log);
        history.finish(id, job, report, streams);
        try {
            project.find(job.pipeline(), PipelineSettings.WEBHOOK)
                    .ifPresent(url -> Webhook.notify(
                            url, job, report, streams, new StandingNotices(history, job)::isDismissed, log));
        } catch (ConfigException e) {
            log.debug("The webhook cannot be used, as the run's error says.");
        }
        show(job, report, streams);
    }

    private void show(Job job, RunReport report, ArrayNode streams) {
        boolean dryRun = arguments.has(DRY_RUN);
        log.endProgress();
        console.print(job.label() + ": " + (dryRun ? "dry run " : "") + (report.succeeded() ? "succeeded" : "failed")
                + " in " + TextTable.seconds(report.duration().toMillis() / 1000.0) + " s");
        if (!streams.isEmpty()) {
            TextTable table = new TextTable("stream", "read", "loaded", "deleted", "rejected", "bookmark");
            streams.forEach(stream -> table.add(
                    stream.get("stream").asString(),
                    stream.get("read").asLong(),
                    stream.get("loaded").asLong(),
                    stream.get("deleted").asLong(),
                    stream.get("rejected").asLong(),
                    stream.get("bookmark").asString()));
            console.print(table.toString().indent(2).stripTrailing());
        }
        List<String> changes = (dryRun
                        ? report.streams().stream()
                                .flatMap(stream -> stream.changes().stream())
                                .filter(change -> report.notices().stream()
                                        .noneMatch(notice -> notice.detail().equals(change)))
                        : PastRun.drift(streams))
                .toList();
        changes.forEach(change -> console.print("  " + TextTable.text(change)));
        report.notices().forEach(notice -> console.print("  " + TextTable.text(notice.text())));
        if (dryRun) {
            console.print("  "
                    + (report.streams().stream()
                                            .allMatch(stream -> stream.changes().isEmpty())
                                    && report.succeeded()
                            ? "No table would change. "
                            : "")
                    + "Nothing was stored.");
        }
        report.error().ifPresent(log::error);
    }
}
