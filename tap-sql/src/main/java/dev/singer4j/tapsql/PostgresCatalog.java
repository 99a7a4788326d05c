package dev.singer4j.tapsql;

import dev.singer4j.sql.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What PostgreSQL's system tables say to a role without special rights. A table is given as its quoted name. */
final class PostgresCatalog {
    /** A key does not hold across the tables that inherit from its own, whose rows are read with it. */
    private static final String STANDS_ALONE =
            "(c.relkind = 'p' OR NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid))";

    private PostgresCatalog() {}

    /** A partition's rows come with its parent's, and an extension's tables are not the user's. */
    static List<Table> tables(Connection connection) throws SQLException {
        return Table.list(connection, """
                SELECT n.nspname, c.relname, n.nspname = current_schema()
                FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
                  AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
                  AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
                  AND NOT EXISTS (SELECT FROM pg_depend d
                                  WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
                ORDER BY 1, 2""");
    }

    static List<String> readableColumns(Connection connection, String table) throws SQLException {
        return Jdbc.texts(connection, """
                SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped
                  AND has_column_privilege(attrelid, attnum, 'SELECT') ORDER BY attnum""", table);
    }

    static List<String> primaryKey(Connection connection, String table) throws SQLException {
        return Jdbc.texts(connection, """
                SELECT a.attname FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid
                JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (k.conkey)
                WHERE k.contype = 'p' AND c.oid = ?::regclass AND %s
                ORDER BY array_position(k.conkey, a.attnum)""".formatted(STANDS_ALONE), table);
    }

    static List<List<String>> uniqueKeys(Connection connection, String table) throws SQLException {
        return Table.uniqueKeys(connection, """
                SELECT i.indexrelid, a.attname, a.attnotnull FROM pg_index i JOIN pg_class c ON c.oid = i.indrelid
                CROSS JOIN generate_series(0, i.indnkeyatts - 1) n
                LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[n]
                WHERE c.oid = ?::regclass AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND %s
                ORDER BY 1, n""".formatted(STANDS_ALONE), table);
    }

    static Optional<String> viewDefinition(Connection connection, String table) throws SQLException {
        return Jdbc.texts(
                        connection,
                        "SELECT pg_get_viewdef(oid) FROM pg_class WHERE oid = ?::regclass AND relkind IN ('v', 'm')",
                        table)
                .stream()
                .findFirst();
    }

    /** These change when a column is dropped and added again, trades its name with another or takes another type, and when row security changes. Those between which no value changes, the integers and texts, are left out. */
    static Map<String, String> columnOrigins(Connection connection, String table) throws SQLException {
        return Table.pairs(connection, """
                SELECT attname, concat_ws(' ', attrelid, attnum, CASE WHEN atttypid NOT IN (20, 21, 23, 25, 1043) THEN atttypid END,
                  CASE WHEN row_security_active(attrelid) THEN (
                    SELECT concat('policies ', string_agg(pg_get_expr(polqual, polrelid), ' ' ORDER BY polname))
                    FROM pg_policy WHERE polrelid = attrelid) END)
                FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped""", table);
    }

    /** TRUNCATE gives a table a new file. */
    static String storage(Connection connection, String table) throws SQLException {
        return Jdbc.texts(
                        connection,
                        "SELECT concat_ws('/', oid, relfilenode) FROM pg_class WHERE oid = ?::regclass",
                        table)
                .get(0);
    }

    /**
     * Every transaction holds a lock on its virtual id from its start, also before it has written. Ours only read, or
     * commit their rows in turn. A standby does not see those of its primary.
     */
    static Optional<Activity> activity(Connection connection) throws SQLException {
        List<String> open = Jdbc.texts(connection, """
                SELECT l.pid || ':' || l.virtualxid FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
                WHERE l.locktype = 'virtualxid' AND l.mode = 'ExclusiveLock' AND l.pid <> pg_backend_pid()
                  AND a.datname = current_database() AND a.usesysid IS NOT NULL AND a.application_name <> 'singer4j'
                UNION ALL SELECT ? || transaction FROM pg_prepared_xacts WHERE database = current_database()""", Activity.PREPARED);
        return Jdbc.texts(connection, "SELECT txid_current_snapshot() WHERE NOT pg_is_in_recovery()").stream()
                .findFirst()
                .map(snapshot -> new Activity(Set.copyOf(open), snapshot));
    }

    /** A row's {@code xmin} is the transaction that wrote it. A snapshot is {@code oldest:next:open,open}. */
    static Optional<Condition> committedSince(
            Connection connection, String table, String alias, String snapshot, boolean exact) throws SQLException {
        if (!snapshot.matches("\\d+:\\d+:[\\d,]*")
                || Jdbc.texts(connection, """
                        SELECT 1 FROM pg_class c WHERE oid = ?::regclass AND relkind IN ('r', 'p') AND has_table_privilege(oid, 'SELECT')
                          AND NOT EXISTS (SELECT FROM pg_partition_tree(c.oid) p JOIN pg_foreign_table ON ftrelid = p.relid)""", table).isEmpty()) {
            return Optional.empty();
        }
        List<String> ids = Stream.of(snapshot.split("[:,]", -1))
                .filter(id -> !id.isEmpty())
                .map(id -> "'" + Integer.toUnsignedString((int) Long.parseLong(id)) + "'::xid")
                .toList();
        String since = "age(" + alias + ".xmin) BETWEEN 0 AND age(" + ids.get(exact ? 1 : 0) + ")";
        return Optional.of(ids.stream()
                .skip(2)
                .map(id -> Condition.of(alias + ".xmin = " + id))
                .reduce(Condition.of(since), Condition::or));
    }
}
