package dev.singer4j.http;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.JavaValues;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One call to an API. Immutable: each method returns a changed copy.
 *
 * @param path relative to the client's base URL, or a whole URL
 * @param query parameters that are set on top of any in the path; a list repeats its parameter
 * @param body what to POST; without it the request is a GET
 * @param form whether the body is sent as a form rather than as JSON
 */
public record Request(
        String path,
        Map<String, List<String>> query,
        Map<String, String> headers,
        Optional<JsonNode> body,
        boolean form) {

    public static Request get(String path) {
        return new Request(path, Map.of(), Map.of(), Optional.empty(), false);
    }

    /** A POST of JSON, which is retried like a GET and so must be safe to repeat. */
    public static Request post(String path, Object body) {
        return new Request(path, Map.of(), Map.of(), Optional.of(JavaValues.toJson(body)), false);
    }

    /** A POST of a map or record as a form. */
    public static Request postForm(String path, Object fields) {
        return new Request(path, Map.of(), Map.of(), Optional.of(JavaValues.toJson(fields)), true);
    }

    public Request withPath(String other) {
        return new Request(other, query, headers, body, form);
    }

    /** Sets a query parameter. A list repeats it. */
    public Request withQuery(String name, Object value) {
        return new Request(path, with(query, name, texts(JavaValues.toJson(value))), headers, body, form);
    }

    public Request withHeader(String name, String value) {
        return new Request(path, query, with(headers, name, value), body, form);
    }

    /** Sets a field of the body at a dotted path, which makes the request a POST. */
    public Request withField(String dottedPath, Object value) {
        ObjectNode copy = body.orElse(null) instanceof ObjectNode object ? object.deepCopy() : Json.object();
        List<String> steps = List.of(dottedPath.replaceFirst("^\\$\\.", "").split("\\.", -1));
        ObjectNode parent = copy;
        for (String step : steps.subList(0, steps.size() - 1)) {
            parent = parent.get(step) instanceof ObjectNode inner ? inner : parent.putObject(step);
        }
        parent.set(steps.get(steps.size() - 1), JavaValues.toJson(value));
        return new Request(path, query, headers, Optional.of(copy), form);
    }

    static List<String> texts(JsonNode value) {
        return (value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(element -> !element.isNull())
                .map(element -> element.isContainer() ? Json.text(element) : element.asString())
                .toList();
    }

    private static <T> Map<String, T> with(Map<String, T> entries, String name, T value) {
        Map<String, T> copy = new LinkedHashMap<>(entries);
        copy.put(name, value);
        return Collections.unmodifiableMap(copy);
    }

    /** The query is left out, since it may hold a key. */
    @Override
    public String toString() {
        return (body.isPresent() ? "POST " : "GET ") + path.replaceFirst("\\?.*", "");
    }
}
