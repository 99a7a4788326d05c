package dev.singer4j.state;

import java.util.List;

/**
 * How a stream's fields differ from those that its earlier rows were sent with.
 *
 * @param added the fields that those rows never had
 * @param retyped the fields that have another type
 * @param redefined whether a field of the same type is back after it was dropped, or now has another origin
 * @param dropped whether a field has gone
 * @hidden
 */
public record FieldChanges(List<String> added, List<String> retyped, boolean redefined, boolean dropped) {
    public static final FieldChanges NONE = new FieldChanges(List.of(), List.of(), false, false);

    /** Whether any earlier row may now have other values, and not only more. */
    public boolean concernsEveryRow() {
        return !retyped.isEmpty() || redefined;
    }

    /** Whether a row that nobody has edited may now look different, apart from the added fields. */
    public boolean altersRows() {
        return !retyped.isEmpty() || dropped;
    }
}
