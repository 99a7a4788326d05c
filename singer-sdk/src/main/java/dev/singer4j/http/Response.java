package dev.singer4j.http;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A successful answer.
 *
 * @param url where it came from, after any redirect
 * @param headers with names in lower case
 * @param body missing if it was empty
 */
public record Response(String url, Map<String, List<String>> headers, JsonNode body) {

    public Optional<String> header(String name) {
        return headers.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()).stream()
                .findFirst();
    }

    /** The value at a dotted path such as {@code paging.next}; the whole body for an empty path. */
    public JsonNode at(String path) {
        return path.isEmpty()
                ? body
                : body.at("/" + path.replace("~", "~0").replace("/", "~1").replace('.', '/'));
    }

    /** The text or number at a dotted path, unless it is absent, empty or false. */
    public Optional<String> text(String path) {
        JsonNode value = at(path);
        return value.isString() || value.isNumber()
                ? Optional.of(value.asString()).filter(text -> !text.isEmpty())
                : Optional.empty();
    }
}
