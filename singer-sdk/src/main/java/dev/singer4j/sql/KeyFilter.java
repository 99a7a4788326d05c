package dev.singer4j.sql;

/** A fixed-size Bloom filter. It lets a first load insert, without any look-up, the keys that it has surely not seen. */
final class KeyFilter {
    private static final int INDEX_BITS = 21;

    private long[] words = new long[0];

    /** Adds a key, and returns whether it is surely new. */
    boolean add(long hash) {
        if (words.length == 0) {
            words = new long[1 << INDEX_BITS];
        }
        long bits = bits(hash);
        long word = words[index(hash)];
        words[index(hash)] = word | bits;
        return (word & bits) != bits;
    }

    boolean mayContain(long hash) {
        return words.length > 0 && (words[index(hash)] & bits(hash)) == bits(hash);
    }

    private static int index(long hash) {
        return (int) (hash >>> (Long.SIZE - INDEX_BITS));
    }

    /** All of a key's bits are in one word, so it costs one cache miss. */
    private static long bits(long hash) {
        return 1L << hash
                | 1L << (hash >>> 6)
                | 1L << (hash >>> 12)
                | 1L << (hash >>> 18)
                | 1L << (hash >>> 24)
                | 1L << (hash >>> 30);
    }
}
