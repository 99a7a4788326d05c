package dev.singer4j.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import dev.singer4j.protocol.RecordMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One stream's rows in {@code _singer_rejects}. A reject is superseded when a later record of its key is loaded. */
final class Rejects {
    static final String BAD_KEY = "bad_key";
    static final String INVALID = "invalid";

    private static final List<SqlTable.SqlColumn> KEY_HASH =
            List.of(new SqlTable.SqlColumn("key_hash", ColumnType.INTEGER));
    private static final int SUPERSEDED = Bookkeeping.REJECTS.columns().size() - 1;

    private final Database db;
    private final LoadRun run;
    private final String stream;
    private final String id;
    private final Ownership ownership;
    private final KeyFilter rejectedKeys;
    private final long firstSupersedable;
    private final boolean hadOpen;
    private final Map<String, Long> counts = new TreeMap<>();
    private final Map<Long, List<Object[]>> waitingByKey = new HashMap<>();
    private List<Object[]> waiting = new ArrayList<>();
    private Set<Long> superseded = new HashSet<>();
    private String firstReason = "";

    /** During a replay, the rejects that wait their turn are later than the one being loaded, and are left alone. */
    Rejects(Database db, LoadRun run, Layout layout, Ownership ownership, KeyFilter rejectedKeys, boolean replaying) {
        this.db = db;
        this.run = run;
        this.stream = layout.stream;
        this.id = layout.id;
        this.ownership = ownership;
        this.rejectedKeys = rejectedKeys;
        this.firstSupersedable = replaying ? run.firstId() : 0;
        hadOpen = !db.query(
                        "SELECT key_hash FROM " + db.name(Bookkeeping.REJECTS) + " WHERE " + open(),
                        row -> row.getObject(1) != null && rejectedKeys.add(row.getLong(1)),
                        db.storable(id))
                .isEmpty();
    }

    private String open() {
        return ownership.own("stream = ? AND NOT superseded AND reject_id >= " + firstSupersedable, "load_id");
    }

    /**
     * Keeps a record whole, and returns roughly the memory that takes.
     *
     * @param rowId the row that holds what was loaded of it, where no key identifies that
     */
    int add(
            RecordMessage message,
            String action,
            String reason,
            LoadRules rules,
            @Nullable Key key,
            @Nullable Object rowId) {
        String record = Json.exactText(message.record());
        Object[] row = Bookkeeping.row(
                db,
                Bookkeeping.REJECTS,
                run.nextId(),
                run.id,
                id,
                message.line(),
                action,
                "The record " + reason + ".",
                record,
                message.version().isPresent() ? message.version().getAsLong() : null,
                Json.text(rules.toJson()),
                key == null ? null : key.hash,
                rowId,
                false);
        waiting.add(row);
        if (key != null) {
            rejectedKeys.add(key.hash);
            waitingByKey.computeIfAbsent(key.hash, hash -> new ArrayList<>(1)).add(row);
        }
        firstReason = counts.isEmpty() ? message.place(rules.keys()) + " " + reason : firstReason;
        counts.merge(action, 1L, Long::sum);
        run.rejected++;
        run.tally().rejected(stream);
        return record.length() + 2 * reason.length();
    }

    void supersede(Key key) {
        if (rejectedKeys.mayContain(key.hash)) {
            superseded.add(key.hash);
            Object yes = db.encode(ColumnType.BOOLEAN, true);
            Optional.ofNullable(waitingByKey.remove(key.hash))
                    .ifPresent(rows -> rows.forEach(row -> row[SUPERSEDED] = yes));
        }
    }

    /** Hands over the records of these keys that wait for a replay, the oldest first. */
    void forEachOpen(List<Key> keys, BiConsumer<Key, ObjectNode> action) {
        Map<Long, Key> suspects = new HashMap<>();
        keys.stream().filter(key -> rejectedKeys.mayContain(key.hash)).forEach(key -> suspects.put(key.hash, key));
        if (suspects.isEmpty()) {
            return;
        }
        flush();
        db.query(
                        "SELECT key_hash, record FROM " + db.name(Bookkeeping.REJECTS) + " WHERE " + open() + " AND "
                                + among(suspects.keySet()) + " ORDER BY reject_id",
                        row -> Map.entry(requireNonNull(suspects.get(row.getLong(1))), (ObjectNode)
                                Json.parse(row.getString(2))),
                        db.storable(id))
                .forEach(reject -> action.accept(reject.getKey(), reject.getValue()));
    }

    private String among(Set<Long> hashes) {
        return Database.within(
                List.of("key_hash"),
                db.stage(
                        KEY_HASH,
                        hashes.stream().map(hash -> new Object[] {hash}).toList()));
    }

    /** A complete extract has said the last word on every record that earlier loads rejected. */
    void supersedeEarlierLoads() {
        markSuperseded("load_id <> " + run.id);
    }

    /** An activation has done the same for the records of every other version. */
    void supersedeOtherVersions(long version) {
        markSuperseded("(record_version <> " + version + " OR (record_version IS NULL AND load_id <> " + run.id + "))");
    }

    private void markSuperseded(String condition) {
        db.execute(
                "UPDATE " + db.name(Bookkeeping.REJECTS) + " SET superseded = true WHERE " + open() + " AND "
                        + condition,
                db.storable(id));
    }

    void flush() {
        if (waiting.isEmpty() && superseded.isEmpty()) {
            return;
        }
        List<Object[]> rows = waiting;
        Set<Long> hashes = superseded;
        waiting = new ArrayList<>();
        superseded = new HashSet<>();
        waitingByKey.clear();
        db.inBackground(stream, () -> {
            if (!hashes.isEmpty()) {
                markSuperseded(among(hashes));
            }
            db.insert(Bookkeeping.REJECTS, rows);
        });
    }

    boolean any() {
        return !counts.isEmpty();
    }

    void summarize() {
        if (any()) {
            String actions = counts.entrySet().stream()
                    .map(count -> count.getValue() + " " + count.getKey())
                    .collect(joining(", "));
            run.log()
                    .warn("Stream '" + stream + "' has new records in " + Bookkeeping.REJECTS.name() + " (" + actions
                            + "), which --replay-rejects tries again. " + firstReason + ".");
        }
        // A record that lost only a value to the contract is in its table.
        long missing = !any() && !hadOpen
                ? 0
                : db.query(
                                "SELECT count(*) FROM " + db.name(Bookkeeping.REJECTS) + " WHERE " + open()
                                        + " AND action <> 'discard_value'",
                                row -> row.getLong(1),
                                db.storable(id))
                        .get(0);
        if (missing > 0) {
            run.notice(new Notice(
                    Notice.Kind.REJECTED_RECORDS,
                    stream,
                    missing,
                    "Its tables lack records that are in " + Bookkeeping.REJECTS.name() + ".",
                    "Mend the source, or relax the settings and run the target with --replay-rejects."));
        }
    }
}
