package dev.singer4j.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import dev.singer4j.ExternalException;
import dev.singer4j.cli.Arguments;
import dev.singer4j.cli.Commands;
import dev.singer4j.cli.Console;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Log;
import dev.singer4j.protocol.Notice;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code singer report}: one page that needs nothing else, not even a script. */
final class HtmlReport {
    private static final int RUNS = 30;
    private static final int NOTES = 8;
    private static final int CHART_HEIGHT = 70;
    private static final int BAR_PITCH = 14;
    private static final Flag OUTPUT =
            new Flag(List.of("--output", "-o"), "FILE", "Where to write it (singer-report.html).");

    static final Commands.Command COMMAND = new Commands.Command(
            "report",
            "[NAME...]",
            "Write the health and history as one HTML page.",
            List.of(Project.FILE, Project.ENVIRONMENT, OUTPUT),
            HtmlReport::write);

    private HtmlReport() {}

    private static int write(Arguments arguments, Console console, Log log) {
        Project project = new Project(arguments, console);
        Path file = Path.of(arguments.value(OUTPUT).orElse("singer-report.html"));
        try (History history = new History();
                Reader template = new InputStreamReader(
                        requireNonNull(HtmlReport.class.getResourceAsStream("report.html")), UTF_8)) {
            List<Health> all = Health.of(project, arguments.operands(), history);
            long unhealthy = all.stream().filter(health -> !health.healthy()).count();
            Files.writeString(
                    file,
                    Mustache.compiler()
                            .emptyStringIsFalse(true)
                            .compile(template)
                            .execute(Map.of(
                                    "headline",
                                    unhealthy == 0
                                            ? "No pipeline needs attention"
                                            : unhealthy + " of " + all.size() + " pipelines "
                                                    + (unhealthy == 1 ? "needs" : "need") + " attention",
                                    "written",
                                    TextTable.text(Instant.now()),
                                    "environment",
                                    project.environment,
                                    "pipelines",
                                    IntStream.range(0, all.size())
                                            .mapToObj(i -> section(i, all.get(i), history))
                                            .toList())));
        } catch (IOException e) {
            throw ExternalException.of("write " + file, e);
        }
        console.print("Wrote " + file + ".");
        return 0;
    }

    private static Map<String, Object> section(int number, Health health, History history) {
        Job job = health.job();
        List<PastRun> runs =
                history
                        .runs(
                                job.environment(),
                                List.of(job.pipeline()),
                                RUNS * job.shard().count())
                        .stream()
                        .filter(run -> run.job().equals(job))
                        .limit(RUNS)
                        .toList();
        return Map.of(
                "number",
                number,
                "name",
                job.label(),
                "verdict",
                health.verdict(),
                "tone",
                health.verdict().equals("failed")
                        ? "bad"
                        : !health.healthy() ? "warn" : health.last().isEmpty() ? "idle" : "good",
                "lastSuccess",
                health.lastSuccess(),
                "charts",
                runs.isEmpty()
                        ? List.of()
                        : List.of(
                                chart("Rows loaded", runs, run -> run.total("loaded"), TextTable::text),
                                chart(
                                        "Duration",
                                        runs,
                                        run -> Math.round(run.seconds() * 1000),
                                        millis -> TextTable.seconds(millis / 1000.0) + " s")),
                "streams",
                health.last().stream()
                        .flatMap(run -> run.streams().valueStream())
                        .map(stream -> Map.of(
                                "cells",
                                stream.propertyStream()
                                        .filter(field -> field.getValue().isValueNode())
                                        .map(field -> TextTable.text(
                                                field.getValue().isNumber()
                                                        ? (Object)
                                                                field.getValue().asLong()
                                                        : field.getValue().asString()))
                                        .toList()))
                        .toList(),
                "lists",
                Stream.of(
                                list(
                                        "Standing notices",
                                        health.notices().stream()
                                                .map(notice -> Map.of("when", "", "text", notice.text()))
                                                .toList()),
                                list(
                                        "Errors",
                                        notes(
                                                runs,
                                                run -> Stream.of(run.error()).filter(error -> !error.isEmpty()))),
                                list(
                                        "Notices",
                                        notes(
                                                runs,
                                                run -> run.notices().stream()
                                                        .filter(notice -> !health.notices()
                                                                .contains(notice))
                                                        .map(Notice::text))),
                                list("Schema drift", notes(runs, run -> PastRun.drift(run.streams()))))
                        .flatMap(Optional::stream)
                        .toList());
    }

    private static Optional<Map<String, Object>> list(String title, List<Map<String, String>> items) {
        return items.isEmpty() ? Optional.empty() : Optional.of(Map.of("title", title, "items", items));
    }

    private static List<Map<String, String>> notes(List<PastRun> runs, Function<PastRun, Stream<String>> texts) {
        return runs.stream()
                .flatMap(run ->
                        texts.apply(run).map(text -> Map.of("when", TextTable.text(run.startedAt()), "text", text)))
                .limit(NOTES)
                .toList();
    }

    /** The newest run is the bar on the right. */
    private static Map<String, Object> chart(
            String title, List<PastRun> newestFirst, ToLongFunction<PastRun> measure, Function<Long, String> label) {
        long most = newestFirst.stream().mapToLong(measure).max().orElse(0);
        return Map.of(
                "title",
                title,
                "most",
                label.apply(most),
                "runs",
                newestFirst.size(),
                "bars",
                IntStream.range(0, newestFirst.size())
                        .mapToObj(age -> {
                            PastRun run = newestFirst.get(age);
                            long height = Math.max(3, measure.applyAsLong(run) * CHART_HEIGHT / Math.max(1, most));
                            return Map.of(
                                    "x",
                                    (RUNS - 1 - age) * BAR_PITCH,
                                    "y",
                                    CHART_HEIGHT - height,
                                    "height",
                                    height,
                                    "status",
                                    run.status(),
                                    "label",
                                    TextTable.text(run.startedAt()) + ", " + run.status() + ": "
                                            + label.apply(measure.applyAsLong(run)));
                        })
                        .toList());
    }
}
