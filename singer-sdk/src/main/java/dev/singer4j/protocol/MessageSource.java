package dev.singer4j.protocol;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where a target's messages come from.
 *
 * @hidden
 */
public interface MessageSource {
    /** Waits for the next message, and returns null at the end of input. */
    @Nullable
    Message next();

    /** How long {@link #hasBacklog} may wait, so that a tap that is only a little slower does not force a commit at each STATE. */
    Duration PATIENCE = Duration.ofMillis(20);

    /** Whether a later STATE, or a run of further input, has already arrived or does so at once. */
    boolean hasBacklog();

    /** Notes the place after the last message, and forgets the input before it. */
    default void mark() {}

    /** Goes back to the last {@link #mark}. Returns false if the input since then has not been kept. */
    default boolean rewind() {
        return false;
    }
}
