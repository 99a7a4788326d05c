package dev.singer4j.sql;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Runs database work in order on its own thread, so that the next batch is prepared while this one is written. */
final class Worker implements AutoCloseable {
    private static final int MAX_WAITING = 3;

    private final Semaphore room = new Semaphore(MAX_WAITING);
    private final ExecutorService executor = Executors.newSingleThreadExecutor(this::newThread);
    private volatile @Nullable Thread thread;
    private volatile @Nullable Throwable failure;

    private Thread newThread(Runnable loop) {
        Thread created = new Thread(loop, "singer-database");
        created.setDaemon(true);
        thread = created;
        return created;
    }

    /** Throws the failure of any earlier task; the tasks after a failed one are skipped. */
    void submit(Runnable task) {
        rethrow();
        room.acquireUninterruptibly();
        executor.execute(() -> {
            try {
                if (failure == null) {
                    task.run();
                }
            } catch (RuntimeException | Error e) {
                failure = e;
            } finally {
                room.release();
            }
        });
    }

    /** Returns when the calling thread may use the connection and change the layout. */
    void await() {
        if (!Thread.currentThread().equals(thread)) {
            drain();
            rethrow();
        }
    }

    /** Waits for the tasks, and forgets how they ended. */
    void reset() {
        drain();
        failure = null;
    }

    private void drain() {
        room.acquireUninterruptibly(MAX_WAITING);
        room.release(MAX_WAITING);
    }

    private void rethrow() {
        Throwable thrown = failure;
        if (thrown instanceof Error error) {
            throw error;
        }
        if (thrown instanceof RuntimeException exception) {
            throw exception;
        }
    }

    @Override
    public void close() {
        drain();
        executor.shutdown();
    }
}
