package dev.singer4j.sql;

import dev.singer4j.protocol.Json;
import dev.singer4j.state.StateId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;

/**
 * Who loads a table.
 *
 * @param tap empty for another project's tap, whose name is unknown
 * @param shard {@code I/N}, or empty for a run without shards
 * @param formatOne whether it has written the table only in format 1, which let anyone do so
 */
record Owner(String stateId, String tap, String shard, String tablePrefix, boolean formatOne) {
    String pipeline() {
        return StateId.parse(stateId).name();
    }

    String shardCount() {
        return shard.substring(shard.indexOf('/') + 1);
    }

    /** Shards count as one: by the pipeline's name, or in pipes, where each has a name of its own, by their shares. */
    boolean isSameAs(Owner other) {
        if (!tablePrefix.equals(other.tablePrefix)) {
            return false;
        }
        return pipeline().equals(other.pipeline())
                || (StateId.parse(stateId).shard().isEmpty()
                        && StateId.parse(other.stateId).shard().isEmpty()
                        && tap.equals(other.tap)
                        && shardCount().equals(other.shardCount())
                        && !shard.equals(other.shard));
    }

    String describe() {
        return (tap.isEmpty() ? "" : tap + " under ") + "the state_id '" + pipeline() + "'"
                + (tablePrefix.isEmpty() ? "" : " with the table_prefix '" + tablePrefix + "'");
    }

    static String toText(List<Owner> owners) {
        ArrayNode json = Json.array();
        owners.forEach(owner -> json.addObject()
                .put("state_id", owner.stateId)
                .put("tap", owner.tap)
                .put("shard", owner.shard)
                .put("table_prefix", owner.tablePrefix)
                .put("format_1", owner.formatOne));
        return Json.text(json);
    }

    static List<Owner> parse(@Nullable String text) {
        return Json.parse(text == null ? "[]" : text)
                .valueStream()
                .map(json -> new Owner(
                        json.path("state_id").asString(),
                        json.path("tap").asString(),
                        json.path("shard").asString(),
                        json.path("table_prefix").asString(""),
                        json.path("format_1").asBoolean()))
                .toList();
    }
}
