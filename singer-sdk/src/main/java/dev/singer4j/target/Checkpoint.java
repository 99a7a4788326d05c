package dev.singer4j.target;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.state.Bookmarks;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a destination stores with each commit.
 *
 * @param state the state, with the bookmarks of every tap that shares the {@code state_id}
 * @param streams for each stream ever loaded under that id, how it was loaded; opaque to destinations
 */
public record Checkpoint(JsonNode state, ObjectNode streams) {
    private static final String TAP = "tap";
    private static final String METHOD = "load_method";
    private static final String BOOKMARK = "bookmark";

    public static Checkpoint empty() {
        return new Checkpoint(Json.object(), Json.object());
    }

    Checkpoint withStream(StreamHeader header, LoadMethod method) {
        ObjectNode entry = Json.object().put(METHOD, method.word());
        header.tap().or(() -> tapOf(header.name())).ifPresent(tap -> entry.put(TAP, tap));
        header.marker().flatMap(StreamMarker::bookmark).ifPresent(key -> entry.put(BOOKMARK, key));
        return new Checkpoint(state, Json.object().setAll(streams).set(header.name(), entry));
    }

    /**
     * Takes in a tap's state, and keeps the stored bookmarks of other streams: the tap's copies of those may be stale.
     *
     * @param owned says whether a key under {@code bookmarks} is this run's to set
     */
    Checkpoint withState(JsonNode incoming, Predicate<String> owned) {
        JsonNode bookmarks = incoming.path(Bookmarks.KEY);
        if (!(incoming instanceof ObjectNode object) || !(bookmarks.isObject() || Json.isAbsent(bookmarks))) {
            return new Checkpoint(incoming, streams);
        }
        ObjectNode merged = object.deepCopy();
        state.path(Bookmarks.KEY).forEachEntry((key, bookmark) -> {
            if (!owned.test(key)) {
                merged.withObjectProperty(Bookmarks.KEY).set(key, bookmark);
            }
        });
        return new Checkpoint(merged, streams);
    }

    Optional<String> tapOf(String stream) {
        return streams.path(stream).path(TAP).stringValueOpt();
    }

    boolean knowsBookmark(String key) {
        return streams.has(key)
                || streams.valueStream()
                        .anyMatch(entry -> entry.path(BOOKMARK).stringValue("").equals(key));
    }

    /** How a stream was last loaded. */
    public Optional<LoadMethod> methodOf(String stream) {
        return streams.path(stream)
                .path(METHOD)
                .stringValueOpt()
                .map(word -> LoadMethod.valueOf(word.toUpperCase(Locale.ROOT)));
    }

    /** This checkpoint without the positions of some streams, so that a tap which resumes from it reads them whole. */
    public Checkpoint without(Predicate<String> forget) {
        if (!(state.deepCopy() instanceof ObjectNode rest)) {
            return streams.propertyNames().stream().anyMatch(forget) ? new Checkpoint(Json.object(), streams) : this;
        }
        ObjectNode bookmarks = rest.get(Bookmarks.KEY) instanceof ObjectNode object ? object : Json.object();
        boolean hidden = false;
        for (String stream : streams.propertyNames()) {
            if (forget.test(stream)) {
                boolean found =
                        bookmarks.remove(streams.get(stream).path(BOOKMARK).stringValue(stream)) != null;
                hidden |= !found && rest.remove(stream) == null && tapOf(stream).isEmpty();
            }
        }
        // Another project's tap may keep a position under any key. Whatever belongs to no known stream goes too,
        // unless it may be what keeps an appended stream from doubling.
        if (hidden
                && streams.propertyNames().stream()
                        .noneMatch(stream -> !forget.test(stream) && dependsOnUnknownKeys(stream))) {
            bookmarks.retain(bookmarks.propertyNames().stream()
                    .filter(this::knowsBookmark)
                    .toList());
            rest.retain(rest.propertyNames().stream()
                    .filter(key -> key.equals(Bookmarks.KEY) || streams.has(key))
                    .toList());
        }
        return new Checkpoint(rest, streams);
    }

    private boolean dependsOnUnknownKeys(String stream) {
        return methodOf(stream).equals(Optional.of(LoadMethod.APPEND))
                && tapOf(stream).isEmpty()
                && !state.has(stream)
                && Bookmarks.of(state, stream).isMissingNode();
    }
}
