package dev.singer4j.sql;

import static java.util.stream.Collectors.joining;

import dev.singer4j.DataException;
import dev.singer4j.state.CursorValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.StringNode;

/** Applies changes to rows that have keys. It drops the stale ones; a subclass says what the others do. */
abstract class KeyedWriter {
    /** One key's changes in order of arrival, and what is stored for it. */
    static final class Entry {
        final Key key;
        final List<Change> changes = new ArrayList<>(1);
        boolean stored;
        long storedHash;

        @Nullable
        CursorValue sort;

        Entry(Key key) {
            this.key = key;
        }
    }

    final Database db;
    final Layout layout;
    final LoadRules rules;
    final LoadRun run;
    final Retirement retirement;

    KeyedWriter(Database db, Layout layout, LoadRules rules, LoadRun run, Retirement retirement) {
        this.db = db;
        this.layout = layout;
        this.rules = rules;
        this.run = run;
        this.retirement = retirement;
    }

    /** Whether {@link #apply} needs to know what is stored for this change's key. */
    abstract boolean needsStored(Change change);

    /** Entries that write nothing must be marked as present. */
    abstract void apply(List<Entry> entries);

    /** Whether a deleted key leaves no current row to compare later records with. */
    abstract boolean forgetsDeleted();

    final void write(List<Change> changes) {
        Map<Key, Entry> byKey = new LinkedHashMap<>(2 * changes.size());
        boolean needsStored = rules.dedupSort().isPresent();
        for (Change change : changes) {
            byKey.computeIfAbsent(change.key(), Entry::new).changes.add(change);
            needsStored |= needsStored(change);
        }
        List<Entry> entries = new ArrayList<>(byKey.values());
        retirement.checkOverwrites(() -> withKeys(List.copyOf(byKey.keySet())));
        if (needsStored) {
            lookUp(entries);
        }
        if (rules.dedupSort().isPresent()) {
            dropStale(entries);
        }
        apply(entries);
    }

    private void lookUp(List<Entry> entries) {
        beforeLookUps();
        String rows = StoredRecords.currentRows(
                db, layout, entries.stream().map(entry -> entry.key).toList());
        List<Column> sorts = rules.dedupSort()
                .map(field -> layout.root().root.field(field).columns)
                .orElse(List.of());
        boolean history = layout.identity == Layout.Identity.HISTORY;

        String sql = "SELECT s." + Column.POSITION + ", " + (history ? "t." + Column.ROW_HASH : "0")
                + sorts.stream()
                        .map(column -> ", " + StoredValues.expression("t." + SqlTable.quote(column.name), column.type))
                        .collect(joining())
                + " FROM " + rows;
        db.query(sql, row -> {
            Entry entry = entries.get(row.getInt(1));
            entry.stored = true;
            entry.storedHash = row.getLong(2);
            // Where a variant has the value, the plain column has only the nearest.
            for (int i = sorts.size() - 1; i >= 0 && entry.sort == null; i--) {
                Object value = row.getObject(3 + i);
                entry.sort = value == null ? null : sortValue(value.toString());
            }
            return entry;
        });
    }

    private void beforeLookUps() {
        db.beforeLookUps(
                layout.root().name,
                Stream.concat(
                                Column.names(layout.keyColumns()).stream(),
                                Stream.of(Column.VALID_TO, Column.ROW_ID).filter(layout.root()::has))
                        .toList());
        layout.children().forEach(child -> db.beforeLookUps(child.name, List.of(child.rootReference())));
    }

    static @Nullable CursorValue sortValue(String text) {
        return CursorValue.of(StringNode.valueOf(text)).orElse(null);
    }

    private void dropStale(List<Entry> entries) {
        Tombstones tombstones = new Tombstones(db, layout.root().name);
        if (forgetsDeleted()) {
            tombstones.takeOut(entries);
        }
        List<Change> stale = new ArrayList<>();
        for (Entry entry : entries) {
            Change last = entry.changes.get(entry.changes.size() - 1);
            entry.changes.removeIf(change -> !advances(entry, change));
            if (entry.changes.isEmpty()) {
                stale.add(last);
            }
            boolean gone = entry.changes.isEmpty()
                    ? !entry.stored
                    : entry.changes.get(entry.changes.size() - 1).action() != Change.Action.WRITE;
            if (gone && forgetsDeleted()) {
                tombstones.add(entry);
            }
        }
        tombstones.store();
        entries.removeIf(entry -> entry.changes.isEmpty());
        retirement.keep(stale);
    }

    /** A tie goes to the later arrival, and null loses; but a delete that names no time is taken as the latest word. */
    private boolean advances(Entry entry, Change change) {
        CursorValue sort = change.sort();
        if (sort == null) {
            return entry.sort == null || change.action() != Change.Action.WRITE;
        }
        try {
            if (entry.sort != null && sort.compareTo(entry.sort) < 0) {
                return false;
            }
        } catch (DataException e) {
            throw new DataException(
                    "Stream '" + layout.stream + "' cannot be ordered by dedup_sort: " + e.getMessage() + ".", e);
        }
        entry.sort = sort;
        return true;
    }

    /** A condition that holds for the top-level rows with these keys. */
    final String withKeys(List<Key> keys) {
        beforeLookUps();
        List<Column> columns = layout.keyColumns();
        return Database.within(
                Column.names(columns),
                db.stage(
                        Column.sql(columns),
                        keys.stream().map(key -> key.values).toList()));
    }
}
