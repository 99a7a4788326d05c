package dev.singer4j.sql;

import dev.singer4j.schema.ContentHash;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The encoded values that identify a row, compared as the database compares them. */
final class Key {
    final Object[] values;

    /** Stored with rejects and tombstones, so it must never change. */
    final long hash;

    Key(Object[] values) {
        this.values = values;
        long combined = 0;
        for (Object value : values) {
            combined = ContentHash.combine(
                    combined,
                    value instanceof Long number
                            ? number
                            : ContentHash.of(comparable(value).toString()));
        }
        hash = combined;
    }

    private static Object comparable(Object value) {
        return value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value;
    }

    /** The values followed by others. */
    Object[] with(@Nullable Object... more) {
        Object[] row = Arrays.copyOf(values, values.length + more.length);
        System.arraycopy(more, 0, row, values.length, more.length);
        return row;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Key key) || key.hash != hash) {
            return false;
        }
        for (int i = 0; i < values.length; i++) {
            if (!comparable(values[i]).equals(comparable(key.values[i]))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(hash);
    }
}
