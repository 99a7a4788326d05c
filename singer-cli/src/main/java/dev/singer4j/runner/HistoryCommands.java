package dev.singer4j.runner;

import static java.util.stream.Collectors.joining;

import dev.singer4j.cli.Arguments;
import dev.singer4j.cli.Commands;
import dev.singer4j.cli.Console;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Log;
import dev.singer4j.protocol.Json;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;

/** {@code singer runs} and {@code singer status}. */
final class HistoryCommands {
    static final Flag JSON = new Flag("--json", "", "Print JSON.");

    private static final Flag LIMIT = new Flag("--limit", "N", "How many runs (20).");

    private static final Flag DISMISS =
            new Flag("--dismiss", "NAME", "Clear this pipeline's standing notices first. Repeatable.");

    static final Commands.Command RUNS = new Commands.Command(
            "runs",
            "[NAME...]",
            "List the latest runs.",
            List.of(Project.FILE, Project.ENVIRONMENT, LIMIT, JSON),
            HistoryCommands::runs);
    static final Commands.Command STATUS = new Commands.Command(
            "status",
            "[NAME...]",
            "Exit 1 if a pipeline has failed, is stale or has a standing notice.",
            List.of(Project.FILE, Project.ENVIRONMENT, DISMISS, JSON),
            HistoryCommands::status);

    private HistoryCommands() {}

    private static int runs(Arguments arguments, Console console, Log log) {
        try (History history = new History()) {
            List<PastRun> runs = history.runs(
                    new Project(arguments, console).environment,
                    arguments.operands(),
                    arguments.number(LIMIT, 1, Integer.MAX_VALUE, 20));
            TextTable table = new TextTable(
                    "run",
                    "pipeline",
                    "started",
                    "status",
                    "seconds",
                    "read",
                    "loaded",
                    "deleted",
                    "rejected",
                    "error");
            runs.forEach(run -> table.add(
                    run.id(),
                    run.job().label(),
                    run.startedAt(),
                    run.status(),
                    TextTable.seconds(run.seconds()),
                    run.total("read"),
                    run.total("loaded"),
                    run.total("deleted"),
                    run.total("rejected"),
                    run.error()));
            console.print(
                    arguments.has(JSON)
                            ? Json.array()
                                    .addAll(runs.stream().map(PastRun::toJson).toList())
                                    .toPrettyString()
                            : table.toString());
        }
        return 0;
    }

    private static int status(Arguments arguments, Console console, Log log) {
        try (History history = new History()) {
            Project project = new Project(arguments, console);
            for (String name : arguments.values(DISMISS)) {
                int count = Health.of(project, List.of(name), history).stream()
                        .mapToInt(health -> new StandingNotices(history, health.job()).dismiss())
                        .sum();
                log.info("Dismissed " + count + (count == 1 ? " notice" : " notices") + " of '" + name + "'.");
            }
            List<Health> all = Health.of(
                    project,
                    arguments.operands().isEmpty() ? arguments.values(DISMISS) : arguments.operands(),
                    history);
            TextTable table = new TextTable("pipeline", "status", "last success", "error");
            ArrayNode json = Json.array();
            for (Health health : all) {
                table.add(health.job().label(), health.verdict(), health.lastSuccess(), health.error());
                json.addObject()
                        .put("pipeline", health.job().label())
                        .put("status", health.verdict())
                        .put("healthy", health.healthy())
                        .put(
                                "last_success",
                                health.lastGood()
                                        .map(run -> run.startedAt().toString())
                                        .orElse(null))
                        .set("notices", PastRun.describe(health.notices()))
                        .set("last_run", health.last().map(PastRun::toJson).orElse(null));
            }
            console.print(
                    arguments.has(JSON)
                            ? json.toPrettyString()
                            : table
                                    + all.stream()
                                            .flatMap(health -> health.notices().stream()
                                                    .map(notice -> "\n"
                                                            + TextTable.text(
                                                                    health.job().label() + ": " + notice.text())))
                                            .collect(joining()));
            return all.stream().allMatch(Health::healthy) ? 0 : 1;
        }
    }
}
