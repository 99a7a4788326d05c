package dev.singer4j.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A process's stdout, which ends soon after the process does, even if a detached child of it holds the pipe open. */
final class ChildOutput extends InputStream {
    private static final long POLL_MILLIS = 100;
    private static final ExecutorService WAITERS = Executors.newCachedThreadPool(Threads.named("singer-child-output"));

    private final Process process;
    private final InputStream pipe;
    /** Counted, not timed, so that neither a slow reader nor a suspended machine uses the grace up. */
    private long pollsLeft;

    private volatile boolean ended;

    ChildOutput(Process process, Duration grace) {
        this.process = process;
        this.pipe = process.getInputStream();
        this.pollsLeft = grace.toMillis() / POLL_MILLIS;
    }

    @Override
    public int available() throws IOException {
        return ended ? 0 : pipe.available();
    }

    @Override
    public int read() throws IOException {
        if (ended) {
            return -1;
        }
        // A read from a pipe cannot be interrupted, so another thread does the waiting.
        Future<Integer> next = WAITERS.submit(() -> pipe.read());
        while (true) {
            try {
                return next.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                if (!process.isAlive() && --pollsLeft < 0) {
                    ended = true;
                    return -1;
                }
            } catch (ExecutionException e) {
                throw new IOException(e.getCause());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (available() > 0) {
            return pipe.read(bytes, offset, length);
        }
        int first = read();
        if (first < 0) {
            return -1;
        }
        bytes[offset] = (byte) first;
        return 1 + (available() > 0 ? pipe.read(bytes, offset + 1, length - 1) : 0);
    }

    @Override
    public void close() throws IOException {
        pipe.close();
    }
}
