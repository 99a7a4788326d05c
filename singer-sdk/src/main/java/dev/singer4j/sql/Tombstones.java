package dev.singer4j.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Remembers the {@code dedup_sort} values of removed rows, so that a stale record cannot bring one back. */
final class Tombstones {
    private static final SqlTable.SqlColumn KEY_HASH = new SqlTable.SqlColumn("key_hash", ColumnType.INTEGER);

    private final Database db;
    private final String table;
    private final List<Object[]> added = new ArrayList<>();

    Tombstones(Database db, String table) {
        this.db = db;
        this.table = table;
    }

    private String own() {
        return db.name(Bookkeeping.TOMBSTONES) + " WHERE table_name = ?";
    }

    boolean any() {
        return db.any(own(), table);
    }

    void clear() {
        db.execute("DELETE FROM " + own(), table);
    }

    /** Moves these keys' tombstones into their entries. Those that still apply have to be added again. */
    void takeOut(List<KeyedWriter.Entry> entries) {
        Map<Long, KeyedWriter.Entry> byHash = new HashMap<>();
        entries.stream().filter(entry -> !entry.stored).forEach(entry -> byHash.put(entry.key.hash, entry));
        if (byHash.isEmpty()) {
            return;
        }
        String stage = db.stage(
                List.of(KEY_HASH),
                byHash.keySet().stream().map(hash -> new Object[] {hash}).toList());
        String matching = own() + " AND " + Database.within(List.of(KEY_HASH.name()), stage);
        List<KeyedWriter.Entry> found = db.query(
                "SELECT key_hash, sort_value FROM " + matching,
                row -> {
                    KeyedWriter.Entry entry = requireNonNull(byHash.get(row.getLong(1)));
                    entry.sort = KeyedWriter.sortValue(row.getString(2));
                    return entry;
                },
                table);
        if (!found.isEmpty()) {
            db.execute("DELETE FROM " + matching, table);
        }
    }

    void add(KeyedWriter.Entry entry) {
        if (entry.sort != null) {
            added.add(Bookkeeping.row(db, Bookkeeping.TOMBSTONES, table, entry.key.hash, entry.sort.text()));
        }
    }

    void store() {
        db.upsert(Bookkeeping.TOMBSTONES, List.of(KEY_HASH.name(), "table_name"), added);
    }
}
