package dev.singer4j.state;

import dev.singer4j.ConfigException;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.protocol.Json;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the state files that a migrating user holds.
 *
 * @hidden
 */
public final class StateFile {
    private StateFile() {}

    /**
     * Accepts a bare state, a target's appended output (the last line counts), a STATE message, the output of {@code
     * meltano state get}, and Meltano's {@code state.json}. An empty file is an error, because a shell hides the failure
     * of the command in {@code <(...)}.
     */
    public static ObjectNode read(Path file) {
        return parse(JsonFiles.bytes(file, "state"), file);
    }

    /** As {@link #read}, where {@code file} only names the bytes. */
    public static ObjectNode parse(byte[] bytes, Path file) {
        JsonNode last = null;
        try (JsonParser parser = Json.parser(new ByteArrayInputStream(bytes))) {
            while (parser.nextToken() != null) {
                last = Json.read(parser);
            }
        } catch (JacksonException e) {
            last = null;
        }
        if ((last == null ? JsonFiles.parse(bytes, file, "state") : last) instanceof ObjectNode object) {
            ObjectNode state = unwrap(object);
            if (Json.isAbsent(state.path(Bookmarks.KEY))
                    || state.get(Bookmarks.KEY).isObject()) {
                return state;
            }
        }
        throw new ConfigException(
                "The state file " + file + " must hold a JSON object, with an object under \"bookmarks\".");
    }

    /** The bare state in any of those forms. */
    public static ObjectNode unwrap(JsonNode json) {
        if (json.path("completed").isObject() || json.path("partial").isObject()) {
            return Json.overlay(unwrap(json.path("completed")), unwrap(json.path("partial")));
        }
        if (json.path("type").stringValue("").equalsIgnoreCase("STATE") && json.has("value")) {
            return unwrap(json.get("value"));
        }
        return json.has("singer_state")
                ? unwrap(json.get("singer_state"))
                : json instanceof ObjectNode state ? state : Json.object();
    }
}
