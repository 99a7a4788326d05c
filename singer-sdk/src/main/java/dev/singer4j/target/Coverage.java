package dev.singer4j.target;

import dev.singer4j.schema.ContentHash;
import dev.singer4j.state.Bookmarks;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Decides whether another project's STATE really covers the rows appended before it. Some taps send one that they
 * cannot resume from, and rows committed with it would be appended again after a crash.
 */
final class Coverage {
    private static final List<String> NOT_A_POSITION = List.of(
            "currently_syncing",
            "starting_replication_value",
            "replication_key_signpost",
            "version",
            "activate_versions");

    private final Set<String> uncovered = new HashSet<>();
    private boolean uncommitted;
    private JsonNode previous;

    Coverage(JsonNode storedState) {
        previous = storedState;
    }

    void appended(String stream) {
        uncovered.add(stream);
        uncommitted = true;
    }

    boolean covers(JsonNode state) {
        JsonNode before = previous;
        previous = state;
        uncovered.removeIf(stream -> hasMoved(stream, before, state));
        return uncovered.isEmpty() && !(uncommitted && state.findValue("progress_markers") != null);
    }

    void committed() {
        uncommitted = false;
    }

    private static boolean hasMoved(String stream, JsonNode before, JsonNode after) {
        boolean own = !Bookmarks.of(after, stream).isMissingNode();
        long position = position(own ? Bookmarks.of(after, stream) : after);
        return position != 0 && position != position(own ? Bookmarks.of(before, stream) : before);
    }

    /** A hash of the values that mark a place, or 0 if there are none. */
    private static long position(JsonNode node) {
        long hash = node.isValueNode() ? ContentHash.of(node) : 0;
        if (node.isArray()) {
            for (JsonNode element : node) {
                hash += position(element);
            }
        }
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            long inner = NOT_A_POSITION.contains(field.getKey()) ? 0 : position(field.getValue());
            hash += inner == 0 ? 0 : ContentHash.combine(ContentHash.of(field.getKey()), inner);
        }
        return hash;
    }
}
