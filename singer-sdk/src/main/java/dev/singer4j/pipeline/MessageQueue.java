package dev.singer4j.pipeline;

import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.MessageSource;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.StateMessage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries messages from the tap's thread to the target's, in bounded memory. */
final class MessageQueue implements MessageSink, MessageSource {
    private static final int CAPACITY_BYTES = 4 << 20;
    private static final int BATCH_BYTES = 128 << 10;
    private static final int MESSAGE_BYTES = 256;

    private record Batch(List<Message> messages, int bytes) {}

    private final Deque<Batch> waiting = new ArrayDeque<>();
    private int waitingBytes;
    private boolean ended;
    private @Nullable Throwable tapFailure;
    private volatile @Nullable RuntimeException cancellation;

    private List<Message> filling = new ArrayList<>();
    private long fillingBytes;
    private Iterator<Message> draining = Collections.emptyIterator();

    @Override
    public void accept(Message message) {
        filling.add(message);
        fillingBytes += message instanceof RecordMessage record
                ? Json.weigh(record.record())
                : message instanceof StateMessage state ? Json.weigh(state.value()) : MESSAGE_BYTES;
        if (fillingBytes >= BATCH_BYTES || !(message instanceof RecordMessage)) {
            handOver();
        }
    }

    private synchronized void handOver() {
        while (waitingBytes >= CAPACITY_BYTES && cancellation == null) {
            pause(0);
        }
        throwIfCancelled();
        Batch batch = new Batch(filling, (int) Math.min(fillingBytes, CAPACITY_BYTES));
        waiting.add(batch);
        waitingBytes += batch.bytes();
        filling = new ArrayList<>();
        fillingBytes = 0;
        notifyAll();
    }

    /** The tap has ended. Its failure, if any, reaches the target after the messages before it. */
    synchronized void end(@Nullable Throwable failure) {
        waiting.add(new Batch(filling, 0));
        tapFailure = failure;
        ended = true;
        notifyAll();
    }

    /** Makes both sides throw at their next call. */
    synchronized void cancel(RuntimeException reason) {
        cancellation = cancellation == null ? reason : cancellation;
        notifyAll();
    }

    @Override
    public @Nullable Message next() {
        throwIfCancelled();
        return draining.hasNext() || refill() ? draining.next() : null;
    }

    private synchronized boolean refill() {
        while (!draining.hasNext()) {
            throwIfCancelled();
            if (!waiting.isEmpty()) {
                Batch batch = waiting.remove();
                waitingBytes -= batch.bytes();
                draining = batch.messages().iterator();
                notifyAll();
            } else if (tapFailure != null) {
                throw Threads.unchecked(tapFailure);
            } else if (ended) {
                return false;
            } else {
                pause(0);
            }
        }
        return true;
    }

    /** After a failure only a later STATE counts, so that the last one is always committed. */
    @Override
    public synchronized boolean hasBacklog() {
        if (waiting.isEmpty() && !ended) {
            pause(PATIENCE.toMillis());
        }
        return waiting.stream()
                .anyMatch(batch -> !batch.messages().isEmpty()
                        && (tapFailure == null
                                || batch.messages().get(batch.messages().size() - 1) instanceof StateMessage));
    }

    private void throwIfCancelled() {
        RuntimeException reason = cancellation;
        if (reason != null) {
            throw reason;
        }
    }

    /** With 0, until the other side acts. */
    @SuppressWarnings("WaitNotInLoop")
    private void pause(long millis) {
        Threads.await(() -> {
            wait(millis);
            return true;
        });
    }
}
