package dev.singer4j.simulation.api;

import java.util.Map;

/** An HTTP response. */
record Answer(int status, Map<String, String> headers, String body) {
    /** The connection is closed in the middle of the body. */
    static final Answer CUT = new Answer(200, Map.of(), "{\"data\": [{\"id\": 1}, {\"id\": 2}]}");

    Answer(int status, String body) {
        this(status, Map.of(), body);
    }
}
