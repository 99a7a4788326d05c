package dev.singer4j.target;

import dev.singer4j.ExternalException;
import dev.singer4j.SingerException;

/**
 * A failure that is one stream's own, so that the others may load without it.
 *
 * @hidden
 */
public final class StreamRefusal extends RuntimeException {
    private final String stream;
    private final SingerException failure;
    private final boolean needsRollback;

    public StreamRefusal(String stream, SingerException failure) {
        this(stream, failure, true);
    }

    /** Without {@code needsRollback}, the destination is as if the stream had never come. */
    public StreamRefusal(String stream, SingerException failure, boolean needsRollback) {
        super(failure.getMessage(), failure);
        this.stream = stream;
        this.failure = failure;
        this.needsRollback = needsRollback;
    }

    /** What to throw for a failure in a stream's work. That of a disk, a lock or a server would hit any stream. */
    static RuntimeException of(String stream, SingerException failure) {
        return failure instanceof ExternalException ? failure : new StreamRefusal(stream, failure);
    }

    /** Runs a stream's work. */
    public static void blaming(String stream, Runnable work) {
        try {
            work.run();
        } catch (SingerException e) {
            throw of(stream, e);
        }
    }

    boolean needsRollback() {
        return needsRollback;
    }

    String stream() {
        return stream;
    }

    public SingerException failure() {
        return failure;
    }
}
