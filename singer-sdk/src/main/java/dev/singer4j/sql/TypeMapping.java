package dev.singer4j.sql;

import org.jspecify.annotations.Nullable;

/** How one database stores a {@link ColumnType}. */
public record TypeMapping(String sqlType, Encoder encoder) {
    /** Prepares a value for the dialect's {@link BulkLoader}. Equal values must give equal results. */
    @FunctionalInterface
    public interface Encoder {
        /** Returns null if the database would not give the value back equal. */
        @Nullable
        Object encode(Object value);
    }

    /** A type that holds every value as it is. */
    public static TypeMapping of(String sqlType) {
        return new TypeMapping(sqlType, value -> value);
    }
}
