package dev.singer4j.protocol;

import dev.singer4j.ExternalException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait on disk, in a file that no other process can open and that vanishes with this one.
 *
 * @hidden
 */
public final class MessageFile implements MessageSink, AutoCloseable {
    private @Nullable FileChannel file;
    private @Nullable MessageWriter writer;

    @Override
    public void accept(Message message) {
        if (writer == null) {
            try {
                file = temporary();
            } catch (IOException e) {
                throw ExternalException.of("create a temporary file, whose folder TMPDIR names", e);
            }
            writer = new MessageWriter(Channels.newOutputStream(file), "a temporary file, whose folder TMPDIR names");
        }
        writer.accept(message);
    }

    static FileChannel temporary() throws IOException {
        return FileChannel.open(
                Files.createTempFile("singer-", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    public boolean isEmpty() {
        return writer == null;
    }

    /** Hands the messages to a reader, if there are any, and is empty afterwards. */
    public void drain(MessageReader.Records records, Consumer<MessageSource> reader) {
        if (file != null && writer != null) {
            writer.flush();
            try (MessageReader messages =
                    new MessageReader(Channels.newInputStream(file.position(0)), 1 << 30, records, warning -> {})) {
                reader.accept(messages);
            } catch (IOException e) {
                throw ExternalException.of("read a temporary file", e);
            }
        }
        close();
    }

    @Override
    public void close() {
        writer = null;
        close(file);
        file = null;
    }

    static void close(@Nullable FileChannel file) {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw ExternalException.of("close a temporary file", e);
        }
    }
}
