package dev.singer4j.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts input into runs of whole lines, handing each over as soon as no more input is waiting. */
public final class LineChunks {
    private static final int CHUNK_BYTES = 128 * 1024;

    /** The first {@code length} bytes are whole lines, or the start of one that is {@code overlong}. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Chunk(byte[] bytes, int length, boolean overlong) {}

    private final InputStream in;
    private final int maxLineBytes;
    private final int chunkBytes;
    private byte[] buffer;
    private int filled;

    public LineChunks(InputStream in, int maxLineBytes) {
        this.in = in;
        this.maxLineBytes = maxLineBytes;
        this.chunkBytes = Math.min(CHUNK_BYTES, maxLineBytes + 1);
        this.buffer = new byte[chunkBytes];
    }

    /** Returns null at the end of input. */
    public @Nullable Chunk next() throws IOException {
        int linesEnd = 0;
        while (true) {
            if (filled == buffer.length) {
                if (filled > maxLineBytes) {
                    return new Chunk(new byte[0], 0, true);
                }
                if (filled >= BoundedInput.MOST_TO_HOLD) {
                    return measureLine();
                }
                buffer = Arrays.copyOf(
                        buffer, (int) Math.min(Math.min(2L * filled, maxLineBytes + 1L), BoundedInput.MOST_TO_HOLD));
            }
            // Small reads keep the JDK from allocating a native buffer as large as ours.
            int count = in.read(buffer, filled, Math.min(buffer.length - filled, CHUNK_BYTES));
            if (count < 0) {
                return filled == 0 ? null : take(filled);
            }
            linesEnd = Math.max(linesEnd, afterLastNewline(filled, filled + count));
            filled += count;
            if (linesEnd > 0 && (filled >= chunkBytes || in.available() == 0)) {
                return take(linesEnd);
            }
        }
    }

    /** Reads on through a line that the heap cannot hold, to tell whether a larger heap would help. */
    private Chunk measureLine() throws IOException {
        for (long length = filled; length <= maxLineBytes; ) {
            int count = in.read(buffer, 0, (int) Math.min(CHUNK_BYTES, maxLineBytes + 1L - length));
            if (count < 0 || afterLastNewline(0, count) > 0) {
                throw BoundedInput.tooLargeToHold();
            }
            length += count;
        }
        return new Chunk(new byte[0], 0, true);
    }

    private int afterLastNewline(int from, int to) {
        for (int i = to - 1; i >= from; i--) {
            if (buffer[i] == '\n') {
                return i + 1;
            }
        }
        return 0;
    }

    private Chunk take(int length) {
        byte[] lines = buffer;
        filled -= length;
        if (length < chunkBytes / 4) {
            lines = Arrays.copyOf(buffer, length);
            System.arraycopy(buffer, length, buffer, 0, filled);
        } else {
            buffer = new byte[Math.max(chunkBytes, filled)];
            System.arraycopy(lines, length, buffer, 0, filled);
        }
        return new Chunk(lines, length, false);
    }
}
