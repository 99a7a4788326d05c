package dev.singer4j.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.sql.Encodings;
import java.sql.SQLException;
import java.util.Arrays;
import org.postgresql.copy.CopyIn;

/** Rows in COPY's text format. */
final class CopyText {
    private byte[] bytes = new byte[1024];
    private int length;

    void add(Object[] row) {
        for (Object value : row) {
            if (value instanceof String text) {
                append(text.getBytes(UTF_8), true);
            } else {
                boolean prints = value instanceof Number || value instanceof Boolean;
                append(
                        (value == null ? "\\N" : prints ? value.toString() : Encodings.toIsoText(value))
                                .getBytes(UTF_8),
                        false);
            }
        }
        bytes[length - 1] = '\n';
    }

    private void append(byte[] value, boolean escape) {
        if (length + 2 * value.length + 1 > bytes.length) {
            bytes = Arrays.copyOf(bytes, length + length / 2 + 2 * value.length + 1);
        }
        byte[] out = bytes;
        int end = length;
        for (byte next : value) {
            if (escape && (next == '\\' || next == '\t' || next == '\n' || next == '\r')) {
                out[end++] = '\\';
                out[end++] = (byte) (next == '\t' ? 't' : next == '\n' ? 'n' : next == '\r' ? 'r' : '\\');
            } else {
                out[end++] = next;
            }
        }
        out[end] = '\t';
        length = end + 1;
    }

    int length() {
        return length;
    }

    /** Sends the rows, and forgets them. */
    void moveTo(CopyIn copy) throws SQLException {
        copy.writeToCopy(bytes, 0, length);
        length = 0;
    }
}
