package dev.singer4j.sqlite;

import dev.singer4j.sql.BulkLoader;
import dev.singer4j.sql.Dialect;
import dev.singer4j.sql.SqlTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Inserts many rows with each prepared statement, which is SQLite's fastest way in. */
final class MultiRowLoader implements BulkLoader {
    private static final int[] ROWS_PER_STATEMENT = {64, 8, 1};
    private static final int MAX_PARAMETERS = 32_766;
    private static final int MAX_STATEMENTS = 600;

    private record Shape(SqlTable table, List<String> keys, int rows) {}

    private final Connection connection;
    private final Dialect dialect;
    private final Map<Shape, PreparedStatement> statements = new HashMap<>();

    MultiRowLoader(Connection connection, Dialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    @Override
    public void insert(SqlTable table, List<Object[]> rows) throws SQLException {
        upsert(table, List.of(), rows);
    }

    @Override
    public boolean upsert(SqlTable table, List<String> keys, List<Object[]> rows) throws SQLException {
        int next = 0;
        for (int size : ROWS_PER_STATEMENT) {
            if (rows.size() - next >= size && size * table.columns().size() <= MAX_PARAMETERS) {
                PreparedStatement statement = statement(new Shape(table, keys, size));
                for (; rows.size() - next >= size; next += size) {
                    execute(statement, rows.subList(next, next + size));
                }
            }
        }
        return true;
    }

    private static void execute(PreparedStatement statement, List<Object[]> rows) throws SQLException {
        int parameter = 0;
        for (Object[] row : rows) {
            for (Object value : row) {
                statement.setObject(++parameter, value);
            }
        }
        statement.executeUpdate();
    }

    private PreparedStatement statement(Shape shape) throws SQLException {
        PreparedStatement statement = statements.get(shape);
        if (statement == null) {
            if (statements.size() >= MAX_STATEMENTS) {
                discard();
            }
            statement = connection.prepareStatement(sql(shape));
            statements.put(shape, statement);
        }
        return statement;
    }

    private String sql(Shape shape) {
        List<String> columns = shape.table().columnNames();
        String row = "(" + String.join(",", Collections.nCopies(columns.size(), "?")) + ")";
        // OR FAIL spares SQLite a statement journal; after a failure the whole transaction is rolled back anyway.
        String insert = "INSERT OR FAIL INTO "
                + dialect.qualify(shape.table().name(), shape.table().temporary()) + " (" + SqlTable.quote(columns)
                + ") VALUES " + String.join(",", Collections.nCopies(shape.rows(), row));
        return shape.keys().isEmpty() ? insert : insert + shape.table().onConflict(shape.keys());
    }

    @Override
    public void discard() throws SQLException {
        for (PreparedStatement statement : statements.values()) {
            statement.close();
        }
        statements.clear();
    }
}
