package dev.singer4j.tapsql;

import dev.singer4j.state.CursorValue;
import dev.singer4j.tap.Survey;
import dev.singer4j.tapsql.Witnesses.Finding;
import java.util.List;
import java.util.Optional;

/** What has become of a table's rows below its bookmark. */
enum Continuity {
    /** The newest row that was read is still there. */
    UNBROKEN,
    /** Rows have been edited or deleted, as in any table. */
    ORDINARY,
    /** Either its rows have all been edited, or it has been filled anew. */
    IN_DOUBT,
    /** It has been emptied, and filled with other rows. */
    REPLACED;

    /** {@code moved} says that the table's storage is another than at the last run. */
    static Continuity of(CursorScan scan, Witnesses witnesses, Survey.Resumption from, boolean moved) {
        Optional<CursorValue> bookmark = from.position().highest();
        if (bookmark.isEmpty() || !scan.isOrdered()) {
            return ORDINARY;
        }
        List<Finding> findings = witnesses.examine(scan::rowsAt);
        if (findings.equals(List.of(Finding.INTACT))) {
            return UNBROKEN;
        }
        Optional<CursorValue> lowest = scan.lowest().filter(bookmark.get()::isComparableTo);
        if (lowest.filter(value -> value.compareTo(bookmark.get()) > 0).isPresent() || scan.isEmpty()) {
            return ORDINARY;
        }
        boolean fellBack = scan.endsBelow(bookmark.get());
        if (findings.isEmpty()) {
            return fellBack && scan.isKeyed() ? IN_DOUBT : ORDINARY;
        }
        boolean akin = findings.contains(Finding.AKIN);
        if (from.changes().altersRows()) {
            // Every row looks edited then, and a change of type moves the storage.
            return fellBack && !akin && !findings.contains(Finding.INTACT) && findings.contains(Finding.OTHER)
                    ? REPLACED
                    : fellBack && scan.isKeyed() ? IN_DOUBT : ORDINARY;
        }
        boolean contradicted = akin
                || findings.contains(Finding.OTHER)
                || lowest.flatMap(value -> witnesses.lowest().filter(first -> value.compareTo(first) < 0))
                        .isPresent();
        if (findings.contains(Finding.INTACT)) {
            return fellBack && (contradicted || moved) && scan.isKeyed() ? IN_DOUBT : ORDINARY;
        }
        if ((contradicted && fellBack) || (moved && !akin)) {
            return REPLACED;
        }
        return contradicted || (fellBack && scan.isKeyed()) ? IN_DOUBT : ORDINARY;
    }
}
