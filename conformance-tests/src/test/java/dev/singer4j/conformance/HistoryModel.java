package dev.singer4j.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** What a table should hold after a run of records, worked out in the plainest way. */
final class HistoryModel {
    static final String GONE = "gone";

    private final String method;
    private final boolean hardDelete;

    /** Each row is its record, with {@link #GONE} added once it is stamped as deleted or closed. */
    final List<ObjectNode> rows = new ArrayList<>();

    HistoryModel(String method, boolean hardDelete) {
        this.method = method;
        this.hardDelete = hardDelete;
    }

    void play(List<ObjectNode> records, boolean finishedSnapshot) {
        if (method.equals("replace")) {
            rows.clear();
        }
        records.forEach(this::play);
        if (finishedSnapshot && !method.equals("append")) {
            retire(row -> records.stream().noneMatch(record -> record.get("id").equals(row.get("id"))));
        }
    }

    private void play(ObjectNode record) {
        Predicate<ObjectNode> sameKey = row -> row.get("id").equals(record.get("id"));
        boolean deleted = record.has("_sdc_deleted_at");
        ObjectNode row = record.deepCopy().without("_sdc_deleted_at");
        if (method.equals("append")) {
            rows.add(deleted ? row.put(GONE, true) : row);
        } else if (deleted) {
            if (!method.equals("scd2") && rows.stream().noneMatch(sameKey)) {
                rows.add(row);
            }
            retire(sameKey);
        } else if (!method.equals("scd2")) {
            rows.removeIf(sameKey);
            rows.add(row);
        } else if (rows.stream().noneMatch(stored -> Rebuilder.canonical(stored).equals(Rebuilder.canonical(row)))) {
            retire(sameKey);
            rows.add(row);
        }
    }

    private void retire(Predicate<ObjectNode> which) {
        if (hardDelete && !method.equals("scd2")) {
            rows.removeIf(which);
        }
        rows.stream().filter(which).forEach(row -> row.put(GONE, true));
    }
}
