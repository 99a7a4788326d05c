package dev.singer4j.config;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.internal.BoundedInput;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the JSON files that users name. Each is read once, from start to end, so it may be a pipe. */
public final class JsonFiles {
    private static final int MAX_BYTES = 256 << 20;

    private JsonFiles() {}

    /** Reads one JSON value, or YAML from a file that is named so. {@code role} says what the file is for, as in "config". */
    public static JsonNode read(Path file, String role) {
        byte[] bytes = bytes(file, role);
        return file.toString().matches("(?is).*\\.ya?ml")
                ? new Yaml(bytes, "The " + role + " file " + file).root()
                : parse(bytes, file, role);
    }

    /** As {@link #read}, for a file that must hold an object. */
    public static ObjectNode readObject(Path file, String role) {
        if (read(file, role) instanceof ObjectNode object) {
            return object;
        }
        throw new ConfigException("The " + role + " file " + file + " must hold a JSON object.");
    }

    /**
     * Reads the file that a user named. JSON in place of a name is refused without being shown, since it may hold a secret.
     *
     * @hidden
     */
    public static ObjectNode readSettings(String name, String role) {
        if (name.stripLeading().startsWith("{")) {
            throw new ConfigException("The " + role + " must be the name of a JSON or YAML file, not the JSON itself.");
        }
        return readObject(Path.of(name), role);
    }

    /**
     * A whole file, unless it is too large.
     *
     * @hidden
     */
    public static byte[] bytes(Path file, String role) {
        try (InputStream in = Files.newInputStream(file)) {
            return BoundedInput.read(in, MAX_BYTES)
                    .orElseThrow(
                            () -> new ConfigException("The " + role + " file " + file + " is larger than 256 MiB."));
        } catch (IOException e) {
            throw ExternalException.of("read the " + role + " file " + file, e);
        }
    }

    /**
     * Parses a file's bytes. An error never quotes them.
     *
     * @hidden
     */
    public static JsonNode parse(byte[] bytes, Path file, String role) {
        if (bytes.length == 0) {
            throw new ConfigException(
                    "The " + role + " file " + file + " is empty; check the command that should have written it.");
        }
        try {
            return Json.parseDocument(bytes);
        } catch (JacksonException e) {
            String place = e.getLocation() == null
                    ? ""
                    : " at line " + e.getLocation().getLineNr() + ", column "
                            + e.getLocation().getColumnNr();
            // The cause is left out because its message quotes the file, which may hold a secret.
            throw new ConfigException("The " + role + " file " + file + " " + Json.describe(e) + place + ".");
        }
    }
}
