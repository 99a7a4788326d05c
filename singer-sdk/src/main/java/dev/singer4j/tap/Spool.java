package dev.singer4j.tap;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.MessageFile;
import dev.singer4j.protocol.MessageReader;
import dev.singer4j.protocol.RecordMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Records that may not be sent yet: in memory while they are few, and then in a file. */
final class Spool implements AutoCloseable {
    private static final long MEMORY_BYTES = 4 << 20;

    private final List<RecordMessage> held = new ArrayList<>();
    private final MessageFile file = new MessageFile();
    private long weight;

    void add(RecordMessage record) {
        held.add(record);
        weight += file.isEmpty() ? Json.weigh(record.record()) : 0;
        if (weight > MEMORY_BYTES) {
            held.forEach(file::accept);
            held.clear();
        }
    }

    /** Whether it would do well to send the records now, before they go to a file. */
    boolean isHeavy() {
        return weight > MEMORY_BYTES / 2;
    }

    /** Hands on the records in order, and is empty afterwards. */
    void drain(Consumer<RecordMessage> action) {
        held.forEach(action);
        file.drain(MessageReader.Records.VERBATIM, messages -> {
            while (messages.next() instanceof RecordMessage record) {
                action.accept(new RecordMessage(
                        record.stream(), record.data(), record.version(), record.timeExtracted(), 0, record.repeat()));
            }
        });
        close();
    }

    @Override
    public void close() {
        held.clear();
        weight = 0;
        file.close();
    }
}
