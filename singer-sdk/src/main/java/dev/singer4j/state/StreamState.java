package dev.singer4j.state;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One stream's entry in a state: a bookmark, or one for each partition, in the Meltano SDK's shape.
 *
 * @hidden
 */
public final class StreamState {
    private static final String PARTITIONS = "partitions";
    private static final String CONTEXT = "context";

    private final Map<Long, ObjectNode> partitions = new LinkedHashMap<>();
    private JsonNode whole;

    public StreamState(JsonNode entry) {
        whole = entry;
        for (JsonNode partition : entry.path(PARTITIONS)) {
            if (partition instanceof ObjectNode bookmark) {
                partitions.put(ContentHash.of(bookmark.path(CONTEXT)), bookmark);
            }
        }
    }

    /** The bookmark of a partition, or of the whole stream for an empty context. Missing if there is none. */
    public JsonNode bookmark(ObjectNode context) {
        JsonNode bookmark = context.isEmpty() ? whole : partitions.get(ContentHash.of(context));
        return bookmark == null ? MissingNode.getInstance() : bookmark;
    }

    public void update(ObjectNode context, ObjectNode bookmark) {
        if (context.isEmpty()) {
            whole = bookmark;
            partitions.clear();
        } else if (!bookmark.isEmpty()) {
            partitions.put(
                    ContentHash.of(context), Json.object().set(CONTEXT, context).setAll(bookmark));
        }
    }

    /** Takes a key out of every bookmark. */
    public void remove(String key) {
        if (whole instanceof ObjectNode bookmark) {
            whole = Json.object().setAll(bookmark).without(key);
        }
        partitions.replaceAll((context, bookmark) ->
                bookmark.has(key) ? Json.object().setAll(bookmark).without(key) : bookmark);
    }

    /** The bookmarks of the whole stream and of each partition. */
    public Stream<JsonNode> all() {
        return Stream.concat(Stream.of(whole), partitions.values().stream());
    }

    public int partitionCount() {
        return partitions.size();
    }

    public JsonNode toJson() {
        if (partitions.isEmpty()) {
            return whole.isMissingNode() ? Json.object() : whole;
        }
        ObjectNode entry = Json.object();
        entry.putArray(PARTITIONS).addAll(partitions.values());
        return entry;
    }
}
