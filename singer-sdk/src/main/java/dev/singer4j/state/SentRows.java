package dev.singer4j.state;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import java.util.stream.LongStream;
import tools.jackson.databind.node.ObjectNode;

/** Knows the rows of a bookmark's boundary again, also after the stream's fields have changed. */
final class SentRows {
    private final RowCounts hashes;
    private final FieldChanges changes;

    SentRows(Position position, FieldChanges changes) {
        hashes = RowCounts.decode(position.boundary());
        this.changes = changes;
    }

    /** Each remembered row accounts for one record. {@code passed} says that an earlier run has read beyond this one's place. */
    Cursor.Admission match(ObjectNode record, boolean passed) {
        if (hashes.isUsedUp()) {
            return Cursor.Admission.NEW;
        }
        if (hashes.take(ContentHash.of(record))
                || (!changes.added().isEmpty()
                        && hashes.take(
                                ContentHash.of(Json.object().setAll(record).without(changes.added()))))) {
            return Cursor.Admission.SENT;
        }
        // A row's old form cannot be made from its new one, so only their number is left to go by.
        return changes.altersRows() && passed && hashes.takeAny() ? Cursor.Admission.LIKELY_SENT : Cursor.Admission.NEW;
    }

    LongStream unmatched() {
        return hashes.untaken();
    }

    int size() {
        return hashes.size();
    }
}
