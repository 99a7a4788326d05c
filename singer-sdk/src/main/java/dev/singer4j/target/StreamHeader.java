package dev.singer4j.target;

import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StreamMarker;
import java.util.Optional;

/**
 * What is known about a stream when it first appears.
 *
 * @param schema empty if a record came before any SCHEMA
 */
public record StreamHeader(String name, Optional<SchemaMessage> schema) {

    /** Present if the tap, or a runner on its behalf, promises to mark the end of a good run. */
    public Optional<StreamMarker> marker() {
        return schema.flatMap(SchemaMessage::marker);
    }

    /** The name of the tap, if it is built on singer4j. */
    public Optional<String> tap() {
        return marker().flatMap(StreamMarker::tap);
    }

    /** The share, as {@code I/N}, unless the tap sends the whole stream. */
    public Optional<String> shard() {
        return marker().flatMap(StreamMarker::shard);
    }

    /** Whether the tap says that it started from a bookmark. */
    public boolean resumed() {
        return marker().flatMap(StreamMarker::from).isPresent();
    }

    boolean says(StreamMarker.Trait trait) {
        return marker().filter(marker -> marker.has(trait)).isPresent();
    }

    /** The stream's key under {@code bookmarks}. */
    public String bookmark() {
        return marker().flatMap(StreamMarker::bookmark).orElse(name);
    }
}
