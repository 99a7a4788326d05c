package dev.singer4j.runner;

import dev.singer4j.ConfigException;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.csv.CsvTap;
import dev.singer4j.duckdb.DuckDbTarget;
import dev.singer4j.internal.Home;
import dev.singer4j.jsonl.JsonlTarget;
import dev.singer4j.orders.OrdersTap;
import dev.singer4j.pipeline.Command;
import dev.singer4j.pipeline.Pipeline;
import dev.singer4j.pipeline.TapSide;
import dev.singer4j.pipeline.TargetSide;
import dev.singer4j.postgres.PostgresTarget;
import dev.singer4j.rest.RestTap;
import dev.singer4j.sqlite.SqliteTarget;
import dev.singer4j.tap.Shard;
import dev.singer4j.tap.Tap;
import dev.singer4j.tapsql.SqlTap;
import dev.singer4j.target.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Builds a job's pipeline from its settings, with our connectors in this process. */
final class Connectors {
    private Connectors() {}

    private static Optional<Tap> ownTap(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "tap-orders-sim" -> new OrdersTap();
                    case "tap-csv" -> new CsvTap();
                    case "tap-rest" -> new RestTap();
                    case "tap-sql" -> new SqlTap();
                    default -> null;
                });
    }

    private static Optional<Target> ownTarget(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "target-jsonl" -> new JsonlTarget();
                    case "target-sqlite" -> new SqliteTarget();
                    case "target-duckdb" -> new DuckDbTarget();
                    case "target-postgres" -> new PostgresTarget();
                    default -> null;
                });
    }

    static Pipeline pipeline(Job job, Config settings, Project project, History history, Log log) {
        ObjectNode targetConfig = settings.get(PipelineSettings.TARGET_CONFIG);
        TargetSide target = project.within(
                        job.pipeline(),
                        PipelineSettings.TARGET_CONFIG.key(),
                        () -> own(settings.get(PipelineSettings.TARGET), Connectors::ownTarget)
                                .map(ours -> TargetSide.of(ours, targetConfig)))
                .orElseGet(() -> TargetSide.of(
                        command(job, project, PipelineSettings.TARGET, settings, targetConfig),
                        history.states(job.environment())));
        ObjectNode tapConfig = settings.get(PipelineSettings.TAP_CONFIG);
        TapSide tap = project.within(
                        job.pipeline(),
                        PipelineSettings.TAP_CONFIG.key(),
                        () -> own(settings.get(PipelineSettings.TAP), Connectors::ownTap)
                                .map(ours -> TapSide.of(ours, tapConfig)))
                .orElseGet(() -> TapSide.of(
                        command(job, project, PipelineSettings.TAP, settings, tapConfig),
                        settings.find(PipelineSettings.CAPABILITIES)));
        Pipeline pipeline = new Pipeline(job.pipeline(), tap, target)
                .log(log)
                .shard(job.shard())
                .retries(settings.get(PipelineSettings.RETRIES));
        settings.find(PipelineSettings.SELECT).ifPresent(pipeline::select);
        settings.find(PipelineSettings.METADATA).ifPresent(pipeline::metadata);
        settings.find(PipelineSettings.TIMEOUT).ifPresent(pipeline::timeLimit);
        return project.within(job.pipeline(), "", () -> pipeline.streamMaps(settings));
    }

    private static <T> Optional<T> own(PipelineSettings.Executable executable, Function<String, Optional<T>> byName) {
        return executable.mayBeOurs() ? byName.apply(executable.words().get(0)) : Optional.empty();
    }

    private static Command command(
            Job job, Project project, Setting<PipelineSettings.Executable> side, Config settings, ObjectNode config) {
        List<String> words = new ArrayList<>(settings.get(side).words());
        words.set(0, Home.expand(words.get(0)));
        String program = words.get(0);
        return project.within(job.pipeline(), side.key(), () -> {
            Stream<String> folders = program.contains("/")
                    ? Stream.of("")
                    : Pattern.compile(":").splitAsStream(System.getenv().getOrDefault("PATH", ""));
            if (folders.map(folder -> Path.of(folder).resolve(program))
                    .noneMatch(file -> Files.isExecutable(file) && Files.isRegularFile(file))) {
                throw new ConfigException("The " + side.key() + " '" + program
                        + "' is neither one of ours nor an executable file on the PATH; give its path.");
            }
            return new Command(
                    words,
                    config,
                    Optional.of(
                            new Job(job.pipeline(), job.environment(), Shard.WHOLE).file("." + side.key() + ".json")));
        });
    }
}
