package dev.singer4j.internal;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Runs tasks in order on its own thread, so that the next batch is prepared while this one is written. */
public final class Worker implements AutoCloseable {
    private static final int MAX_WAITING = 3;

    private final Semaphore room = new Semaphore(MAX_WAITING);
    private final ExecutorService executor = Executors.newSingleThreadExecutor(this::newThread);
    private final String name;
    private volatile @Nullable Thread thread;
    private volatile @Nullable Throwable failure;

    public Worker(String name) {
        this.name = name;
    }

    private Thread newThread(Runnable loop) {
        Thread created = Threads.named(name).newThread(loop);
        thread = created;
        return created;
    }

    /** Throws the failure of any earlier task; the tasks after a failed one are skipped. */
    public void submit(Runnable task) {
        rethrow();
        room.acquireUninterruptibly();
        try {
            executor.execute(() -> run(task));
        } catch (RuntimeException | Error e) {
            // Closing would otherwise wait for a task that never runs.
            room.release();
            throw e;
        }
    }

    private void run(Runnable task) {
        try {
            if (failure == null) {
                task.run();
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        } finally {
            room.release();
        }
    }

    /** Returns when the calling thread may use what the tasks use, and throws the failure of any of them. */
    public void await() {
        if (!Thread.currentThread().equals(thread)) {
            drain();
            rethrow();
        }
    }

    /** Waits for the tasks, and forgets how they ended. */
    public void reset() {
        drain();
        failure = null;
    }

    private void drain() {
        room.acquireUninterruptibly(MAX_WAITING);
        room.release(MAX_WAITING);
    }

    private void rethrow() {
        Throwable thrown = failure;
        if (thrown != null) {
            throw Threads.unchecked(thrown);
        }
    }

    @Override
    public void close() {
        drain();
        executor.shutdown();
    }
}
