package dev.singer4j.target;

import dev.singer4j.state.Bookmarks;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Decides whether another project's STATE really covers the rows appended before it. Some taps send one that they
 * cannot resume from, and rows committed with it would be appended again after a crash.
 */
final class Coverage {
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
        return uncovered.isEmpty() && !(uncommitted && Positions.isProvisional(state));
    }

    void committed() {
        uncommitted = false;
    }

    private static boolean hasMoved(String stream, JsonNode before, JsonNode after) {
        boolean own = !Bookmarks.of(after, stream).isMissingNode();
        long position = Positions.of(own ? Bookmarks.of(after, stream) : after);
        return position != 0 && position != Positions.of(own ? Bookmarks.of(before, stream) : before);
    }
}
