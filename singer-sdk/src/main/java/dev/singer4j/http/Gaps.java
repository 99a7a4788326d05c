package dev.singer4j.http;

import dev.singer4j.ExternalException;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.StreamDefinition;

/** Reports what a listing has not shown, so that no row is retired for its absence and no bookmark passes it. */
record Gaps(StreamDefinition definition, Slice slice) {
    /** An answer stands in the place of records. {@code midway} says that others came before it, or with it. */
    void passOver(Request request, boolean midway) {
        if (midway && definition.mustReadToTheEnd()) {
            throw new ExternalException("A rule ignores the answer to " + request
                    + ", or what it lacks, but that would let the bookmark of '" + definition.name()
                    + "' pass unread pages; ignore it only on a first page, or declare the cursor sorted.");
        }
        slice.skipped("a rule ignores the answer to " + request + ", or what it lacks");
    }

    void unchanged() {
        slice.unchanged();
    }

    /** Some APIs answer so when nothing matches, which is usual for a cursor. */
    void nothingCame(Request request) {
        if (definition.identity().cursor().isEmpty()) {
            slice.skipped("the answer to " + request
                    + " holds no list, not even an empty one; if that means no rows, accept it by a rule");
        } else if (slice.end().isEmpty()) {
            slice.unchanged();
        }
    }

    void doubt(String reason) {
        slice.skipped(reason);
    }
}
