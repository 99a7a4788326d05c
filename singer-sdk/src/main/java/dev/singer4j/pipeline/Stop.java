package dev.singer4j.pipeline;

import dev.singer4j.ExternalException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Ends a run from outside, at its time limit or on a signal. */
final class Stop {
    private final Set<Runnable> actions = new LinkedHashSet<>();
    private final CompletableFuture<RuntimeException> reason = new CompletableFuture<>();

    /** Undoes a call of {@link #on}. */
    interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    /** Runs the action when the run is stopped, which may be now. */
    Registration on(Runnable action) {
        synchronized (this) {
            actions.add(action);
        }
        if (reason.isDone()) {
            action.run();
        }
        return () -> {
            synchronized (this) {
                actions.remove(action);
            }
        };
    }

    void request(String why) {
        if (reason.complete(new ExternalException(why))) {
            List<Runnable> current;
            synchronized (this) {
                current = List.copyOf(actions);
            }
            current.forEach(Runnable::run);
        }
    }

    Optional<RuntimeException> reason() {
        return Optional.ofNullable(reason.getNow(null));
    }

    CompletableFuture<RuntimeException> whenRequested() {
        return reason;
    }
}
