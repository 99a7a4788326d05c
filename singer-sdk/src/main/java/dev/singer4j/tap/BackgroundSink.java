package dev.singer4j.tap;

import dev.singer4j.internal.Worker;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.RecordMessage;
import java.util.ArrayList;
import java.util.List;

/** Hands messages to a sink on another thread, in order, so that they are written while the next are read. */
final class BackgroundSink implements MessageSink, AutoCloseable {
    private static final int BATCH_RECORDS = 128;

    /** A large record ends its batch. Weighing takes time, so only some are weighed. */
    private static final int LARGE_BYTES = 64 * 1024;

    private static final int WEIGH_EVERY = 8;

    private final MessageSink sink;
    private final Worker worker = new Worker("singer-output");
    private List<Message> batch = new ArrayList<>();

    BackgroundSink(MessageSink sink) {
        this.sink = sink;
    }

    @Override
    public void accept(Message message) {
        batch.add(message);
        if (batch.size() == BATCH_RECORDS
                || !(message instanceof RecordMessage record)
                || (batch.size() % WEIGH_EVERY == 1 && Json.weigh(record.record()) > LARGE_BYTES)) {
            List<Message> full = batch;
            batch = new ArrayList<>(BATCH_RECORDS);
            worker.submit(() -> full.forEach(sink::accept));
        }
    }

    /** Waits until everything up to the last message that is not a record has been written, or throws why not. */
    void finish() {
        worker.await();
    }

    @Override
    public void close() {
        worker.close();
    }
}
