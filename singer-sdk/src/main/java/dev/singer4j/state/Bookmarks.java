package dev.singer4j.state;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Looks into the {@code bookmarks} of a state.
 *
 * @hidden
 */
public final class Bookmarks {
    public static final String KEY = "bookmarks";

    /** True in the bookmark of a stream with keys and a cursor, whose target has lost or never had some of its values. */
    public static final String REREAD = "reread";

    private Bookmarks() {}

    public static JsonNode of(JsonNode state, String stream) {
        return state.path(KEY).path(stream);
    }

    /** The hash by which a tap tells a target where it resumed. Empty where there is nothing to resume from. */
    public static Optional<String> fingerprint(JsonNode state, String stream) {
        JsonNode bookmark = of(state, stream);
        boolean blank = Json.isAbsent(bookmark) || (bookmark.isContainer() && bookmark.isEmpty());
        return blank ? Optional.empty() : Optional.of(ContentHash.hex(bookmark));
    }
}
