package dev.singer4j.tapsql;

import dev.singer4j.sql.SqlTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** What differs between families of databases. The defaults need only JDBC. */
interface Source {
    /** Reads the current row of a result. */
    interface RowReader {
        JsonNode[] read() throws SQLException;
    }

    static Source at(Address address) {
        return switch (address.scheme()) {
            case "sqlite" -> new SqliteSource(address);
            case "postgresql", "postgres" -> new PostgresSource(address);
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

    /** A select list of all the table's columns. */
    default String allColumns(Connection connection, Table table) throws SQLException {
        return "*";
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
        return column.type().isQuantity() ? Optional.of(CursorOrder.natural(this, column)) : Optional.empty();
    }

    /** Whether it knows {@code LIMIT} and {@code %}, by which a table is cut into ranges and shards. */
    default boolean canSplit() {
        return true;
    }
}
