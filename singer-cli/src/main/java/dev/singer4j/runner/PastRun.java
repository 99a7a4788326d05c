package dev.singer4j.runner;

import dev.singer4j.cli.Log;
import dev.singer4j.pipeline.RunReport;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.CursorValue;
import dev.singer4j.tap.Shard;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A run in the history.
 *
 * @param status running, succeeded or failed
 * @param streams as {@link #describe} gives them
 */
record PastRun(
        long id,
        Job job,
        String status,
        Instant startedAt,
        double seconds,
        String error,
        JsonNode streams,
        List<Notice> notices) {
    static final String KILLED = "Killed before it could finish.";

    private static final int BOOKMARK_CHARS = 60;

    /** A run that has not ended, and whose lock nobody holds, has died. */
    static PastRun of(ObjectNode row) {
        Job job = new Job(
                row.get("pipeline").asString(),
                row.get("environment").asString(),
                Shard.parse(row.get("shard").asString()));
        boolean killed = row.get("status").asString().equals("running") && !job.isRunning();
        return new PastRun(
                row.get("id").asLong(),
                job,
                killed ? "failed" : row.get("status").asString(),
                Instant.parse(row.get("started_at").asString()),
                row.get("seconds").doubleValue(0),
                killed ? KILLED : row.get("error").stringValue(""),
                Json.parse(row.get("streams").stringValue("[]")),
                Notice.listOf(Json.parse(row.get("notices").stringValue("[]"))));
    }

    static ArrayNode describe(RunReport report, Log log) {
        ArrayNode streams = Json.array();
        report.streams()
                .forEach(stream -> streams.addObject()
                        .put("stream", stream.stream())
                        .put("read", stream.read())
                        .put("loaded", stream.loaded())
                        .put("deleted", stream.deleted())
                        .put("rejected", stream.rejected())
                        .put("bookmark", brief(stream.bookmark(), log))
                        .set("schema_changes", Json.array(stream.changes()))
                        .set("drift", Json.array(stream.drift()))
                        .set("variant_columns", Json.array(stream.variants())));
        return streams;
    }

    static ArrayNode describe(List<Notice> notices) {
        return Json.array().addAll(notices.stream().map(Notice::toJson).toList());
    }

    /** A bookmark may be megabytes long, so only its gist is kept. */
    private static String brief(JsonNode bookmark, Log log) {
        String text = bookmark.isValueNode() || bookmark.has("replication_key_value")
                ? Cursor.valueIn(bookmark, "").map(CursorValue::text).orElse("")
                : Stream.of("partitions", "files")
                        .filter(key -> bookmark.path(key).isContainer())
                        .findFirst()
                        .map(key -> bookmark.get(key).size() + " "
                                + (bookmark.get(key).size() == 1 ? key.substring(0, key.length() - 1) : key))
                        .orElse(bookmark.isEmpty() ? "" : Json.text(bookmark));
        String masked = log.mask(text);
        return masked.length() <= BOOKMARK_CHARS ? masked : masked.substring(0, BOOKMARK_CHARS) + "...";
    }

    /** The changes that a user should hear of: all but the making of a stream's own first tables. */
    static Stream<String> drift(JsonNode streams) {
        return streams.valueStream()
                .flatMap(stream -> Json.texts(stream.path(stream.has("drift") ? "drift" : "schema_changes")).stream());
    }

    boolean failed() {
        return status.equals("failed");
    }

    long total(String count) {
        return streams.valueStream()
                .mapToLong(stream -> stream.path(count).asLong(0))
                .sum();
    }

    ObjectNode toJson() {
        return Json.object()
                .put("id", id)
                .put("pipeline", job.pipeline())
                .put("environment", job.environment().isEmpty() ? null : job.environment())
                .put("shard", job.shard().isWhole() ? null : job.shard().toString())
                .put("status", status)
                .put("started_at", startedAt.toString())
                .put("duration_seconds", BigDecimal.valueOf(seconds))
                .put("error", error.isEmpty() ? null : error)
                .set("streams", streams)
                .set("notices", describe(notices));
    }
}
