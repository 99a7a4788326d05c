package dev.singer4j.sql;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.RecordData;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.target.StreamHeader;
import dev.singer4j.target.TargetContext;
import dev.singer4j.target.TargetSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Loads the records in {@code _singer_rejects} under the present settings. Those that still do not fit are kept. */
final class Replay {
    private static final int PAGE_ROWS = 500;

    private record Reject(long id, RecordMessage message, Optional<Long> rowId) {}

    private final SqlDestination destination;
    private final TargetContext context;
    private final Database db;
    private final LoadRun run;

    Replay(SqlDestination destination, TargetContext context) {
        this.destination = destination;
        this.context = context;
        db = destination.workspace().db;
        run = destination.workspace().run;
    }

    static List<String> stateIdsWithRejects(Database db) {
        return db.query(
                "SELECT state_id FROM " + db.name(Bookkeeping.LOADS) + " WHERE load_id IN (SELECT load_id FROM "
                        + db.name(Bookkeeping.REJECTS)
                        + " WHERE NOT superseded) GROUP BY state_id ORDER BY min(load_id)",
                row -> row.getString(1));
    }

    void run() {
        Map<String, JsonNode> lastRules = new LinkedHashMap<>();
        db.query(
                "SELECT stream, rules FROM " + db.name(Bookkeeping.REJECTS)
                        + " WHERE reject_id IN (SELECT max(reject_id) FROM " + db.name(Bookkeeping.REJECTS) + " WHERE "
                        + waiting() + " GROUP BY stream) ORDER BY reject_id",
                row -> lastRules.put(row.getString(1), Json.parse(row.getString(2))) == null);
        String prefix = context.get(LoadSettings.TABLE_PREFIX);
        lastRules.forEach((id, rules) -> {
            if (rules.path(LoadSettings.TABLE_PREFIX.key()).stringValue("").equals(prefix)) {
                replay(id, header(id.substring(prefix.length()), rules));
            }
        });
        destination.commit(destination.checkpoint(), true);
        destination.succeed();
        context.log().info("Replayed " + run.records + " records, of which " + run.rejected + " were rejected again.");
    }

    /** The schema that invalid records broke is not stored, so they wait until validation is turned off. */
    private String waiting() {
        String loads = db.name(Bookkeeping.LOADS);
        return "NOT superseded AND reject_id < " + run.firstId() + " AND load_id IN (SELECT load_id FROM " + loads
                + " WHERE state_id = (SELECT state_id FROM " + loads + " WHERE load_id = " + run.id + "))"
                + (context.get(TargetSettings.VALIDATE_RECORDS) ? " AND action <> '" + Rejects.INVALID + "'" : "");
    }

    private void replay(String id, StreamHeader header) {
        StreamLoad stream = destination.open(header);
        String waiting = db.name(Bookkeeping.REJECTS) + " WHERE " + "stream = ? AND " + waiting();
        for (List<Reject> page = page(waiting, id, header.name(), 0);
                !page.isEmpty();
                page = page(
                        waiting, id, header.name(), page.get(page.size() - 1).id())) {
            stream.removeRows(page.stream()
                    .flatMap(reject -> reject.rowId().stream())
                    .map(rowId -> new Object[] {rowId})
                    .toList());
            page.forEach(reject -> stream.write(reject.message()));
        }
        stream.finish(false);
        db.execute("DELETE FROM " + waiting, id);
    }

    private List<Reject> page(String waiting, String id, String stream, long afterId) {
        return db.query(
                "SELECT * FROM " + waiting + " AND reject_id > " + afterId + " ORDER BY reject_id LIMIT " + PAGE_ROWS,
                row -> new Reject(
                        row.getLong("reject_id"),
                        new RecordMessage(
                                stream,
                                RecordData.of((ObjectNode) Json.parse(row.getString("record"))),
                                row.getObject("record_version") == null
                                        ? OptionalLong.empty()
                                        : OptionalLong.of(row.getLong("record_version")),
                                Optional.empty(),
                                row.getLong("line")),
                        row.getObject("row_id") == null ? Optional.empty() : Optional.of(row.getLong("row_id"))),
                id);
    }

    /** Stands in for the SCHEMA and the tap's hint, as of the last load. */
    private StreamHeader header(String name, JsonNode rules) {
        ObjectNode schema = Json.object();
        Json.texts(rules.path("fields"))
                .forEach(field -> schema.withObjectProperty("properties").putObject(field));
        ObjectNode hints = rules.withObjectProperty("hints");
        destination
                .checkpoint()
                .methodOf(name)
                .ifPresent(method -> hints.put(LoadSettings.LOAD_METHOD.key(), method.word()));
        // It counts as resumed, since rejects are only a part of the stream.
        StreamMarker marker =
                new StreamMarker(Optional.empty(), false, Optional.of("rejects"), Optional.empty(), hints);
        return new StreamHeader(
                name,
                Optional.of(new SchemaMessage(
                        name, schema, Json.texts(rules.path("keys")), List.of(), Optional.of(marker))));
    }
}
