package dev.singer4j.state;

import dev.singer4j.protocol.Json;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A bookmark that can no longer be resumed from, such as one on another field. While the stream is read anew, it still
 * tells which rows were sent before.
 *
 * @hidden
 */
public final class FormerBookmark {
    /** Where the new bookmark keeps it until that read has finished. */
    public static final String KEY = "former";

    private final JsonNode bookmark;
    private final String field;
    private final Position position;
    private final SentRows boundary;
    private final Optional<FormerBookmark> earlier;

    /** {@code ownField} is for a bookmark that names none. */
    public FormerBookmark(JsonNode bookmark, String ownField, FieldChanges changes) {
        this.bookmark = bookmark;
        field = Position.fieldOf(bookmark).orElse(ownField);
        position = Position.in(bookmark, field);
        boundary = new SentRows(changes.retyped().contains(field) ? position.withoutPlaces() : position, changes);
        earlier = within(bookmark, ownField, changes);
    }

    /** The one that a bookmark keeps. */
    public static Optional<FormerBookmark> within(JsonNode bookmark, String ownField, FieldChanges changes) {
        return bookmark.optional(KEY).map(former -> new FormerBookmark(former, ownField, changes));
    }

    /** Whether a record was sent under this bookmark. Empty if its value is of another kind, so that nothing tells. */
    public Optional<Boolean> hasSent(ObjectNode record) {
        Optional<CursorValue> value = CursorValue.placed(Cursor.fieldOf(record, field));
        if (value.isPresent()
                && !position.highest().map(value.get()::isComparableTo).orElse(true)) {
            return Optional.empty();
        }
        boolean passed = value.isEmpty()
                || position.highest()
                        .filter(highest -> value.get().compareTo(highest) <= 0)
                        .isPresent();
        boolean sent = value.flatMap(own -> position.floor().filter(floor -> own.compareTo(floor) < 0))
                        .isPresent()
                || boundary.match(record, value.orElse(null), passed) != Cursor.Admission.NEW;
        return sent || earlier.isEmpty() ? Optional.of(sent) : earlier.get().hasSent(record);
    }

    /** Without the rows that have been met again. */
    public ObjectNode toJson() {
        ObjectNode json = Json.object().put(Position.KEY, field);
        position.highest().ifPresent(value -> json.set(Position.VALUE, value.json()));
        for (String key : new String[] {Position.SETTLED, Position.FLOOR}) {
            bookmark.optional(key).ifPresent(value -> json.set(key, value));
        }
        earlier.ifPresent(former -> json.set(KEY, former.toJson()));
        return json.put(Position.PLACES, RowCounts.encode(boundary.unmatchedPlaces()))
                .put(Position.BOUNDARY, RowCounts.encode(boundary.unmatched()));
    }
}
