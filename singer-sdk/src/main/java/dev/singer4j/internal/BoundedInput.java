package dev.singer4j.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Reads input that has a limit, so that going past it is told as that, however small the heap is. */
public final class BoundedInput {
    /** More than this would leave no room for copying and parsing it. */
    static final long MOST_TO_HOLD = Runtime.getRuntime().maxMemory() / 3;

    private BoundedInput() {}

    /** All of the input, or empty if it is longer than the limit. */
    public static Optional<byte[]> read(InputStream in, int maxBytes) throws IOException {
        int wanted = (int) Math.min(maxBytes + 1L, MOST_TO_HOLD);
        byte[] bytes = in.readNBytes(wanted);
        if (bytes.length < wanted) {
            return Optional.of(bytes);
        }
        for (long length = wanted; length <= maxBytes; ) {
            int count = in.read(bytes, 0, 1 << 16);
            if (count < 0) {
                throw tooLargeToHold();
            }
            length += count;
        }
        return Optional.empty();
    }

    static OutOfMemoryError tooLargeToHold() {
        return new OutOfMemoryError("The input needs more than a third of the heap");
    }
}
