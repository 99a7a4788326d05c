package dev.singer4j.state;

import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Where a bookmark of either Singer family stands. Meltano's {@code progress_markers} are never a place to resume.
 *
 * @param highest the highest value that was read
 * @param settled no row can still turn up below this. It is missing if that is known of no value.
 * @param floor how far down the boundary reaches. A longer look-back would repeat the rows before that.
 * @param boundary the hashes of the rows that were sent, and that a resumed read meets again
 * @param places the hashes of those rows' cursor values, where they are not the highest
 * @hidden
 */
public record Position(
        Optional<CursorValue> highest,
        Optional<CursorValue> settled,
        Optional<CursorValue> floor,
        String boundary,
        String places) {
    static final String KEY = "replication_key";
    static final String VALUE = "replication_key_value";
    static final String SETTLED = "settled";
    static final String FLOOR = "boundary_from";
    static final String BOUNDARY = "boundary";
    static final String PLACES = "boundary_values";

    /** That of a first run. */
    public static final Position NONE = new Position(Optional.empty(), Optional.empty(), Optional.empty(), "", "");

    /** {@link #NONE}, unless the bookmark marks a place in this cursor field. */
    public static Position in(JsonNode bookmark, String field) {
        if (!fieldOf(bookmark).orElse(field).equals(field)) {
            return NONE;
        }
        Optional<CursorValue> highest =
                Cursor.valueIn(bookmark, field).flatMap(value -> CursorValue.placed(value.json()));
        Optional<CursorValue> settled = bookmark.has(SETTLED)
                ? highest.flatMap(value -> CursorValue.of(bookmark.get(SETTLED)).map(value::min))
                : highest;
        return new Position(
                highest,
                settled,
                settled.map(value -> CursorValue.of(bookmark.path(FLOOR)).orElse(value)),
                bookmark.path(BOUNDARY).stringValue(""),
                bookmark.path(PLACES).stringValue(""));
    }

    /** The cursor field that a bookmark names. */
    public static Optional<String> fieldOf(JsonNode bookmark) {
        return bookmark.path(KEY).stringValueOpt();
    }

    public boolean exists() {
        return highest.isPresent() || !boundary.isEmpty();
    }

    /** The inclusive lower bound of a run that resumes from here. */
    public Optional<CursorValue> start(CursorRule rule) {
        return settled.map(value -> rule.lookBack()
                        .map(lag -> lag.apply(value))
                        .orElse(value)
                        .max(floor.orElse(null))
                        .max(rule.earliest().orElse(null)))
                .or(rule::earliest);
    }

    /** An empty window may have left a time here before any record showed that the source writes numbers. */
    public Position spelledAs(Epoch epoch) {
        return new Position(
                highest.map(epoch::spell), settled.map(epoch::spell), floor.map(epoch::spell), boundary, places);
    }

    Position withoutPlaces() {
        return new Position(highest, settled, floor, boundary, "");
    }
}
