package dev.singer4j;

import org.jspecify.annotations.Nullable;

/** A failure that a user can act on. Its message is one plain sentence with the place and the remedy. */
public abstract class SingerException extends RuntimeException {
    SingerException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
