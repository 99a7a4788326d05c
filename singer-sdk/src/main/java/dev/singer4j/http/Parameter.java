package dev.singer4j.http;

import tools.jackson.databind.JsonNode;

/** A place in a request for a value that changes, such as a page token. */
@FunctionalInterface
public interface Parameter {
    /** A copy of the request with the value in this place. */
    Request set(Request request, JsonNode value);

    /** A parameter in the URL's query. */
    static Parameter query(String name) {
        return (request, value) -> request.withQuery(name, value);
    }

    /** A dotted path into the POST body, such as {@code variables.after} for GraphQL. */
    static Parameter body(String path) {
        return (request, value) -> request.withField(path, value);
    }

    /** A request header. */
    static Parameter header(String name) {
        return (request, value) -> request.withHeader(name, value.asString());
    }
}
