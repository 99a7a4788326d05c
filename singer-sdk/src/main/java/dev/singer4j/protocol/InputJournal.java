package dev.singer4j.protocol;

import static java.util.Objects.requireNonNull;

import dev.singer4j.ExternalException;
import dev.singer4j.internal.LineChunks;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The input since a mark: in memory while it is short, and then in a file. It gives up rather than fail a load. */
final class InputJournal implements AutoCloseable {
    private static final long MAX_MEMORY_BYTES = 4 << 20;
    private static final long MAX_FILE_BYTES = 2L << 30;
    private static final int MAX_CHUNKS = 500_000;

    /** A chunk that is not in memory is in the file. */
    private record Entry(LineChunks.@Nullable Chunk chunk, long offset, int length) {}

    private final Deque<Entry> read = new ArrayDeque<>();
    private final Deque<Entry> unread = new ArrayDeque<>();
    private LineChunks.@Nullable Chunk last;
    private @Nullable FileChannel file;
    private long memoryBytes;
    private long fileBytes;
    private boolean whole = true;

    /** Keeps a chunk that is new. Unless {@code mayUseDisk}, only while it fits in memory. */
    void add(LineChunks.Chunk chunk, boolean mayUseDisk) {
        last = chunk;
        if (!whole) {
            return;
        }
        if (memoryBytes + chunk.bytes().length <= MAX_MEMORY_BYTES) {
            memoryBytes += chunk.bytes().length;
            read.add(new Entry(chunk, 0, chunk.length()));
        } else if (mayUseDisk && fileBytes < MAX_FILE_BYTES && read.size() < MAX_CHUNKS && write(chunk)) {
            read.add(new Entry(null, fileBytes, chunk.length()));
            fileBytes += chunk.length();
        } else {
            whole = false;
            close();
        }
    }

    private boolean write(LineChunks.Chunk chunk) {
        try {
            file = file == null ? MessageFile.temporary() : file;
            Channels.newOutputStream(file.position(fileBytes)).write(chunk.bytes(), 0, chunk.length());
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Forgets all before the chunk that is being read. */
    void mark() {
        read.clear();
        whole = true;
        if (unread.isEmpty()) {
            memoryBytes = 0;
            fileBytes = 0;
        }
        if (last != null) {
            read.add(new Entry(last, 0, last.length()));
        }
    }

    /** Has {@link #next} give the chunks since the mark, if they have all been kept. */
    boolean rewind() {
        while (!read.isEmpty()) {
            unread.addFirst(read.removeLast());
        }
        return whole;
    }

    /** The next chunk to read again, or null if there is none. */
    LineChunks.@Nullable Chunk next() {
        Entry entry = unread.poll();
        if (entry == null) {
            return null;
        }
        read.add(entry);
        try {
            last = entry.chunk() != null
                    ? entry.chunk()
                    : new LineChunks.Chunk(
                            Channels.newInputStream(requireNonNull(file).position(entry.offset()))
                                    .readNBytes(entry.length()),
                            entry.length(),
                            false);
        } catch (IOException e) {
            throw ExternalException.of("read a temporary file", e);
        }
        return last;
    }

    boolean hasUnread() {
        return !unread.isEmpty();
    }

    @Override
    public void close() {
        read.clear();
        MessageFile.close(file);
        file = null;
    }
}
