package dev.singer4j.conformance;

import static java.util.stream.Collectors.joining;

import dev.singer4j.csv.CsvTap;
import dev.singer4j.protocol.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs tap-csv in this process on one entity, each time from the state of its last good run. */
final class CsvRuns {
    final ObjectNode entry = Json.object().put("entity", "e");
    JsonNode state = Json.object();

    private final Path folder;
    private final List<String> flags;

    CsvRuns(Path folder, String... flags) {
        this.folder = folder;
        this.flags = List.of(flags);
    }

    Path config() {
        return Executables.write(
                folder.resolve("tap.json"),
                Json.text(Json.object().set("files", Json.array().add(entry))));
    }

    Result run() {
        Path held = Executables.write(folder.resolve("state.json"), Json.text(state));
        Result result = Result.of(
                new CsvTap(),
                "",
                Map.of(),
                Stream.concat(Stream.of("--config", config().toString(), "--state", held.toString()), flags.stream())
                        .toArray(String[]::new));
        if (result.exit() == 0) {
            List<JsonNode> lines = result.lines();
            state = lines.get(lines.size() - 1).get("value");
        }
        return result;
    }

    /** The records' values, with commas between them. */
    List<String> sync() {
        return run().succeeded().lines().stream()
                .filter(message -> message.has("record"))
                .map(message -> message.get("record")
                        .valueStream()
                        .map(JsonNode::asString)
                        .collect(joining(",")))
                .toList();
    }
}
