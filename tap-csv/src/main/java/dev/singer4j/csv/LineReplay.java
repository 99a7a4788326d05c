package dev.singer4j.csv;

import java.io.IOException;
import java.io.Reader;

/** Keeps the lines since the start of the current row, so that those which a broken quote swallowed can be read again. */
final class LineReplay extends Reader {
    private final Reader source;
    private final char[] block = new char[8192];
    private final StringBuilder kept = new StringBuilder();

    /** Where the line numbered {@link #line} starts in the kept text. */
    private int lineStart;

    private long line;
    private int position;

    LineReplay(Reader source, long linesBefore) {
        this.source = source;
        this.line = linesBefore + 1;
    }

    void forgetBefore(long wanted) {
        for (; line < wanted; line++) {
            while (lineStart < kept.length() && kept.charAt(lineStart) != '\n' && kept.charAt(lineStart) != '\r') {
                lineStart++;
            }
            boolean twoCharacters = lineStart + 1 < kept.length()
                    && kept.charAt(lineStart) == '\r'
                    && kept.charAt(lineStart + 1) == '\n';
            lineStart = Math.min(kept.length(), lineStart + (twoCharacters ? 2 : 1));
        }
    }

    void restartAfter(long bad) throws IOException {
        // The parser may have stopped before the end of the bad line.
        forgetBefore(bad);
        while (kept.indexOf("\n", lineStart) < 0 && !hasLoneReturn() && fill()) {
            // Each pass reads one more block.
        }
        forgetBefore(bad + 1);
        position = lineStart;
    }

    private boolean hasLoneReturn() {
        int found = kept.indexOf("\r", lineStart);
        return found >= 0 && found + 1 < kept.length();
    }

    private boolean fill() throws IOException {
        int done = Math.min(lineStart, position);
        if (done > kept.length() / 2) {
            kept.delete(0, done);
            lineStart -= done;
            position -= done;
        }
        int count = source.read(block);
        kept.append(block, 0, Math.max(0, count));
        return count > 0;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        if (position == kept.length() && !fill()) {
            return -1;
        }
        int count = Math.min(length, kept.length() - position);
        kept.getChars(position, position + count, buffer, offset);
        position += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
