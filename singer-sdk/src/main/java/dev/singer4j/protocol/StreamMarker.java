package dev.singer4j.protocol;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a sender says about a stream under {@code x-singer4j}.
 *
 * @param tap the tap's name; empty when a runner vouches for another project's tap
 * @param snapshot whether these records are the whole table
 * @param from a hash of the bookmark that the tap resumed from
 * @param bookmark the key of the stream's bookmark, where that is not its name
 * @param hints load settings that the tap suggests, such as {@code load_method}
 */
public record StreamMarker(
        Optional<String> tap, boolean snapshot, Optional<String> from, Optional<String> bookmark, ObjectNode hints) {

    /**
     * The key, among the hints and in a state, that names a shard as {@code I/N}.
     *
     * @hidden
     */
    public static final String SHARD = "shard";

    /**
     * What a tap may say of a stream, each as a hint that is true.
     *
     * @hidden
     */
    public enum Trait {
        /** The types in this SCHEMA come from values, and not from the source's own declaration. */
        INFERRED,
        /** The records are those of a range that no bookmark covers. */
        BACKFILL,
        /** The keys are for a new table. One that exists keeps its own, or its lack of any. */
        SUGGESTED_KEYS,
        /** A declared field that a record lacks has not changed. */
        PARTIAL_RECORDS,
        /** Earlier rows come again, as far as a change of the schema calls for it. */
        REREADS,
        /** No other stream follows this one. */
        LAST;

        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * Whether the tap says so.
     *
     * @hidden
     */
    public boolean has(Trait trait) {
        return hints.path(trait.key()).booleanValue(false);
    }

    /**
     * This marker, saying that too.
     *
     * @hidden
     */
    public StreamMarker with(Trait trait) {
        return new StreamMarker(tap, snapshot, from, bookmark, hints.deepCopy().put(trait.key(), true));
    }

    /** The share of the stream that these records are, unless they are all of it. */
    public Optional<String> shard() {
        return hints.path(SHARD).stringValueOpt();
    }

    static StreamMarker fromJson(ObjectNode json) {
        return new StreamMarker(
                json.path("tap").stringValueOpt(),
                json.path("snapshot").booleanValue(false),
                json.path("from").stringValueOpt(),
                json.path("bookmark").stringValueOpt(),
                json.deepCopy().remove(List.of("tap", "snapshot", "from", "bookmark")));
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object();
        tap.ifPresent(name -> json.put("tap", name));
        json.put("snapshot", snapshot);
        from.ifPresent(hash -> json.put("from", hash));
        bookmark.ifPresent(key -> json.put("bookmark", key));
        return json.setAll(hints);
    }
}
