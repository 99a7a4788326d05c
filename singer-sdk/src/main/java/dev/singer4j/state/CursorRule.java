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
 * @param epoch how the cursor writes a time, if it does so as a number
 * @hidden
 */
public record CursorRule(
        String field,
        Order order,
        boolean keyed,
        Optional<UnaryOperator<CursorValue>> lookBack,
        Optional<CursorValue> earliest,
        Optional<CursorValue> end,
        Optional<Epoch> epoch) {

    /** Whether a value is a time, in text or as a number. */
    boolean isTime(CursorValue value) {
        return value.isTime()
                || ((epoch.isPresent() || Epoch.isTimeName(field))
                        && value.instant().isPresent());
    }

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
