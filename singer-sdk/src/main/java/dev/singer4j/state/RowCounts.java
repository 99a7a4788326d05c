package dev.singer4j.state;

import dev.singer4j.ConfigException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * How often each row hash occurs. Its text form takes 8 bytes a row, in Base64.
 *
 * @hidden
 */
public final class RowCounts {
    /** Keeps a STATE message within the 64 MiB that targets accept. */
    static final int MAX_ROWS = 4_000_000;

    private final long[] sorted;
    private final BitSet matched = new BitSet();
    private final Map<Long, Integer> nextRepeat = new HashMap<>();

    private int taken;
    private int firstUntaken;

    private RowCounts(long[] sorted) {
        this.sorted = sorted;
    }

    public static RowCounts decode(String text) {
        try {
            var longs = ByteBuffer.wrap(Base64.getDecoder().decode(text)).asLongBuffer();
            long[] hashes = new long[longs.remaining()];
            longs.get(hashes);
            Arrays.sort(hashes);
            return new RowCounts(hashes);
        } catch (IllegalArgumentException e) {
            throw new ConfigException(
                    "A bookmark's \"boundary\" is damaged; use the state that the target printed.", e);
        }
    }

    public static String encode(LongStream hashes) {
        long[] sorted = hashes.sorted().toArray();
        ByteBuffer bytes = ByteBuffer.allocate(sorted.length * Long.BYTES);
        bytes.asLongBuffer().put(sorted);
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    /** Uses up one occurrence of the hash, if one is left. */
    public boolean take(long hash) {
        int found = Arrays.binarySearch(sorted, hash);
        if (found < 0) {
            return false;
        }
        int index = nextRepeat.containsKey(hash) ? nextRepeat.get(hash) : firstOccurrence(found);
        if (index == sorted.length || sorted[index] != hash || matched.get(index)) {
            return false;
        }
        matched.set(index);
        taken++;
        if (index + 1 < sorted.length && sorted[index + 1] == hash) {
            nextRepeat.put(hash, index + 1);
        }
        return true;
    }

    /** Uses up any occurrence, if one is left. */
    boolean takeAny() {
        firstUntaken = matched.nextClearBit(firstUntaken);
        return firstUntaken < sorted.length && take(sorted[firstUntaken]);
    }

    private int firstOccurrence(int found) {
        int index = found;
        while (index > 0 && sorted[index - 1] == sorted[found]) {
            index--;
        }
        return index;
    }

    public LongStream untaken() {
        return IntStream.range(0, sorted.length).filter(i -> !matched.get(i)).mapToLong(i -> sorted[i]);
    }

    public boolean isUsedUp() {
        return taken == sorted.length;
    }

    int size() {
        return sorted.length;
    }
}
