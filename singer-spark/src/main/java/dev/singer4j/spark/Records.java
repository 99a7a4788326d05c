package dev.singer4j.spark;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The records of one task. */
interface Records extends AutoCloseable {
    /** Returns null only after the last record of a complete reading. */
    @Nullable
    ObjectNode next();

    @Override
    void close();
}
