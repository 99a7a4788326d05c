package dev.singer4j.tap;

import dev.singer4j.ExternalException;
import dev.singer4j.protocol.MessageReader;
import dev.singer4j.protocol.MessageWriter;
import dev.singer4j.protocol.RecordData;
import dev.singer4j.protocol.RecordMessage;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Records that may not be sent yet: in memory while they are few, and then in a file that no other process can open. */
final class Spool implements AutoCloseable {
    private static final long MEMORY_BYTES = 4 << 20;
    private static final int NODE_BYTES = 48;

    private final List<ObjectNode> held = new ArrayList<>();
    private long weight;
    private @Nullable FileChannel file;
    private @Nullable MessageWriter writer;

    void add(ObjectNode record) {
        if (writer != null) {
            writer.accept(new RecordMessage("spool", record));
            return;
        }
        held.add(record);
        weight += weigh(record);
        if (weight > MEMORY_BYTES) {
            spill();
        }
    }

    /** Whether it would do well to send the records now, before they go to a file. */
    boolean isHeavy() {
        return weight > MEMORY_BYTES / 2;
    }

    private static long weigh(JsonNode value) {
        long bytes = NODE_BYTES + (value.isString() ? value.stringValue().length() : 0);
        if (value.isContainer()) {
            for (JsonNode part : value) {
                bytes += weigh(part);
            }
        }
        return bytes;
    }

    private void spill() {
        try {
            file = FileChannel.open(
                    Files.createTempFile("singer-", ".spool"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw ExternalException.of("create a temporary file; TMPDIR names the folder", e);
        }
        writer = new MessageWriter(Channels.newOutputStream(file), "a temporary file, whose folder TMPDIR names");
        held.forEach(this::add);
        held.clear();
    }

    /** Hands on the records in order, and is empty afterwards. */
    void drain(Consumer<RecordData> action) {
        held.forEach(record -> action.accept(RecordData.of(record)));
        if (file != null && writer != null) {
            writer.flush();
            try (MessageReader reader = new MessageReader(
                    Channels.newInputStream(file.position(0)),
                    1 << 30,
                    MessageReader.Records.VERBATIM,
                    warning -> {})) {
                while (reader.next() instanceof RecordMessage record) {
                    action.accept(record.data());
                }
            } catch (IOException e) {
                throw ExternalException.of("read a temporary file", e);
            }
        }
        close();
    }

    @Override
    public void close() {
        held.clear();
        weight = 0;
        writer = null;
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw ExternalException.of("close a temporary file", e);
        }
        file = null;
    }
}
