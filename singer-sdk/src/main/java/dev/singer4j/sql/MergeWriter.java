package dev.singer4j.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps one row for each key: the last arrival, with its children and none of the earlier ones'. */
final class MergeWriter extends KeyedWriter {
    private final boolean hardDelete;
    private final HeldMerge held;

    MergeWriter(Database db, Layout layout, LoadRules rules, LoadRun run, Retirement retirement) {
        super(db, layout, rules, run, retirement);
        hardDelete = rules.hardDelete();
        held = new HeldMerge(db, layout);
    }

    @Override
    boolean needsStored(Change change) {
        return change.action() == Change.Action.DELETE_KEY && !hardDelete;
    }

    @Override
    boolean forgetsDeleted() {
        return hardDelete;
    }

    @Override
    void apply(List<Entry> entries) {
        List<Change> written = new ArrayList<>(entries.size());
        List<Change> stamped = new ArrayList<>();
        List<Key> removed = new ArrayList<>();
        for (Entry entry : entries) {
            Change last = entry.changes.get(entry.changes.size() - 1);
            if (last.action() != Change.Action.WRITE && hardDelete) {
                removed.add(entry.key);
            } else if (last.action() != Change.Action.DELETE_KEY) {
                written.add(last);
            } else {
                Optional<Change> whole = entry.changes.stream()
                        .filter(change -> change.action() != Change.Action.DELETE_KEY)
                        .reduce((first, second) -> second);
                whole.ifPresent(written::add);
                (whole.isPresent() || entry.stored ? stamped : written).add(last);
            }
        }
        if (!removed.isEmpty()) {
            retirement.remove(withKeys(removed));
        }
        upsert(written);
        if (!stamped.isEmpty()) {
            stamp(stamped);
        }
    }

    private void upsert(List<Change> changes) {
        if (changes.isEmpty()) {
            return;
        }
        if (!db.dialect().capabilities().usesIndexes()) {
            held.hold(changes);
            return;
        }
        if (!layout.children().isEmpty()) {
            retirement.removeChildren(withKeys(changes.stream().map(Change::key).toList()));
        }
        db.upsert(
                layout.root().sql(),
                Column.names(layout.keyColumns()),
                changes.stream().map(Change::row).toList());
        Inserts children = new Inserts();
        changes.forEach(change -> children.add(change.rows(), change.tables(), 1));
        children.write(db, layout);
    }

    /** A delete that carries only its key leaves the row's other values and its children as they are. */
    private void stamp(List<Change> deletes) {
        List<Column> keys = layout.keyColumns();
        List<Column> columns = new ArrayList<>(keys);
        columns.add(layout.root().column(Column.LOAD_ID));
        columns.add(layout.column(Metadata.DELETED_AT.field).orElseThrow());
        copy(columns, deletes);
        List<Change> timed =
                deletes.stream().filter(change -> change.sort() != null).toList();
        if (!timed.isEmpty()) {
            copy(
                    Stream.concat(
                                    columns.stream(),
                                    layout.root().root.field(rules.dedupSort().orElseThrow()).columns.stream())
                            .distinct()
                            .toList(),
                    timed);
        }
    }

    private void copy(List<Column> columns, List<Change> changes) {
        String stage = db.stage(
                Column.sql(columns),
                changes.stream()
                        .map(change -> Column.pick(columns, change.row()))
                        .toList());
        db.update(layout.root().name, stage, Column.names(layout.keyColumns()), Column.names(columns), "");
    }
}
