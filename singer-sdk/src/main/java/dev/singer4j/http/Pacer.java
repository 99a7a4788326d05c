package dev.singer4j.http;

import dev.singer4j.internal.Threads;
import java.time.Duration;

/** Spaces out all the requests of a tap, and holds them back while a server asks for a pause. */
final class Pacer {
    private long gapNanos;
    private long nextTurn = System.nanoTime();
    private long pausedUntil = nextTurn;

    synchronized void limit(int requests, Duration period) {
        gapNanos = Math.max(gapNanos, period.toNanos() / requests);
    }

    synchronized void pause(Duration time) {
        long now = System.nanoTime();
        pausedUntil = now + Math.max(pausedUntil - now, time.toNanos());
    }

    void awaitTurn() {
        for (long wait = tryTurn(); wait > 0; wait = tryTurn()) {
            Threads.sleep(Duration.ofNanos(wait));
        }
    }

    /** Takes the turn and returns 0, or returns how long to wait for it. */
    private synchronized long tryTurn() {
        long now = System.nanoTime();
        long wait = Math.max(0, Math.max(nextTurn - now, pausedUntil - now));
        nextTurn = wait == 0 ? now + gapNanos : nextTurn;
        return wait;
    }
}
