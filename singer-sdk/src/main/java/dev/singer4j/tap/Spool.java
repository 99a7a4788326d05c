package dev.singer4j.tap;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.MessageFile;
import dev.singer4j.protocol.MessageReader;
import dev.singer4j.protocol.RecordData;
import dev.singer4j.protocol.RecordMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Records that may not be sent yet: in memory while they are few, and then in a file. */
final class Spool implements AutoCloseable {
    private static final long MEMORY_BYTES = 4 << 20;

    private final List<ObjectNode> held = new ArrayList<>();
    private final MessageFile file = new MessageFile();
    private long weight;

    void add(ObjectNode record) {
        held.add(record);
        weight += file.isEmpty() ? Json.weigh(record) : 0;
        if (weight > MEMORY_BYTES) {
            held.forEach(waiting -> file.accept(new RecordMessage("spool", waiting)));
            held.clear();
        }
    }

    /** Whether it would do well to send the records now, before they go to a file. */
    boolean isHeavy() {
        return weight > MEMORY_BYTES / 2;
    }

    /** Hands on the records in order, and is empty afterwards. */
    void drain(Consumer<RecordData> action) {
        held.forEach(record -> action.accept(RecordData.of(record)));
        file.drain(MessageReader.Records.VERBATIM, messages -> {
            while (messages.next() instanceof RecordMessage record) {
                action.accept(record.data());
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
