package dev.singer4j.postgres;

import dev.singer4j.sql.Jdbc;
import dev.singer4j.sql.SqlTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Analyzes tables that autovacuum has not reached, or cannot see because they are not committed. Without statistics the
 * planner scans a whole table for each batch of keys.
 */
final class Statistics {
    private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(1);

    /** A table of under a megabyte is cheap to scan. */
    private static final String IS_STALE = """
            SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.oid = ?::regclass AND pg_relation_size(c.oid) > 1 << 20
              AND (pg_relation_size(c.oid) > 4::bigint * c.relpages * current_setting('block_size')::bigint
                OR NOT EXISTS (SELECT FROM pg_stats WHERE schemaname = n.nspname AND tablename = c.relname))""";

    private final Map<String, Long> nextCheck = new HashMap<>();

    void refresh(Connection connection, String table, List<String> columns) throws SQLException {
        if (nextCheck.containsKey(table) && System.nanoTime() - nextCheck.get(table) < 0) {
            return;
        }
        if (!Jdbc.texts(connection, IS_STALE, table).isEmpty()) {
            Jdbc.execute(connection, "ANALYZE (SKIP_LOCKED) " + table + " (" + SqlTable.quote(columns) + ")");
        }
        nextCheck.put(table, System.nanoTime() + BETWEEN_CHECKS.toNanos());
    }
}
