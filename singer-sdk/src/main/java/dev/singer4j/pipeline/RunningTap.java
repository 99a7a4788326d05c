package dev.singer4j.pipeline;

import dev.singer4j.cli.Log;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.MessageSink;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** A tap that fills a queue from a thread of its own. */
final class RunningTap {
    final MessageQueue queue = new MessageQueue();
    /** Known here at once, while the queue throws it only after the messages before it. */
    final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    private final Stop stop = new Stop();
    private final Thread thread;

    /** {@code before} gives what the messages pass through on their way to the queue. */
    RunningTap(TapSide tap, TapSide.Order order, UnaryOperator<MessageSink> before, Log log) {
        thread = Threads.start("singer-tap", () -> {
            try {
                tap.run(order, before.apply(queue), log, stop);
                queue.end(null);
            } catch (RuntimeException | Error e) {
                queue.end(e);
                failure.complete(e);
            }
        });
    }

    /** Stops the tap, if it is still running, and waits for it no longer than {@code grace}. */
    void stop(String why, Duration grace) {
        stop.request(why);
        queue.cancel(stop.reason().orElseThrow());
        if (!Thread.currentThread().isInterrupted()) {
            Threads.join(thread, grace);
        }
    }
}
