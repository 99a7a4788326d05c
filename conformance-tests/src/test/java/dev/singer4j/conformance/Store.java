package dev.singer4j.conformance;

import dev.singer4j.protocol.Json;
import dev.singer4j.target.Target;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A fresh destination, the target that loads it, and a way to read it back without that target. */
abstract class Store implements AutoCloseable {
    final Path folder;
    private final Target target;
    private ObjectNode settings = Json.object();

    Store(Path folder, Target target) {
        this.folder = folder;
        this.target = target;
    }

    abstract ObjectNode location();

    /** The stream's stored records as text, in some fixed order, without whatever differs from load to load. */
    abstract List<String> contents(String stream);

    /** Every record of every stream, with all its children, as sorted text without ids and times of loading. */
    abstract List<String> everything();

    /** The destination of the target {@code target-KIND}. The test is skipped if that needs a server that is absent. */
    static Store of(String kind, Path folder) {
        return kind.equals("jsonl") ? new JsonlStore(folder) : SqlStore.of(kind, folder);
    }

    String executable() {
        return target.name();
    }

    /** Sets the other settings of the runs that follow. */
    void configure(String json) {
        settings = (ObjectNode) Messages.json(json);
    }

    Path config() {
        return Executables.write(
                folder.resolve("target.json"), Json.text(location().setAll(settings)));
    }

    /** Runs the target in this process, which is quicker, through the same entry point as its executable. */
    Result run(String input, String... flags) {
        return Result.of(
                target,
                input,
                Map.of(),
                Stream.concat(Stream.of("--config", config().toString()), Stream.of(flags))
                        .toArray(String[]::new));
    }

    Result tryLoad(String... messages) {
        return run(String.join("\n", messages) + "\n");
    }

    Result load(String... messages) {
        return tryLoad(messages).succeeded();
    }

    JsonNode state() {
        return Json.parse(run("", "--print-state").succeeded().out());
    }

    /** Runs a script in which {@code $TARGET} is the real executable with its config. */
    Result shell(String script) {
        return Executables.shell(
                folder, "TARGET='" + executable() + " --config " + config().getFileName() + "'\n" + script);
    }

    /** Starts the real executable. Its log goes to {@code target.log}. */
    ProcessBuilder process() {
        return Executables.command(
                        folder, Executables.BIN.resolve(executable()).toString(), "--config", config().toString())
                .redirectError(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("target.log").toFile()));
    }

    @Override
    public void close() {}
}
