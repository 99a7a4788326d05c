package dev.singer4j.sql;

import dev.singer4j.protocol.Json;
import dev.singer4j.target.Checkpoint;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The rows of {@code _singer_state}. Each {@code table_prefix} has its own, since a state describes certain tables. */
final class Checkpoints {
    private static final String PREFIXED = " for the table_prefix ";

    private final Database db;
    private final String suffix;

    Checkpoints(Database db, String tablePrefix) {
        this.db = db;
        suffix = tablePrefix.isEmpty() ? "" : PREFIXED + tablePrefix;
    }

    List<String> stateIds() {
        return db
                .query(
                        "SELECT state_id FROM " + db.name(Bookkeeping.STATE) + " ORDER BY load_id",
                        row -> row.getString(1))
                .stream()
                .filter(key -> suffix.isEmpty() ? !key.contains(PREFIXED) : key.endsWith(suffix))
                .map(key -> key.substring(0, key.length() - suffix.length()))
                .toList();
    }

    Checkpoint read(String stateId) {
        return db
                .query(
                        "SELECT state, streams FROM " + db.name(Bookkeeping.STATE) + " WHERE state_id = ?",
                        row -> new Checkpoint(Json.parse(row.getString(1)), (ObjectNode) Json.parse(row.getString(2))),
                        stateId + suffix)
                .stream()
                .findFirst()
                .orElseGet(Checkpoint::empty);
    }

    void store(String stateId, Checkpoint checkpoint, long loadId) {
        db.execute("DELETE FROM " + db.name(Bookkeeping.STATE) + " WHERE state_id = ?", stateId + suffix);
        db.execute(
                "INSERT INTO " + db.name(Bookkeeping.STATE) + " VALUES (?, ?, ?, " + loadId + ")",
                stateId + suffix,
                Json.text(checkpoint.state()),
                Json.text(checkpoint.streams()));
    }

    /** Clears a stream's position under every {@code state_id}, since several may load its table. */
    void forgetPositions(String stream, long loadId) {
        for (String stateId : stateIds()) {
            Checkpoint stored = read(stateId);
            if (stored.streams().has(stream)) {
                store(stateId, stored.without(stream::equals), loadId);
            }
        }
    }
}
