package dev.singer4j.csv;

import java.io.IOException;
import java.io.Reader;

/** Hides escaped quotes, delimiters and line breaks from the CSV parser, which knows no escape character. */
final class EscapeReader extends Reader {
    /** Unicode keeps this range for a program's own use, so it stands in no file. */
    private static final char FIRST_STAND_IN = '\uFDD0';

    private final Reader source;
    private final char escape;
    private final String special;
    private boolean escaping;

    EscapeReader(Reader source, CsvDialect dialect) {
        this.source = source;
        this.escape = dialect.escape().orElseThrow();
        this.special = special(dialect);
    }

    private static String special(CsvDialect dialect) {
        return "" + dialect.quote() + dialect.delimiter() + "\n\r";
    }

    static String restore(String cell, CsvDialect dialect) {
        String restored = cell;
        String special = dialect.escape().isPresent() ? special(dialect) : "";
        for (int i = 0; i < special.length(); i++) {
            restored = restored.replace((char) (FIRST_STAND_IN + i), special.charAt(i));
        }
        return restored;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = source.read(buffer, offset, length);
        int end = offset;
        for (int i = offset; i < offset + count; i++) {
            char next = buffer[i];
            if (escaping) {
                buffer[end++] = special.indexOf(next) < 0 ? next : (char) (FIRST_STAND_IN + special.indexOf(next));
                escaping = false;
            } else if (next == escape && next != special.charAt(0)) {
                escaping = true;
            } else {
                buffer[end++] = next;
            }
        }
        return count <= 0 ? count : end > offset ? end - offset : read(buffer, offset, length);
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
