package dev.singer4j.spark;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a task asks of a tap.
 *
 * @param catalog as JSON, or null if the tap has no discovery
 * @param names what the stream may be called in messages
 */
record TapOrder(Options options, @Nullable String catalog, List<String> names) implements Serializable {}
