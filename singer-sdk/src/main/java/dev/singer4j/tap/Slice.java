package dev.singer4j.tap;

import dev.singer4j.state.CursorValue;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * The part of a stream to read.
 *
 * @param partition one of the stream's partitions; empty if it has none
 * @param start the inclusive lower bound of the cursor. Passing it to the source only saves work: the SDK drops
 *     records below it, and those that it has sent before.
 */
public record Slice(ObjectNode partition, Optional<CursorValue> start) {}
