package dev.singer4j.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Everything that is particular to one database. An instance serves one load or one look at the stored state. */
public interface Dialect extends AutoCloseable {
    /** The database's limits, which the engine keeps to. */
    Capabilities capabilities();

    /** Names the destination in messages, without any secret. */
    String place();

    /**
     * Creates the destination if need be, and waits for other loads. The lock is held until the connection and this
     * dialect are closed. The connection is in auto-commit mode; the engine begins and commits with statements.
     */
    Connection connectForLoad() throws SQLException;

    /** Empty if the destination does not exist. It must not be created. */
    Optional<Connection> connectForReading() throws SQLException;

    /** The SQL type of such a column, and how its values are prepared for the loader. */
    TypeMapping mapping(ColumnType type);

    /** Writes rows in bulk, within the transaction of the connection from {@link #connectForLoad}. */
    BulkLoader loader(Connection connection) throws SQLException;

    /** The schema that holds the tables, or the temporary ones. */
    String schema(boolean temporary);

    /** The columns of whatever has this name in the schema, in lower case; empty if nothing has. */
    List<String> columnsOf(Connection connection, String table) throws SQLException;

    /** Changes a column to a type that holds all its values. Returns false, having done nothing, if it cannot. */
    boolean widen(Connection connection, String table, SqlTable.SqlColumn column) throws SQLException;

    /**
     * The statements that empty a column and give it another type. There are none where that would break a view or an index
     * of the user's, and the column then keeps its type.
     */
    default List<String> retyping(Connection connection, String table, SqlTable.SqlColumn column, ColumnType type)
            throws SQLException {
        return List.of();
    }

    /** Called in each load before rows of these tables are written. */
    default void beforeWrites(Connection connection, List<String> tables) throws SQLException {}

    /** Whether the database has refused some rows or their table, so that another try cannot help and other tables may load. */
    default boolean refusesRows(SQLException failure) {
        // Bad data, constraints, triggers, access rules, checks of views and limits, as the SQL standard numbers them.
        return String.valueOf(failure.getSQLState()).matches("(22|23|27|42|44|54|P0)...");
    }

    /** What follows the columns in the CREATE TABLE of a child table, which is only ever read by its key. */
    default String childTableOptions() {
        return "";
    }

    /** Completes "Could not load into X: ...", with the remedy where there is one. */
    default String explain(SQLException failure) {
        return String.valueOf(failure.getMessage());
    }

    /** Called before a batch of rows is found by these columns, for a planner that needs statistics to use their index. */
    default void beforeLookUps(Connection connection, String table, List<String> columns) throws SQLException {}

    /** Called after a load's last commit, with the names of the tables of its streams. */
    default void afterLoad(Connection connection, List<String> tables) throws SQLException {}

    /** A table's name as it stands in a statement. */
    default String qualify(String table, boolean temporary) {
        return SqlTable.quote(schema(temporary)) + "." + SqlTable.quote(table);
    }

    @Override
    default void close() {}
}
