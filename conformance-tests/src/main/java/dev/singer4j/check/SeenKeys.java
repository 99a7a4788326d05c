package dev.singer4j.check;

import java.util.stream.LongStream;

/** The hashes of the first {@link #LIMIT} keys of a run. */
final class SeenKeys {
    static final int LIMIT = 4_000_000;

    private long[] slots = new long[1 << 10];
    private int size;

    /** Remembers a hash if there is room, and returns whether it was known. */
    boolean add(long hash) {
        long stored = hash == 0 ? 1 : hash;
        int slot = slotOf(slots, stored);
        if (slots[slot] != 0) {
            return true;
        }
        if (!isFull()) {
            slots[slot] = stored;
            if (++size > slots.length / 2) {
                long[] larger = new long[2 * slots.length];
                LongStream.of(slots)
                        .filter(known -> known != 0)
                        .forEach(known -> larger[slotOf(larger, known)] = known);
                slots = larger;
            }
        }
        return false;
    }

    boolean isFull() {
        return size >= LIMIT;
    }

    private static int slotOf(long[] table, long hash) {
        int slot = (int) hash & (table.length - 1);
        while (table[slot] != 0 && table[slot] != hash) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }
}
