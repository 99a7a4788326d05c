package dev.singer4j.simulation.run;

import dev.singer4j.simulation.model.Action;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** The signs of a run's progress, and the one thing that is to happen at one of them. */
public final class Signals {
    /** A sign of progress. */
    public enum Sign {
        /** The source is about to answer the tap, and waits. */
        REQUEST,
        LOG_LINE,
        /** The target has opened the destination, or has committed. */
        LOAD_STEP
    }

    /** A short while after a sign has come so many times. */
    public record Moment(Sign sign, int count, int delayMillis) {}

    /** A change that needs one of the tap's locks can end only if the tap is let go. */
    private static final long LONGEST_HOLD_MILLIS = 1500;

    private final Map<Sign, Integer> counts = new EnumMap<>(Sign.class);
    private Moment moment;
    private FutureTask<Void> task;

    public synchronized void reset() {
        counts.clear();
        moment = null;
    }

    public synchronized int count(Sign sign) {
        return counts.getOrDefault(sign, 0);
    }

    public synchronized void plan(Moment at, Action action) {
        moment = at;
        task = new FutureTask<>(() -> {
            Thread.sleep(at.delayMillis());
            action.perform();
            return null;
        });
    }

    public void raise(Sign sign) {
        FutureTask<Void> due;
        synchronized (this) {
            int count = counts.merge(sign, 1, Integer::sum);
            if (moment == null || moment.sign() != sign || moment.count() != count) {
                return;
            }
            due = task;
        }
        Thread thread = new Thread(due);
        thread.start();
        try {
            thread.join(LONGEST_HOLD_MILLIS);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Waits for the planned action. If its moment never came it happens now, so that the month goes on alike. */
    public void finish() throws ExecutionException, InterruptedException {
        FutureTask<Void> planned;
        synchronized (this) {
            planned = moment == null ? null : task;
            moment = null;
        }
        if (planned != null) {
            planned.run();
            planned.get();
        }
    }
}
