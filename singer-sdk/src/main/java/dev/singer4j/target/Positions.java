package dev.singer4j.target;

import static java.util.stream.Collectors.toSet;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.state.Bookmarks;
import dev.singer4j.state.CursorValue;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds, in the state of another project's tap, the values that mark a place in the source. */
final class Positions {
    private static final List<String> NOT_A_POSITION = List.of(
            "currently_syncing",
            "starting_replication_value",
            "replication_key_signpost",
            "version",
            "activate_versions");

    private Positions() {}

    /** A stream's own part of a state, which is missing if it has none. */
    static JsonNode entry(JsonNode state, String key) {
        return Bookmarks.of(state, key).isMissingNode() ? state.path(key) : Bookmarks.of(state, key);
    }

    /** A hash of the values that mark a place, or 0 if there are none. */
    static long of(JsonNode node) {
        return of(node, "");
    }

    /** As {@link #of}, without the contexts that only name a stream's partitions. */
    static long resumable(JsonNode node) {
        return of(node, "context");
    }

    /** The hashes of the cursor values that a bookmark holds, such as one for each partition. */
    static Set<Long> valuesIn(JsonNode bookmark) {
        return leaves(bookmark)
                .flatMap(leaf -> CursorValue.of(leaf).stream())
                .map(CursorValue::hash)
                .collect(toSet());
    }

    private static Stream<JsonNode> leaves(JsonNode node) {
        return node.isObject()
                ? node.propertyStream()
                        .filter(field -> !field.getKey().equals("context"))
                        .flatMap(field -> leaves(field.getValue()))
                : node.isArray() ? node.valueStream().flatMap(Positions::leaves) : Stream.of(node);
    }

    /** Whether a state says that it cannot be resumed from where it stands. */
    static boolean isProvisional(JsonNode state) {
        return state.findValue("progress_markers") != null;
    }

    /** Whether a state shows that its tap had not finished. */
    static boolean isMidway(JsonNode state) {
        return isProvisional(state) || !Json.isAbsent(state.path("currently_syncing"));
    }

    /** What a state holds beside the parts of the known streams. */
    static JsonNode unclaimed(JsonNode state, Predicate<String> known) {
        if (!state.isObject()) {
            return state;
        }
        ObjectNode rest = Json.object();
        Stream.concat(state.propertyStream(), state.path(Bookmarks.KEY).propertyStream())
                .filter(part -> !known.test(part.getKey()) && !NOT_A_POSITION.contains(part.getKey()))
                .filter(part ->
                        !(part.getKey().equals(Bookmarks.KEY) && part.getValue().isObject()))
                .forEach(part -> rest.set(part.getKey(), part.getValue()));
        return rest;
    }

    private static long of(JsonNode node, String ignored) {
        long hash = node.isValueNode() ? ContentHash.of(node) : 0;
        if (node.isArray()) {
            for (JsonNode element : node) {
                hash += of(element, ignored);
            }
        }
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            long inner =
                    NOT_A_POSITION.contains(field.getKey()) || field.getKey().equals(ignored)
                            ? 0
                            : of(field.getValue(), ignored);
            hash += inner == 0 ? 0 : ContentHash.combine(ContentHash.of(field.getKey()), inner);
        }
        return hash;
    }
}
