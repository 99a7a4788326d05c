package dev.singer4j.internal;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** An action that runs once: when it is closed, or else when the JVM exits, as on a signal. */
public final class Cleanup implements AutoCloseable {
    private static final Deque<Cleanup> PENDING = new ConcurrentLinkedDeque<>();

    private static final Thread EXIT = new Thread(() -> PENDING.forEach(Cleanup::closeAtExit), "singer-cleanup");

    static {
        Runtime.getRuntime().addShutdownHook(EXIT);
    }

    private final Runnable action;

    private Cleanup(Runnable action) {
        this.action = action;
    }

    /** Whether the JVM has begun to exit. */
    public static boolean isExiting() {
        return EXIT.getState() != Thread.State.NEW;
    }

    /** At exit, the action that was added last runs first. */
    public static Cleanup atExit(Runnable action) {
        Cleanup cleanup = new Cleanup(action);
        PENDING.push(cleanup);
        return cleanup;
    }

    private void closeAtExit() {
        try {
            close();
        } catch (RuntimeException e) {
            // The other actions must still run.
            System.err.println(e.getMessage());
        }
    }

    /** It stays pending while it runs, so that an exit waits for it before the next action. */
    @Override
    public synchronized void close() {
        if (PENDING.contains(this)) {
            try {
                action.run();
            } finally {
                PENDING.remove(this);
            }
        }
    }
}
