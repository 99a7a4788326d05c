package dev.singer4j.sql;

import dev.singer4j.schema.ContentHash;
import java.util.ArrayList;
import java.util.List;

/** Tells which of a stream's keys are surely new to this load. Rising whole numbers, the usual case, need no filter. */
final class SeenKeys {
    /** A rise this long is taken for the source's order rather than for chance. */
    private static final int SHORT_RISE = 256;

    private final KeyFilter filter;
    private final long salt;
    private final List<Key> firstKeys = new ArrayList<>();
    private boolean rising = true;
    private long lowest = Long.MAX_VALUE;
    private long highest = Long.MIN_VALUE;

    /** The filter is shared by all streams. */
    SeenKeys(KeyFilter filter, String stream) {
        this.filter = filter;
        this.salt = ContentHash.of(stream);
    }

    /** Adds a key, and returns whether it is surely new. */
    boolean add(Key key) {
        if (key.values.length == 1 && key.values[0] instanceof Long number) {
            if (rising && number > highest) {
                lowest = Math.min(lowest, number);
                highest = number;
                if (firstKeys.size() < SHORT_RISE) {
                    firstKeys.add(key);
                }
                return true;
            }
            if (rising) {
                endRise();
            }
            if (number >= lowest && number <= highest) {
                return false;
            }
        }
        return filter.add(key.hash ^ salt);
    }

    private void endRise() {
        rising = false;
        if (firstKeys.size() < SHORT_RISE) {
            firstKeys.forEach(key -> filter.add(key.hash ^ salt));
            lowest = Long.MAX_VALUE;
            highest = Long.MIN_VALUE;
        }
    }
}
