package dev.singer4j.sql;

import dev.singer4j.schema.ContentHash;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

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

    /** Empty if a value does not fit its column. */
    static Optional<Key> of(List<Column> columns, List<JsonNode> fields) {
        Object[] values = IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).fit(fields.get(i)))
                .toArray();
        return Arrays.asList(values).contains(null) ? Optional.empty() : Optional.of(new Key(values));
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
