package dev.singer4j.tap;

import dev.singer4j.state.CursorValue;
import dev.singer4j.state.FieldChanges;
import dev.singer4j.state.Horizon;
import dev.singer4j.state.Position;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a source that can look into itself, such as a database, finds before a read by its cursor.
 *
 * @hidden
 */
public interface Survey {
    /**
     * Where a read resumes.
     *
     * @param start the inclusive lower bound, unless earlier rows are read again
     * @param rereadsAll whether every row below that is to come again, and not only those with a value in an added field
     * @param notes what {@link #notes} last gave; missing if there are none
     * @hidden
     */
    record Resumption(
            Position position, Optional<CursorValue> start, FieldChanges changes, boolean rereadsAll, JsonNode notes) {}

    /**
     * What has become of the rows below the lower bound.
     *
     * @hidden
     */
    enum Earlier {
        /** They are as they were read. */
        STAND,
        /** Some have turned up since. They are the only ones that come. */
        LATE,
        /** Some may have turned up since. They come among rows that were sent, in a stream with keys. */
        LATE_AMONG_OTHERS,
        /** They may be others than those that were read. The stream, which has keys, is read anew. */
        IN_DOUBT,
        /** They are others than those that were read. The stream is read anew. */
        REPLACED
    }

    Earlier earlier();

    Horizon horizon();

    /** In place of {@link TapStream#records}. */
    Stream<?> records(Slice slice);

    /** What the bookmark is to keep for the next survey. */
    ObjectNode notes();
}
