package dev.singer4j.conformance;

import dev.singer4j.jsonl.JsonlTarget;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

final class JsonlStore extends Store {
    JsonlStore(Path folder) {
        super(folder, new JsonlTarget());
    }

    Path out() {
        return folder.resolve("out");
    }

    @Override
    ObjectNode location() {
        return Json.object().put("destination_path", out().toString()).put("do_timestamp_file", false);
    }

    @Override
    List<String> everything() {
        return Stream.of(out().toFile().list((folder, name) -> !name.equals(".singer")))
                .map(name -> name.replaceFirst("\\.jsonl$", ""))
                .flatMap(stream -> contents(stream).stream().map(line -> stream + line))
                .sorted()
                .toList();
    }

    @Override
    List<String> contents(String stream) {
        Path file = out().resolve(stream + ".jsonl");
        try {
            return Files.exists(file) ? Files.readAllLines(file) : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
