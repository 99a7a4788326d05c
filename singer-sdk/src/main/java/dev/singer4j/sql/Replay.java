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
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Loads the records in {@code _singer_rejects} under the present settings. Those that still do not fit are kept. */
final class Replay {
    private static final int PAGE_ROWS = 500;

    private record Reject(long id, RecordMessage message, JsonNode rules, Optional<Long> rowId) {}

    private final SqlDestination destination;
    private final TargetContext context;
    private final Database db;
    private final LoadRun run;
    private final Map<String, StreamLoad> streams = new LinkedHashMap<>();

    Replay(SqlDestination destination, TargetContext context) {
        this.destination = destination;
        this.context = context;
        db = destination.workspace().db;
        run = destination.workspace().run;
    }

    void run() {
        // The schema that these records broke is not stored, so they wait until validation is turned off.
        String waiting = db.name(Bookkeeping.REJECTS) + " WHERE NOT superseded AND reject_id < " + run.firstId()
                + (context.get(TargetSettings.VALIDATE_RECORDS) ? " AND action <> '" + Rejects.INVALID + "'" : "");
        for (List<Reject> page = page(waiting, 0);
                !page.isEmpty();
                page = page(waiting, page.get(page.size() - 1).id())) {
            page.stream()
                    .collect(Collectors.groupingBy(
                            reject -> reject.message().stream(), LinkedHashMap::new, Collectors.toList()))
                    .forEach(this::load);
        }
        streams.values().forEach(stream -> stream.finish(false));
        db.execute("DELETE FROM " + waiting);
        destination.commit(destination.checkpoint(), true);
        destination.succeed();
        context.log().info("Replayed " + run.records + " records, of which " + run.rejected + " were rejected again.");
    }

    private List<Reject> page(String waiting, long afterId) {
        return db.query(
                "SELECT * FROM " + waiting + " AND reject_id > " + afterId + " ORDER BY reject_id LIMIT " + PAGE_ROWS,
                row -> new Reject(
                        row.getLong("reject_id"),
                        new RecordMessage(
                                row.getString("stream"),
                                RecordData.of((ObjectNode) Json.parse(row.getString("record"))),
                                row.getObject("record_version") == null
                                        ? OptionalLong.empty()
                                        : OptionalLong.of(row.getLong("record_version")),
                                Optional.empty(),
                                row.getLong("line")),
                        Json.parse(row.getString("rules")),
                        row.getObject("row_id") == null ? Optional.empty() : Optional.of(row.getLong("row_id"))));
    }

    private void load(String name, List<Reject> rejects) {
        StreamLoad stream = streams.computeIfAbsent(
                name,
                unopened -> destination.open(
                        header(name, rejects.get(rejects.size() - 1).rules())));
        stream.removeRows(rejects.stream()
                .flatMap(reject -> reject.rowId().stream())
                .map(id -> new Object[] {id})
                .toList());
        rejects.forEach(reject -> stream.write(reject.message()));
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
