package dev.singer4j.http;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * An answer.
 *
 * @param url where it came from, after any redirect
 * @param headers with names in lower case
 * @param body missing if it was empty, and a text if it was an error that is not JSON
 */
public record Response(String url, int status, Map<String, List<String>> headers, JsonNode body) {

    /** The first value of a header, whose name may be in any letter case. */
    public Optional<String> header(String name) {
        return headers.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()).stream()
                .findFirst();
    }

    /** The value at a path such as {@code paging.next}; the whole body for an empty path. */
    public JsonNode at(String path) {
        return new JsonPath(path).in(body);
    }

    /** The text or number at a path, unless it is absent, empty or false. */
    public Optional<JsonNode> token(String path) {
        return Optional.of(at(path))
                .filter(value -> value.isNumber() || !value.stringValue("").isEmpty());
    }
}
