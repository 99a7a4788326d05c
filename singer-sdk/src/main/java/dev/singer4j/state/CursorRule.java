package dev.singer4j.state;

import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * How a stream is read by a cursor.
 *
 * @param field a field of the records, or a dotted path into them
 * @param keyed whether the records have a key
 * @param lookBack gives the place to start from, for a bookmark
 * @param earliest the inclusive lower bound of every run
 * @param end the exclusive upper bound
 * @hidden
 */
public record CursorRule(
        String field,
        Order order,
        boolean keyed,
        Optional<UnaryOperator<CursorValue>> lookBack,
        Optional<CursorValue> earliest,
        Optional<CursorValue> end) {

    /**
     * The order in which a source promises its records.
     *
     * @hidden
     */
    public enum Order {
        ANY,
        ASCENDING,
        DESCENDING
    }
}
