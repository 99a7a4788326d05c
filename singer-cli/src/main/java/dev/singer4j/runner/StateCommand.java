package dev.singer4j.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ConfigException;
import dev.singer4j.cli.Arguments;
import dev.singer4j.cli.Commands;
import dev.singer4j.cli.Console;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Log;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.pipeline.Pipeline;
import dev.singer4j.protocol.Json;
import dev.singer4j.state.StateFile;
import dev.singer4j.target.LockFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code singer state}. */
final class StateCommand {
    private static final Flag STREAM =
            new Flag("--stream", "STREAM", "For clear: forget only this stream's bookmark. Repeatable.");
    private static final Set<String> MELTANO_KEYS = Set.of("singer_state", "completed", "partial");

    static final Commands.Command COMMAND = new Commands.Command(
            "state",
            "get NAME | set NAME JSON|FILE | clear NAME | export [NAME...] | import [NAME] FILE",
            "Read or change where pipelines resume.",
            Stream.concat(Project.PIPELINE_FLAGS.stream(), Stream.of(STREAM)).toList(),
            (arguments, console, log) -> {
                try (History history = new History()) {
                    new StateCommand(arguments, console, log, history).run();
                }
                return 0;
            });

    private final Arguments arguments;
    private final Console console;
    private final Log log;
    private final History history;
    private final Project project;

    private StateCommand(Arguments arguments, Console console, Log log, History history) {
        this.arguments = arguments;
        this.console = console;
        this.log = log;
        this.history = history;
        project = new Project(arguments, console);
    }

    private void run() {
        List<String> words = arguments.operands();
        List<String> rest = words.subList(Math.min(1, words.size()), words.size());
        switch (words.isEmpty() ? "" : words.get(0)) {
            case "get" -> console.print(Json.text(pipeline(project.one(rest)).state()));
            case "clear" ->
                change(
                        project.one(rest),
                        pipeline -> arguments.has(STREAM)
                                ? Pipeline.without(pipeline.state(), arguments.values(STREAM))
                                : Json.object());
            case "export" -> {
                ObjectNode all = Json.object();
                project.named(rest)
                        .forEach(name -> all.putObject(name)
                                .set("singer_state", pipeline(name).state()));
                console.print(all.toPrettyString());
            }
            case "set", "import" -> {
                if (rest.isEmpty()) {
                    throw new Arguments.UsageException("Give the state, or a file that holds it");
                }
                store(rest.subList(0, rest.size() - 1), rest.get(rest.size() - 1));
            }
            default ->
                throw new Arguments.UsageException("The word after state must be get, set, clear, export or import");
        }
    }

    /** An export holds a state under each pipeline's name; any other form is one state. */
    private void store(List<String> names, String source) {
        Path file = Path.of(
                source.equals("-")
                        ? "/dev/stdin"
                        : source.stripLeading().startsWith("{") ? "on the command line" : source);
        ObjectNode state = StateFile.parse(
                source.stripLeading().startsWith("{") ? source.getBytes(UTF_8) : JsonFiles.bytes(file, "state"), file);
        boolean export = !state.isEmpty()
                && state.valueStream().allMatch(entry -> MELTANO_KEYS.stream().anyMatch(entry::has));
        if (!export) {
            change(project.one(names), pipeline -> state);
        } else if (names.size() == 1 && state.size() == 1) {
            change(
                    project.one(names),
                    pipeline -> StateFile.unwrap(state.values().iterator().next()));
        } else {
            List<String> chosen = project.named(names.isEmpty() ? List.copyOf(state.propertyNames()) : names);
            chosen.stream().filter(name -> !state.has(name)).findFirst().ifPresent(name -> {
                throw new ConfigException("The file has no state for '" + name + "'; it has "
                        + String.join(", ", state.propertyNames()) + ".");
            });
            chosen.forEach(name -> change(name, pipeline -> StateFile.unwrap(state.get(name))));
        }
    }

    private Pipeline pipeline(String name) {
        return Connectors.pipeline(
                Job.of(name, project, arguments), project.settings(name, true, log), project, history, log);
    }

    private void change(String name, Function<Pipeline, JsonNode> state) {
        LockFile lock = Job.of(name, project, arguments).lock();
        try (lock) {
            Pipeline pipeline = pipeline(name);
            pipeline.setState(state.apply(pipeline));
            log.info("Stored the state of '" + name + "'.");
        }
    }
}
