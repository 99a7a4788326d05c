package dev.singer4j.sql;

import static java.util.Objects.requireNonNull;

import dev.singer4j.protocol.Notice;
import dev.singer4j.sql.SqlTable.SqlColumn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Removes, stamps or closes a stream's rows, and knows which ones this run has seen without writing them. */
final class Retirement {
    private static final String VERSION = Metadata.TABLE_VERSION.field;
    private static final String DELETED_AT = Metadata.DELETED_AT.field;

    /** An alias that no stream's table can have. */
    private static final String KEPT = Naming.BOOKKEEPING + "kept";

    private final Database db;
    private final Layout layout;
    private final LoadRun run;
    private final Ownership ownership;
    private long retired;
    private @Nullable SqlTable kept;
    private @Nullable SqlTable groups;

    Retirement(Database db, Layout layout, LoadRun run, Ownership ownership) {
        this.ownership = ownership;
        this.db = db;
        this.layout = layout;
        this.run = run;
    }

    private String root() {
        return db.name(layout.root().name);
    }

    private boolean keepsHistory() {
        return layout.identity == Layout.Identity.HISTORY;
    }

    /** Notes that the source still has these keys, although their records were stale, unchanged or rejected. */
    void keep(List<Change> changes) {
        if (changes.isEmpty()) {
            return;
        }
        List<String> keys = Column.names(layout.keyColumns());
        List<SqlColumn> columns = new ArrayList<>(Column.sql(layout.keyColumns()));
        columns.add(new SqlColumn(VERSION, ColumnType.INTEGER));
        if (kept == null) {
            kept = db.temporaryTable(columns);
            db.index(kept.name(), keys, false, "");
        }
        Map<Key, Object[]> rows = new LinkedHashMap<>();
        changes.forEach(change -> rows.put(
                change.key(),
                change.key()
                        .with(change.version().isPresent() ? change.version().getAsLong() : null)));
        db.insert(kept, List.copyOf(rows.values()));
        List<Object[]> versioned =
                rows.values().stream().filter(row -> row[keys.size()] != null).toList();
        if (!versioned.isEmpty()) {
            db.update(
                    layout.root().name,
                    db.stage(columns, versioned),
                    keys,
                    List.of(VERSION),
                    keepsHistory() ? " AND t." + Column.VALID_TO + " IS NULL" : "");
        }
    }

    private String isKept(String also) {
        return kept == null
                ? "1 = 0"
                : "EXISTS (SELECT 1 FROM " + db.name(kept) + " " + KEPT + " WHERE "
                        + Database.equal(KEPT, SqlTable.quote(layout.root().name), Column.names(layout.keyColumns()))
                        + also + ")";
    }

    /** A condition that holds for the rows that this run has not seen. */
    String absent() {
        return Column.LOAD_ID + " <> " + run.id + " AND NOT " + isKept("");
    }

    /** Notes values of the {@code merge_key} that this run brings. */
    void addGroups(List<Column> columns, Collection<Key> values) {
        if (groups == null) {
            groups = db.temporaryTable(Column.sql(columns));
        }
        db.insert(groups, values.stream().map(key -> key.values).toList());
    }

    /** A condition that holds for the earlier rows of the groups that this run brought. */
    Optional<String> inReplacedGroup() {
        return Optional.ofNullable(groups)
                .map(table -> Database.within(table.columnNames(), db.name(table)) + " AND " + absent());
    }

    /** Gives a version to this run's rows that came without one, so that activating it does not retire them. */
    void adoptVersion(long version) {
        String unversioned = "(" + VERSION + " IS NULL AND " + Column.LOAD_ID + " = " + run.id + ") OR "
                + isKept(" AND " + KEPT + "." + VERSION + " IS NULL");
        db.execute("UPDATE " + root() + " SET " + VERSION + " = " + version + " WHERE (" + unversioned + ")"
                + (keepsHistory() ? " AND " + Column.VALID_TO + " IS NULL" : ""));
    }

    static String ofOtherVersion(long version) {
        return "(" + VERSION + " IS NULL OR " + VERSION + " <> " + version + ")";
    }

    void checkOverwrites(Supplier<String> rows) {
        ownership.checkOverwrites(rows);
    }

    private String live() {
        return (keepsHistory() ? Column.VALID_TO : layout.column(DELETED_AT).isPresent() ? DELETED_AT : "NULL")
                + " IS NULL";
    }

    private String own(String condition) {
        return ownership.own(condition, Column.LOAD_ID);
    }

    boolean anyLive(String condition) {
        return db.any(root() + " WHERE " + live() + " AND " + condition);
    }

    boolean anyOwnLive(String condition) {
        return anyLive(own(condition));
    }

    /** Raises a notice if this run has left fewer live rows than it has retired. {@code replaced} of the new ones took old ones' places. */
    void reportIfMostly(long replaced) {
        long lost = retired - replaced;
        if (lost <= 0) {
            return;
        }
        long left = db.query("SELECT count(*) FROM " + root() + " WHERE " + own(live()), row -> row.getLong(1))
                .get(0);
        if (lost > left) {
            run.notice(new Notice(
                    Notice.Kind.MOSTLY_RETIRED,
                    layout.stream,
                    lost,
                    "This run retired over half of the rows of the table " + layout.root().name + ", which has " + left
                            + " left.",
                    "If the source should still have them, mend it and run again."));
        }
    }

    /** Ends the life of this owner's matching rows: history is closed, and other rows are removed or stamped. */
    void retire(String matching, boolean remove) {
        String condition = own(matching);
        long count;
        if (keepsHistory()) {
            count = close(condition, run.tick());
        } else {
            count = remove ? remove(condition) : set(DELETED_AT, run.tick(), condition);
        }
        if (count > 0) {
            retired += count;
            run.tally().deleted(layout.stream, count);
            String verb = keepsHistory() ? "closed" : remove ? "removed" : "stamped " + DELETED_AT + " on";
            run.log()
                    .info("Table " + layout.root().name + ": " + verb + " " + count + (count == 1 ? " row" : " rows")
                            + " that the source no longer has.");
        }
    }

    long close(String condition, Instant time) {
        return set(Column.VALID_TO, time, condition);
    }

    private long set(String column, Instant time, String condition) {
        return db.execute("UPDATE " + root() + " SET " + column + " = " + Database.literal(time) + ", " + Column.LOAD_ID
                + " = " + run.id + " WHERE " + column + " IS NULL AND " + condition);
    }

    long remove(String condition) {
        removeChildren(condition);
        return db.execute("DELETE FROM " + root() + " WHERE " + condition);
    }

    void removeChildren(String condition) {
        for (Table child : layout.children()) {
            String parents = "SELECT " + SqlTable.quote(requireNonNull(layout.root().link).name) + " FROM " + root()
                    + " WHERE " + condition;
            db.execute(
                    "DELETE FROM " + db.name(child.name) + " WHERE " + child.rootReference() + " IN (" + parents + ")");
        }
    }

    /** Removes all of this owner's rows, to make way for a replacement. */
    void removeAll() {
        long count;
        if (ownership.isShared()) {
            count = remove(own("1 = 1"));
        } else {
            layout.children().stream()
                    .filter(table -> table.storedColumns > 0)
                    .forEach(table -> db.execute("DELETE FROM " + db.name(table.name)));
            count = layout.exists() ? db.execute("DELETE FROM " + root()) : 0;
            new Tombstones(db, layout.root().name).clear();
        }
        retired += count;
        run.tally().deleted(layout.stream, count);
    }
}
