package dev.singer4j.simulation.model;

import tools.jackson.databind.json.JsonMapper;

/** Writes maps, lists and plain values as JSON. */
public final class JsonText {
    private static final JsonMapper MAPPER = new JsonMapper();

    private JsonText() {}

    public static String of(Object value) {
        return MAPPER.writeValueAsString(value);
    }
}
