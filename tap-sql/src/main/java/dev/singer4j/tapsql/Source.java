package dev.singer4j.tapsql;

import dev.singer4j.sql.SqlTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** What differs between families of databases. The defaults need only JDBC. */
interface Source {
    /** Reads the current row of a result. */
    interface RowReader {
        JsonNode[] read() throws SQLException;
    }

    static Source at(Address address, boolean acceptsRowSecurity) {
        return switch (address.scheme()) {
            case "sqlite" -> new SqliteSource(address);
            case "postgresql", "postgres" -> new PostgresSource(address, acceptsRowSecurity);
            case "mariadb", "mysql" -> new MariaDbSource(address);
            default -> new PlainSource(address);
        };
    }

    /** A connection that cannot write, as far as the database can ensure that. */
    Connection connect() throws SQLException;

    /** Prepares a new or rolled-back connection for a read. */
    default void begin(Connection connection) throws SQLException {}

    /** Closes a connection, without reading the rest of an open result. */
    default void disconnect(Connection connection) throws SQLException {
        connection.close();
    }

    /** The tables and views that hold the user's data. */
    List<Table> tables(Connection connection) throws SQLException;

    List<String> primaryKey(Connection connection, Table table) throws SQLException;

    /** The sets of columns that are unique and never null, the best first. */
    default List<List<String>> uniqueKeys(Connection connection, Table table) throws SQLException {
        return List.of();
    }

    /** The columns that this user may read. Empty where a star selects just those. */
    default List<String> readableColumns(Connection connection, Table table) throws SQLException {
        return List.of();
    }

    /** The query of a view, as far as this user may see it. Empty for a table. */
    default Optional<String> viewDefinition(Connection connection, Table table) throws SQLException {
        return Optional.empty();
    }

    /** For a table's columns, a text that changes when one is replaced by another of its name. */
    default Map<String, String> columnOrigins(Connection connection, Table table) throws SQLException {
        return Map.of();
    }

    /** A text that changes when a table's rows are stored anew, or "" if there is none. */
    default String storage(Connection connection, Table table) throws SQLException {
        return "";
    }

    /** Whether transactions write one after another, so that none commits a row below those of another. */
    default boolean hasOneWriter() {
        return false;
    }

    /** Whether a new row may get the id of a deleted one. */
    default boolean reusesIds() {
        return false;
    }

    /** Empty if this user cannot see the transactions of others. It may throw for that too. */
    default Optional<Activity> activity(Connection connection) throws SQLException {
        return Optional.empty();
    }

    /**
     * A condition for the rows that were committed after a moment. If {@code exact} it lets no other row through, and
     * otherwise it leaves none of them out.
     */
    default Optional<Condition> committedSince(
            Connection connection, Table table, String alias, String snapshot, boolean exact) throws SQLException {
        return Optional.empty();
    }

    /** Fails if two rows would be sent with the same key, although the database tells them apart. */
    default void checkKeys(Relation relation, List<Column> keys) {}

    /** What to do about a failure that no retry will mend, as the end of a sentence. */
    default Optional<String> remedy(SQLException failure) {
        return Optional.empty();
    }

    /** The columns that sort in one order and compare in another, although their types in a result do not show it. */
    default List<String> oddlySorted(Connection connection, Table table) throws SQLException {
        return List.of();
    }

    default String quote(String name) {
        return SqlTable.quote(name);
    }

    ColumnType type(ResultSet result, int column) throws SQLException;

    /** The type for a column that identifies rows, whose distinct values must stay distinct. */
    default ColumnType asKey(ColumnType type) {
        return type;
    }

    default RowReader reader(ResultSet result, List<Column> columns) throws SQLException {
        ColumnType.Reader[] readers =
                columns.stream().map(column -> column.type().reader()).toArray(ColumnType.Reader[]::new);
        return () -> {
            JsonNode[] row = new JsonNode[readers.length];
            for (int i = 0; i < row.length; i++) {
                row[i] = readers[i].read(result, i + 1);
            }
            return row;
        };
    }

    /** The parameter that equals a value which was read from a column of this type, if there is one. */
    default Optional<Object> parameter(ColumnType type, JsonNode value) {
        return type.parameter(value);
    }

    default void bind(PreparedStatement statement, int index, Object parameter) throws SQLException {
        statement.setObject(index, parameter);
    }

    /** The expression to sort and compare a key's column by, so that no two keys tie. */
    default String keyOrder(Column column) {
        return column.sql();
    }

    /** How to sort and filter by a replication key, if the database can do so as the SDK does. */
    default Optional<CursorOrder> cursorOrder(Relation relation, Column column) {
        return column.type().isQuantity()
                ? Optional.of(
                        CursorOrder.natural(column, valueless(column), value -> parameter(column.type(), value.json())))
                : Optional.empty();
    }

    /** A condition for the rows that have no place in a replication key's order, and that a lower bound would hide. */
    default Condition valueless(Column column) {
        return Condition.isNull(column);
    }

    /** As {@link #valueless}, for a database whose times start before the year 1. */
    static Condition nullOrBeforeYearOne(Column column) {
        Condition none = Condition.isNull(column);
        return column.type().isTime() ? none.or(Condition.of(column.sql() + " < '0001-01-01'")) : none;
    }

    /** Whether it knows {@code LIMIT} and {@code %}, by which a table is cut into ranges and shards. */
    default boolean canSplit() {
        return true;
    }
}
