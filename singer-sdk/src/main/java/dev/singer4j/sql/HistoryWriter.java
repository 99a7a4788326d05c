package dev.singer4j.sql;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Keeps every version of each key. A version ends exactly when the next begins, and its children stay with it. */
final class HistoryWriter extends KeyedWriter {

    HistoryWriter(Database db, Layout layout, LoadRules rules, LoadRun run, Retirement retirement) {
        super(db, layout, rules, run, retirement);
    }

    @Override
    boolean needsStored(Change change) {
        return true;
    }

    @Override
    boolean forgetsDeleted() {
        return true;
    }

    @Override
    void apply(List<Entry> entries) {
        Table root = layout.root();
        int hash = root.column(Column.ROW_HASH).index;
        int validFrom = root.column(Column.VALID_FROM).index;
        int validTo = root.column(Column.VALID_TO).index;
        Instant batchTime = run.tick();
        Object firstStep = db.encode(ColumnType.TIMESTAMP, batchTime);
        List<Key> closed = new ArrayList<>();
        List<Change> unchanged = new ArrayList<>();
        Inserts versions = new Inserts();
        for (Entry entry : entries) {
            Long currentHash = entry.stored ? entry.storedHash : null;
            Object[] open = null;
            int steps = 0;
            for (Change change : entry.changes) {
                Long nextHash = change.action() == Change.Action.WRITE ? (Long) change.row()[hash] : null;
                if (Objects.equals(nextHash, currentHash)) {
                    continue;
                }
                Object time = steps++ == 0 ? firstStep : db.encode(ColumnType.TIMESTAMP, run.tick());
                if (open != null) {
                    open[validTo] = time;
                }
                open = nextHash == null ? null : change.row();
                if (open != null) {
                    open[validFrom] = time;
                    versions.add(change.rows(), change.tables(), 0);
                }
                currentHash = nextHash;
            }
            if (entry.stored && steps > 0) {
                closed.add(entry.key);
            }
            // The last record may repeat the current version, and yet carry a newer table version.
            if (currentHash != null && (steps == 0 || entry.changes.size() > 1)) {
                unchanged.add(entry.changes.get(entry.changes.size() - 1));
            }
        }
        if (!closed.isEmpty()) {
            retirement.close(withKeys(closed), batchTime);
        }
        versions.write(db, layout);
        retirement.keep(unchanged);
    }
}
