package dev.singer4j.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.cli.Console;
import dev.singer4j.protocol.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs the tap on files in a scratch folder. JSON is written with single quotes. */
abstract class CsvTest {
    @TempDir
    Path folder;

    /** The settings outside the one entry of 'files'. */
    final ObjectNode tapSettings = Json.object().put("checkpoint_rows", 25);

    String log = "";
    List<JsonNode> messages = List.of();
    JsonNode state = Json.object();

    Path write(String name, String text) {
        return write(name, text.getBytes(UTF_8));
    }

    Path write(String name, byte[] bytes) {
        try {
            Path file = folder.resolve("data").resolve(name);
            Files.createDirectories(file.getParent());
            return Files.write(file, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int run(String settings, String... flags) {
        ObjectNode entry = Json.object().put("entity", "e").put("path", "");
        entry.setAll((ObjectNode) Json.parse(("{" + settings + "}").replace('\'', '"')));
        entry.put("path", folder.resolve("data") + "/" + entry.get("path").asString());
        Path config = write(
                "../config.json",
                Json.bytes(tapSettings.set("files", Json.array().add(entry))));
        Path held = write("../state.json", Json.bytes(state));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console =
                new Console(InputStream.nullInputStream(), out, new PrintStream(err, true, UTF_8), Map.of(), false);
        int exit = new CsvTap()
                .run(
                        console,
                        Stream.concat(
                                        Stream.of("--config", config.toString(), "--state", held.toString()),
                                        Stream.of(flags))
                                .toArray(String[]::new));
        log = err.toString(UTF_8);
        messages = List.of(flags).contains("--discover")
                ? List.of(Json.parse(out.toByteArray()))
                : out.toString(UTF_8).lines().map(Json::parse).toList();
        return exit;
    }

    List<JsonNode> all(String key) {
        return messages.stream()
                .filter(message -> message.has(key))
                .map(message -> message.get(key))
                .toList();
    }

    /** Resumes from the last good run, and returns the records. */
    List<String> sync(String settings, String... flags) {
        assertThat(run(settings, flags)).as(log).isZero();
        state = messages.get(messages.size() - 1).get("value");
        return all("record").stream()
                .map(record -> Json.text(record).replace('"', '\''))
                .toList();
    }

    /** The records of one file, on a first run. */
    List<String> read(String text, String settings) {
        write("a.csv", text);
        state = Json.object();
        return sync(settings);
    }

    /** The kinds of the last run's notices, each with its count of rows. */
    List<String> notices() {
        return messages.stream()
                .flatMap(message -> message.at("/x-singer4j/notices").valueStream())
                .map(notice -> notice.get("kind").asString() + " " + notice.get("rows"))
                .toList();
    }

    Path file(String name) {
        return folder.resolve("data").resolve(name);
    }

    void append(String name, String text) throws IOException {
        Files.writeString(file(name), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }

    void assertFails(String settings, String... words) {
        assertThat(run(settings)).as(log).isEqualTo(1);
        assertThat(log.lines().filter(line -> line.startsWith("ERROR")))
                .singleElement()
                .asString()
                .contains(words)
                .doesNotContain("unexpectedly");
    }
}
