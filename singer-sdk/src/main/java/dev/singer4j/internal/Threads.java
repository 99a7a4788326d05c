package dev.singer4j.internal;

import dev.singer4j.ExternalException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Threads that never keep the JVM alive, and waits that end in a plain error when they are interrupted. */
public final class Threads {
    private Threads() {}

    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    public static Thread start(String name, Runnable task) {
        Thread thread = named(name).newThread(task);
        thread.start();
        return thread;
    }

    /** A call that may be interrupted. */
    public interface Wait<T> {
        T get() throws InterruptedException, ExecutionException;
    }

    /** Returns what was waited for, or throws what the task behind it threw. */
    public static <T> T await(Wait<T> wait) {
        try {
            return wait.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ExternalException("Interrupted while waiting.", e);
        } catch (ExecutionException e) {
            throw unchecked(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    /** Another thread's failure, to throw on this one. */
    public static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException exception ? exception : new IllegalStateException(failure);
    }

    public static void sleep(Duration time) {
        await(() -> {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
            return true;
        });
    }

    public static void join(Thread thread, Duration atMost) {
        await(() -> {
            thread.join(atMost.toMillis());
            return true;
        });
    }
}
