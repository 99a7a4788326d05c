package dev.singer4j.csv;

import dev.singer4j.DataException;
import java.io.IOException;
import java.io.Reader;

/** Refuses a line, row or element that is too long, before it has filled the memory. */
final class RowLimit extends Reader {
    /** As much as a message may have. */
    static final int MAX_CHARS = 64 << 20;

    /** A row takes many times its length in memory, so from this length on it is measured before it is held. */
    private static final int MEASURE_FROM_CHARS = 1 << 20;

    /** Goes through a file without holding any of it, and throws if a row is too long. */
    interface Measure {
        void run() throws IOException;
    }

    private final DataFile file;
    private final Reader source;
    private final Measure measure;
    private boolean measured;
    private long chars;
    private long line;

    RowLimit(DataFile file, Reader source, Measure measure) {
        this.file = file;
        this.source = source;
        this.measure = measure;
    }

    /** For a file whose rows are lines, read from a byte offset on. */
    static RowLimit ofLines(DataFile file, long offset, long linesBefore) throws IOException {
        return new RowLimit(file, file.text(offset), () -> measureLines(file, offset, linesBefore));
    }

    private static void measureLines(DataFile file, long offset, long linesBefore) throws IOException {
        try (RowLimit text = new RowLimit(file, file.text(offset), () -> {})) {
            text.startRow(linesBefore + 1);
            char[] block = new char[1 << 16];
            char last = 0;
            for (int count = text.read(block); count > 0; count = text.read(block)) {
                for (int i = 0; i < count; last = block[i++]) {
                    if (block[i] == '\r' || (block[i] == '\n' && last != '\r')) {
                        text.startRow(text.line + 1);
                    }
                }
            }
        }
    }

    /** As {@link #startRow(long)}, for a text that may have no limit. */
    static void startRow(Reader text, long line) {
        if (text instanceof RowLimit limit) {
            limit.startRow(line);
        }
    }

    void startRow(long onLine) {
        line = onLine;
        chars = 0;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        if (chars > MEASURE_FROM_CHARS && !measured) {
            measured = true;
            measure.run();
        }
        if (chars > MAX_CHARS) {
            throw new DataException("In " + file + ", the row on line " + line
                    + " is longer than the limit of 64 MiB; split it, or check 'format' and 'encoding'.");
        }
        // What the parser reads ahead counts too, so that is kept small.
        int count = source.read(buffer, offset, Math.min(length, 1 << 16));
        chars += Math.max(0, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
