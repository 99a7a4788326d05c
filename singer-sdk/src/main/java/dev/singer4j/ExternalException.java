package dev.singer4j;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** A file, pipe, server or database failed. */
public final class ExternalException extends SingerException {
    public ExternalException(String message) {
        super(message, null);
    }

    public ExternalException(String message, Throwable cause) {
        super(message, cause);
    }

    /** A failed file operation, where {@code action} completes "Could not ...". */
    public static ExternalException of(String action, IOException cause) {
        return new ExternalException("Could not " + action + ": " + reason(cause) + ".", cause);
    }

    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "there is no such file or folder";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission is denied";
        }
        if (cause instanceof FileAlreadyExistsException) {
            return "a file of that name is in the way";
        }
        String reason = cause instanceof FileSystemException failure ? failure.getReason() : cause.getMessage();
        return reason == null ? cause.getClass().getSimpleName() : reason;
    }
}
