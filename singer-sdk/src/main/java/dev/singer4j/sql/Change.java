package dev.singer4j.sql;

import dev.singer4j.state.CursorValue;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One record's rows, on their way to a key that may already be stored.
 *
 * @param rows the top-level row, then its children
 * @param tables the table of each row
 * @param sort its {@code dedup_sort} value
 */
record Change(
        Key key,
        List<Object[]> rows,
        List<Table> tables,
        Action action,
        @Nullable CursorValue sort,
        OptionalLong version) {
    enum Action {
        WRITE,
        /** A deleted row, sent whole. */
        DELETE,
        /** A deleted row of which only the key was sent. */
        DELETE_KEY
    }

    Object[] row() {
        return rows.get(0);
    }
}
