package dev.singer4j.spark;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A position in a stream: the Singer state of each shard, and the staged records that led there from the offset before.
 * It is plain JSON in Spark's offset log.
 */
final class SingerOffset extends Offset {
    private static final int FORMAT = 1;

    /**
     * One shard's part.
     *
     * @param state as JSON
     * @param total the records of all batches up to this one
     * @param file where this batch's records are staged, if there are any
     */
    record Share(String state, long total, @Nullable String file) implements Serializable {
        static final Share START = new Share("{}", 0, null);
    }

    final String stream;
    final long batch;
    final List<Share> shares;

    SingerOffset(String stream, long batch, List<Share> shares) {
        this.stream = stream;
        this.batch = batch;
        this.shares = List.copyOf(shares);
    }

    static SingerOffset parse(String text) {
        JsonNode json = Json.parse(text);
        if (json.path("singer").intValue(0) != FORMAT) {
            throw new ConfigException(
                    "The checkpoint is that of another source or a newer singer4j; use a new checkpoint location.");
        }
        return new SingerOffset(
                json.path("stream").stringValue(),
                json.path("batch").longValue(),
                json.path("shards")
                        .valueStream()
                        .map(share -> new Share(
                                Json.exactText(share.path("state")),
                                share.path("total").longValue(),
                                share.path("file").stringValueOpt().orElse(null)))
                        .toList());
    }

    @Override
    public String json() {
        ObjectNode json =
                Json.object().put("singer", FORMAT).put("stream", stream).put("batch", batch);
        ArrayNode shards = json.putArray("shards");
        for (Share share : shares) {
            ObjectNode entry = shards.addObject().put("total", share.total()).set("state", Json.parse(share.state()));
            if (share.file() != null) {
                entry.put("file", share.file());
            }
        }
        return Json.exactText(json);
    }
}
