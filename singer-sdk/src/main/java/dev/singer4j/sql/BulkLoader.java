package dev.singer4j.sql;

import java.sql.SQLException;
import java.util.List;

/** Writes many rows by a database's fastest path, inside the connection's transaction. One thread calls it at a time. */
public interface BulkLoader {
    /** The rows may be held back until {@link #flush}. */
    void insert(SqlTable table, List<Object[]> rows) throws SQLException;

    /** Writes any rows held back. The engine calls this before it uses the connection for anything else. */
    default void flush() throws SQLException {}

    /** Drops any rows held back, before a rollback. */
    default void discard() throws SQLException {}

    /**
     * Inserts rows with distinct keys, overwriting those that exist or are held back. Returns false, having done nothing, to leave this to
     * the engine's statements on a temporary table.
     */
    default boolean upsert(SqlTable table, List<String> keys, List<Object[]> rows) throws SQLException {
        return false;
    }
}
