package dev.singer4j.simulation.run;

import dev.singer4j.simulation.model.JsonText;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Source;
import dev.singer4j.simulation.model.Stream;
import dev.singer4j.simulation.oracle.Destination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The user's files and commands: what a scheduler runs, in the history's folder. */
public final class Pipeline {
    private static final String NAME = "month";

    /** Runs this short gain nothing from compiling, which would take a third of their CPU time. */
    private static final String SHORT_RUN_FLAGS = "-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=5";

    /**
     * A link that pauses after each STATE, at first until the target has committed. A target that has input waiting would skip
     * most of them, and no kill would come in the middle of a stream.
     */
    private static final String SLOW_LINK = """
            { tries=60; while IFS= read -r line; do printf '%s\\n' "$line"
              case $line in '{"type":"STATE"'*) sleep 0.03
                until [ -s printed-states ] || ((tries-- < 0)); do sleep 0.05; done
              esac
            done; } |""";

    private final Mode mode;
    private final Path executables;
    private final Path folder;
    private final Source source;
    private final String target;
    private final int checkpointRows;

    public Pipeline(Mode mode, Path executables, Month month, Source source, Destination destination)
            throws IOException {
        this.mode = mode;
        this.executables = executables;
        this.source = source;
        folder = month.folder();
        target = destination.target();
        checkpointRows = month.dice().oneOf(5, 10, 25);

        Map<String, Object> settings = new TreeMap<>(destination.location());
        settings.put("hard_delete", month.dice().oneIn(3));
        settings.put(
                "streams",
                source.streams().stream()
                        .filter(stream -> !stream.hasDefaultMethod())
                        .collect(Collectors.toMap(
                                Stream::name,
                                stream -> Map.of("load_method", stream.method().word()))));
        Files.writeString(folder.resolve("target.json"), JsonText.of(settings));
        Files.writeString(
                folder.resolve("singer.yml"),
                "pipelines: {%s: {tap: %s, tap_config: tap.json, target: %s, target_config: target.json, retries: %d}}\n"
                        .formatted(
                                NAME,
                                mode == Mode.RUNNER ? source.tap() : "[" + source.tap() + "], capabilities: [state]",
                                target,
                                // Without a catalog, a retry reads every stream again, and so is a later run to a file
                                // that waits.
                                month.dice().oneIn(4) && mode == Mode.RUNNER ? 1 : 0));
    }

    public boolean hasStatus() {
        return mode != Mode.PIPE;
    }

    /** Writes today's settings. A pipe that runs slowly gives a kill time to land between two commits. */
    public Run prepare(boolean slowly) throws IOException {
        Map<String, Object> settings = new TreeMap<>(source.config());
        settings.put("checkpoint_rows", checkpointRows);
        Files.writeString(folder.resolve("tap.json"), JsonText.of(settings));
        Files.deleteIfExists(folder.resolve("printed-states"));
        String load = target + " --config target.json";
        return new Run(shell(
                mode == Mode.PIPE
                        ? "%s --config tap.json --state <(%s --print-state) | %s %s >printed-states"
                                .formatted(source.tap(), load, slowly ? SLOW_LINK : "", load)
                        : "exec singer run"));
    }

    public Outcome status() throws IOException, InterruptedException {
        return new Run(shell("exec singer status")).complete(new Signals());
    }

    public Outcome dismissNotices() throws IOException, InterruptedException {
        return new Run(shell("exec singer status --dismiss " + NAME)).complete(new Signals());
    }

    /** With as little environment as cron gives, in a zone that nothing else has. */
    private ProcessBuilder shell(String script) throws IOException {
        ProcessBuilder shell = new ProcessBuilder("bash", "-o", "pipefail", "-c", script)
                .directory(folder.toFile())
                .redirectErrorStream(true);
        shell.environment().clear();
        shell.environment()
                .putAll(Map.of(
                        "PATH",
                        executables + ":/usr/bin:/bin",
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "TMPDIR",
                        Files.createDirectories(folder.resolve("tmp")).toString(),
                        "TZ",
                        "America/St_Johns",
                        // The load logs its commits only at this level, which the tap is spared.
                        "SINGER_LOGLEVEL",
                        "debug",
                        target.toUpperCase(Locale.ROOT).replace('-', '_') + "_LOGLEVEL",
                        "debug",
                        "SINGER_JAVA_OPTS",
                        SHORT_RUN_FLAGS));
        return shell;
    }
}
