package dev.singer4j.check;

import dev.singer4j.protocol.Json;
import dev.singer4j.state.Bookmarks;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.CursorValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * A position in a state that can be made out, in the shape of either Singer family.
 *
 * @param stream its key under {@code bookmarks}
 * @param context the partition that it belongs to; empty for the whole stream
 * @param field the field of the records that it is a value of, if that is known
 */
record Bookmark(String stream, JsonNode context, Optional<String> field, CursorValue value) {

    /** {@code cursors} gives the bookmark property of a stream, if its SCHEMA named one. */
    static List<Bookmark> in(JsonNode state, Function<String, Optional<String>> cursors) {
        List<Bookmark> found = new ArrayList<>();
        state.path(Bookmarks.KEY).forEachEntry((stream, entry) -> {
            Optional<String> cursor = cursors.apply(stream);
            of(stream, Json.object(), entry, cursor).ifPresent(found::add);
            entry.path("partitions")
                    .forEach(part ->
                            of(stream, part.path("context"), part, cursor).ifPresent(found::add));
        });
        return found;
    }

    private static Optional<Bookmark> of(String stream, JsonNode context, JsonNode entry, Optional<String> cursor) {
        Optional<String> field = entry.path("replication_key").stringValueOpt().or(() -> cursor);
        return Cursor.valueIn(entry, field.orElse(""))
                .filter(value -> field.isPresent() || entry.isObject())
                .map(value -> new Bookmark(stream, context, field, value));
    }

    /** Whether the value is known to be below this one. */
    boolean isAbove(CursorValue other) {
        return value.isComparableTo(other) && other.compareTo(value) < 0;
    }

    boolean isBelow(CursorValue other) {
        return value.isComparableTo(other) && other.compareTo(value) > 0;
    }

    String describe() {
        return "The bookmark of '" + stream + "'" + (context.isEmpty() ? "" : " for " + Json.text(context));
    }
}
