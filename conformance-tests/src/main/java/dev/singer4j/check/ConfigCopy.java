package dev.singer4j.check;

import dev.singer4j.ExternalException;
import dev.singer4j.SingerException;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.internal.Cleanup;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ObjectNode;

/** A private copy of a connector's config, since the original may be a pipe or need another base URL. */
final class ConfigCopy implements AutoCloseable {
    private final Optional<Path> original;
    private final ObjectNode given;
    private final Subject subject;
    private final Cleanup writeBack;
    private ObjectNode written;
    /** The copy as it was when it was last whole. */
    private ObjectNode latest;

    ConfigCopy(Launch launch, Subject subject) {
        this.original = launch.config();
        this.subject = subject;
        given = original.map(file -> JsonFiles.readObject(file, "config")).orElseGet(Json::object);
        written = given;
        latest = given;
        subject.scratch.write("config.json", Json.text(written));
        subject.learnSecrets(given, launch.secretKeys());
        subject.watch(this::reread);
        writeBack = Cleanup.atExit(this::writeBack);
    }

    /** The text of a setting, whose key may be dotted. */
    String text(String key) {
        return given.at(pointer(key)).stringValue("");
    }

    private JsonPointer pointer(String key) {
        return JsonPointer.compile("/" + (given.has(key) ? key : key.replace('.', '/')));
    }

    synchronized void set(String key, String value) {
        written = written.deepCopy();
        written.withObject(pointer(key).head()).put(pointer(key).last().getMatchingProperty(), value);
        latest = written;
        subject.scratch.write("config.json", Json.text(written));
    }

    List<String> arguments() {
        return original.isPresent()
                ? List.of("--config", subject.scratch.resolve("config.json").toString())
                : List.of();
    }

    /** A copy that the connector left half-written is put back, so that the next run can start. */
    private synchronized ObjectNode reread() {
        try {
            latest = JsonFiles.readObject(subject.scratch.resolve("config.json"), "config");
        } catch (SingerException e) {
            subject.scratch.write("config.json", Json.text(latest));
        }
        return latest;
    }

    @Override
    public void close() {
        writeBack.close();
    }

    /** A tap may write a rotated token to its config, which must reach the original. */
    private synchronized void writeBack() {
        ObjectNode updated = given.deepCopy();
        reread().forEachEntry((key, value) -> {
            if (!value.equals(written.get(key))) {
                updated.set(key, value);
            }
        });
        if (!updated.equals(given) && original.filter(Files::isRegularFile).isPresent()) {
            try {
                Files.writeString(original.get(), updated.toPrettyString());
            } catch (IOException e) {
                throw ExternalException.of("save the connector's changes to " + original.get(), e);
            }
        }
    }
}
