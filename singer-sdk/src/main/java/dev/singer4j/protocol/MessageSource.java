package dev.singer4j.protocol;

import org.jspecify.annotations.Nullable;

/** Where a target's messages come from. */
public interface MessageSource {
    /** Waits for the next message, and returns null at the end of input. */
    @Nullable
    Message next();

    /** Whether a later STATE, or a run of further input, has already arrived. */
    boolean hasBacklog();
}
