package dev.singer4j.state;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Tells whether two answers of a source show the same version of a row.
 *
 * @param keys the key fields that the source itself sends
 * @param keyed whether the stream has a key at all
 * @hidden
 */
public record RowIdentity(List<String> keys, boolean keyed, Optional<String> cursor, CursorRule.Order order) {
    /** Other fields are left out where they can be, since some change with every request. */
    public long of(JsonNode record) {
        long hash = cursor.map(field -> ContentHash.of(Cursor.fieldOf(record, field)))
                .orElse(0L);
        for (String key : keys) {
            if (Json.isAbsent(record.path(key))) {
                return ContentHash.of(record);
            }
            hash = ContentHash.combine(hash, ContentHash.of(record.path(key)));
        }
        return keys.isEmpty() ? ContentHash.of(record) : hash;
    }

    /** Whether the promised order puts a record ahead of another. */
    public boolean precedes(JsonNode record, JsonNode other) {
        int sign =
                value(record).flatMap(own -> value(other).map(own::compareTo)).orElse(0);
        return order == CursorRule.Order.ASCENDING ? sign < 0 : order == CursorRule.Order.DESCENDING && sign > 0;
    }

    private Optional<CursorValue> value(JsonNode record) {
        return cursor.filter(field -> order != CursorRule.Order.ANY)
                .flatMap(field -> CursorValue.placed(Cursor.fieldOf(record, field)));
    }
}
