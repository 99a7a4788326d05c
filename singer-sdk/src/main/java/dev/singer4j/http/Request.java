package dev.singer4j.http;

import dev.singer4j.schema.JavaValues;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * One call to an API. Immutable: each method returns a changed copy.
 *
 * @param path relative to the client's base URL, or a whole URL
 * @param query parameters that are set on top of any in the path
 * @param body JSON to POST; without it the request is a GET
 */
public record Request(String path, Map<String, String> query, Map<String, String> headers, Optional<JsonNode> body) {

    public static Request get(String path) {
        return new Request(path, Map.of(), Map.of(), Optional.empty());
    }

    /** A POST, which is retried like a GET and so must be safe to repeat. */
    public static Request post(String path, Object body) {
        return new Request(path, Map.of(), Map.of(), Optional.of(JavaValues.toJson(body)));
    }

    public Request withQuery(String name, Object value) {
        return new Request(path, with(query, name, value.toString()), headers, body);
    }

    public Request withHeader(String name, String value) {
        return new Request(path, query, with(headers, name, value), body);
    }

    private static Map<String, String> with(Map<String, String> entries, String name, String value) {
        Map<String, String> copy = new LinkedHashMap<>(entries);
        copy.put(name, value);
        return Collections.unmodifiableMap(copy);
    }

    @Override
    public String toString() {
        return (body.isPresent() ? "POST " : "GET ") + path.replaceFirst("\\?.*", "");
    }
}
