package dev.singer4j.target;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.state.Bookmarks;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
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
    private static final String WHOLE = "read_whole";
    private static final String STATE_KEYS = "state_keys";
    private static final String REPEATS = "repeats";
    private static final List<String> SHARED_KEYS = List.of(Bookmarks.KEY, "currently_syncing");

    /** The checkpoint of a destination that has stored none. */
    public static Checkpoint empty() {
        return new Checkpoint(Json.object(), Json.object());
    }

    Checkpoint withStream(StreamHeader header, StreamSink sink) {
        ObjectNode entry = Json.object().put(METHOD, sink.usualMethod().word());
        header.tap().or(() -> tapOf(header.name())).ifPresent(tap -> entry.put(TAP, tap));
        header.marker().flatMap(StreamMarker::bookmark).ifPresent(key -> entry.put(BOOKMARK, key));
        if (sink.needsWholeRead()) {
            entry.put(WHOLE, true);
        }
        if (streams.path(header.name()).has(STATE_KEYS)) {
            entry.set(STATE_KEYS, streams.get(header.name()).get(STATE_KEYS));
        }
        return new Checkpoint(state, Json.object().setAll(streams).set(header.name(), entry));
    }

    /** The hashes of a stream's rows that the state does not cover. */
    JsonNode repeatsOf(String stream) {
        return streams.path(stream).path(REPEATS);
    }

    Checkpoint withRepeats(String stream, ObjectNode repeats) {
        if (repeats.isEmpty() && repeatsOf(stream).isMissingNode()) {
            return this;
        }
        ObjectNode entry = streams.withObjectProperty(stream).deepCopy().without(REPEATS);
        return new Checkpoint(
                state,
                Json.object().setAll(streams).set(stream, repeats.isEmpty() ? entry : entry.set(REPEATS, repeats)));
    }

    /** With a state of the user's, from which other rows come again than from the stored one. */
    Checkpoint setTo(JsonNode other) {
        ObjectNode kept = streams.deepCopy();
        if (!other.equals(state)) {
            kept.propertyNames()
                    .forEach(stream -> kept.withObjectProperty(stream).remove(REPEATS));
        }
        return new Checkpoint(other, kept);
    }

    /**
     * This checkpoint, asking a tap of ours to send the earlier rows of a stream with a cursor again.
     *
     * @hidden
     */
    public Checkpoint rereading(String stream) {
        JsonNode asking = state.deepCopy();
        if (tapOf(stream).isPresent()
                && Bookmarks.of(asking, bookmarkOf(stream)) instanceof ObjectNode bookmark
                && bookmark.findValue("replication_key") != null) {
            bookmark.put(Bookmarks.REREAD, true);
        }
        return new Checkpoint(asking, streams);
    }

    /** The streams that a tap has loaded, and no longer offers. */
    List<String> missingFrom(StateMessage.Offer offer) {
        return streams.propertyNames().stream()
                .filter(stream -> tapOf(stream).equals(offer.tap()) && !offer.has(bookmarkOf(stream)))
                .toList();
    }

    private String bookmarkOf(String stream) {
        return streams.path(stream).path(BOOKMARK).stringValue(stream);
    }

    /**
     * Takes in a tap's state, and keeps what is stored for other streams: the tap's copies of that may be stale.
     *
     * @param announced the streams of this run
     * @param owned says whether a key under {@code bookmarks} is this run's to set
     */
    Checkpoint withState(JsonNode incoming, Set<String> announced, Predicate<String> owned) {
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
        Set<String> own = stateKeysOf(announced::contains);
        for (String key : stateKeysOf(stream -> !announced.contains(stream))) {
            if (state.has(key) && !merged.has(key) && !own.contains(key) && !announced.isEmpty()) {
                merged.set(key, state.get(key));
            }
        }
        ArrayNode keys = Json.array(object.propertyNames().stream()
                .filter(key -> !SHARED_KEYS.contains(key))
                .toList());
        ObjectNode noted = streams.deepCopy();
        announced.stream()
                .filter(stream -> tapOf(stream).isEmpty())
                .forEach(stream -> noted.withObjectProperty(stream).set(STATE_KEYS, keys));
        return new Checkpoint(merged, noted);
    }

    /** The top-level keys in which other projects' taps last kept the state of some streams. */
    private Set<String> stateKeysOf(Predicate<String> which) {
        return streams.propertyNames().stream()
                .filter(which)
                .flatMap(stream -> Json.texts(streams.get(stream).path(STATE_KEYS)).stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * Whether the last load of a stream asked for it to be read whole next time, other than for its load method.
     *
     * @hidden
     */
    public boolean needsWholeRead(String stream) {
        return streams.path(stream).has(WHOLE);
    }

    /**
     * The tap of ours that last loaded a stream.
     *
     * @hidden
     */
    public Optional<String> tapOf(String stream) {
        return streams.path(stream).path(TAP).stringValueOpt();
    }

    boolean knowsBookmark(String key) {
        return streams.has(key)
                || streams.valueStream()
                        .anyMatch(entry -> entry.path(BOOKMARK).stringValue("").equals(key));
    }

    /**
     * How a stream was last loaded.
     *
     * @hidden
     */
    public Optional<LoadMethod> methodOf(String stream) {
        return streams.path(stream)
                .path(METHOD)
                .stringValueOpt()
                .map(word -> LoadMethod.valueOf(word.toUpperCase(Locale.ROOT)));
    }

    /**
     * This checkpoint without the positions of some streams, so that a tap which resumes from it reads them whole.
     *
     * @hidden
     */
    public Checkpoint without(Predicate<String> forget) {
        if (!(state.deepCopy() instanceof ObjectNode rest)) {
            return streams.propertyNames().stream().anyMatch(forget) ? new Checkpoint(Json.object(), streams) : this;
        }
        ObjectNode bookmarks = rest.get(Bookmarks.KEY) instanceof ObjectNode object ? object : Json.object();
        Set<String> hidden = new TreeSet<>();
        for (String stream : streams.propertyNames()) {
            if (forget.test(stream)
                    && bookmarks.remove(bookmarkOf(stream)) == null
                    && rest.remove(stream) == null
                    && tapOf(stream).isEmpty()) {
                hidden.add(stream);
            }
        }
        if (hidden.isEmpty()) {
            return new Checkpoint(rest, streams);
        }
        // Another project's tap may keep a position under any key, so whatever belongs to no known stream goes too.
        List<String> unknownBookmarks = bookmarks.propertyNames().stream()
                .filter(key -> !knowsBookmark(key))
                .toList();
        List<String> unknownKeys = stateKeysOf(hidden::contains).stream()
                .filter(key -> rest.hasNonNull(key) && !streams.has(key))
                .toList();
        for (String other : streams.propertyNames()) {
            boolean shares =
                    !unknownBookmarks.isEmpty() || !Collections.disjoint(unknownKeys, stateKeysOf(other::equals));
            if (shares && !forget.test(other) && dependsOnUnknownKeys(other)) {
                throw new ConfigException(
                        "Stream '" + hidden.iterator().next() + "' has to be read whole, and the appended stream '"
                                + other
                                + "' has to resume, but the tap's state does not say which part is whose; load them in separate runs, each with its own state_id.");
            }
        }
        bookmarks.remove(unknownBookmarks);
        return new Checkpoint(rest.remove(unknownKeys), streams);
    }

    private boolean dependsOnUnknownKeys(String stream) {
        return methodOf(stream).equals(Optional.of(LoadMethod.APPEND))
                && tapOf(stream).isEmpty()
                && !state.has(stream)
                && Bookmarks.of(state, stream).isMissingNode();
    }
}
