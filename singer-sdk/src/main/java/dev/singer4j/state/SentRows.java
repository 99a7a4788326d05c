package dev.singer4j.state;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Knows the rows of a bookmark's boundary again, also after the stream's fields have changed. */
final class SentRows {
    private final RowCounts hashes;
    private final RowCounts places;
    private final FieldChanges changes;
    private int othersLeft;

    SentRows(Position position, FieldChanges changes) {
        hashes = RowCounts.decode(position.boundary());
        places = RowCounts.decode(position.places());
        othersLeft = hashes.size() - places.size();
        this.changes = changes;
    }

    /** Each remembered row accounts for one record. {@code passed} says that it may be one of those whose places are not listed. */
    Cursor.Admission match(ObjectNode record, @Nullable CursorValue value, boolean passed) {
        if (hashes.isUsedUp()) {
            return Cursor.Admission.NEW;
        }
        if (hashes.take(ContentHash.of(record))
                || (!changes.added().isEmpty()
                        && hashes.take(
                                ContentHash.of(Json.object().setAll(record).without(changes.added()))))) {
            takePlace(value, true);
            return Cursor.Admission.SENT;
        }
        // A row's old form cannot be made from its new one, so only their places and number are left to go by.
        return changes.altersRows() && takePlace(value, passed) && hashes.takeAny()
                ? Cursor.Admission.LIKELY_SENT
                : Cursor.Admission.NEW;
    }

    private boolean takePlace(@Nullable CursorValue value, boolean passed) {
        return (!places.isUsedUp() && places.take(hashOf(value))) || (passed && othersLeft-- > 0);
    }

    static long hashOf(@Nullable CursorValue value) {
        return value == null ? 0 : value.hash();
    }

    LongStream unmatchedPlaces() {
        return places.untaken();
    }

    LongStream unmatched() {
        return hashes.untaken();
    }

    int size() {
        return hashes.size();
    }
}
