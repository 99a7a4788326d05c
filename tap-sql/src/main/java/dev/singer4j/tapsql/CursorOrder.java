package dev.singer4j.tapsql;

import dev.singer4j.state.CursorValue;
import java.util.Optional;

/** Sorts rows as {@link CursorValue} does. */
record CursorOrder(String expression, Bound bound) {
    /** Makes a condition that lets through at least the rows from a value on, or up to it, and those that have no value. */
    interface Bound {
        Optional<Condition> at(CursorValue value, boolean lower);
    }

    static CursorOrder natural(Source source, Column column) {
        return new CursorOrder(
                column.sql(),
                (value, lower) -> source.parameter(column.type(), value.json())
                        .map(parameter -> Condition.of(column.sql() + (lower ? " >= ?" : " <= ?"), parameter)
                                .orNull(column)));
    }
}
