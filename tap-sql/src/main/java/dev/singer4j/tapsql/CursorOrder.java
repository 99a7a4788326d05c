package dev.singer4j.tapsql;

import dev.singer4j.state.CursorValue;
import java.util.Optional;
import java.util.function.Function;

/**
 * Sorts rows as {@link CursorValue} does.
 *
 * @param near makes a condition that lets through the rows at a value, and few others
 */
record CursorOrder(String expression, Bound bound, Function<CursorValue, Optional<Condition>> near) {
    /** Makes a condition that lets through at least the rows from a value on, or up to it, and those that have no value. */
    interface Bound {
        Optional<Condition> at(CursorValue value, boolean lower);
    }

    /** {@code parameter} is empty for a value that the column cannot be compared with. */
    static CursorOrder natural(Column column, Condition valueless, Function<CursorValue, Optional<Object>> parameter) {
        return new CursorOrder(
                column.sql(),
                (value, lower) -> parameter
                        .apply(value)
                        .map(bound -> Condition.of(column.sql() + (lower ? " >= ?" : " <= ?"), bound)
                                .or(valueless)),
                value -> parameter.apply(value).map(place -> Condition.of(column.sql() + " = ?", place)));
    }
}
