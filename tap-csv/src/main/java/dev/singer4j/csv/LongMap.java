package dev.singer4j.csv;

/** A map from hashes to numbers, for millions of rows: it takes a third of the memory of a {@code HashMap}. */
final class LongMap {
    /** Each key is followed by its value. */
    private long[] slots = new long[32];

    private int size;

    /** Returns 0 for a key that it lacks. */
    long get(long key) {
        return slots[find(key) + 1];
    }

    /** The value must not be 0. */
    void put(long key, long value) {
        int at = find(key);
        size += slots[at + 1] == 0 ? 1 : 0;
        slots[at] = key;
        slots[at + 1] = value;
        if (size > slots.length / 8 * 3) {
            long[] old = slots;
            slots = new long[2 * old.length];
            size = 0;
            for (int i = 0; i < old.length; i += 2) {
                if (old[i + 1] != 0) {
                    put(old[i], old[i + 1]);
                }
            }
        }
    }

    private int find(long key) {
        int mask = slots.length - 2;
        int at = (int) key & mask;
        while (slots[at + 1] != 0 && slots[at] != key) {
            at = (at + 2) & mask;
        }
        return at;
    }
}
