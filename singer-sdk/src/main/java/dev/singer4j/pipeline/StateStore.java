package dev.singer4j.pipeline;

import tools.jackson.databind.JsonNode;

/** Keeps the state of a pipeline whose target cannot. */
public interface StateStore {
    /** An empty object if there is none. */
    JsonNode read(String stateId);

    /** Durable on return. */
    void write(String stateId, JsonNode state);
}
