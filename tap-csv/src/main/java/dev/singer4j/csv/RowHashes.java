package dev.singer4j.csv;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A hash of each row that a file with keys has sent, by which a corrected file sends only its corrections. */
final class RowHashes {
    /** For all of an entity's files together, since every STATE carries them. */
    static final int MAX_ROWS = 50_000;

    static final RowHashes NONE = new RowHashes(new long[0]);

    /** Each has its key's hash in its upper half. */
    private final long[] hashes;

    private @Nullable String text;

    RowHashes(long[] hashes) {
        this.hashes = hashes;
    }

    static long of(int key, long row) {
        return (long) key << Integer.SIZE | Integer.toUnsignedLong((int) row);
    }

    static int keyOf(long hash) {
        return (int) (hash >> Integer.SIZE);
    }

    static RowHashes parse(String text) {
        LongBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(text)).asLongBuffer();
        long[] hashes = new long[bytes.remaining()];
        bytes.get(hashes);
        RowHashes parsed = new RowHashes(hashes);
        parsed.text = text;
        return parsed;
    }

    String text() {
        if (text == null) {
            ByteBuffer bytes = ByteBuffer.allocate(hashes.length * Long.BYTES);
            bytes.asLongBuffer().put(hashes);
            text = Base64.getEncoder().encodeToString(bytes.array());
        }
        return text;
    }

    int size() {
        return hashes.length;
    }

    /** The hashes in the order of their rows, in an array of this length. */
    long[] toArray(int length) {
        return Arrays.copyOf(hashes, length);
    }
}
