package dev.singer4j.protocol;

import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A position that covers every record before it.
 *
 * @param finished the streams that have been read completely
 * @param end whether this is the last message of a good run
 * @hidden
 */
public record StateMessage(JsonNode value, List<String> finished, boolean end) implements Message {}
