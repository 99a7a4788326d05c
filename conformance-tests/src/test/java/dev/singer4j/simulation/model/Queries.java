package dev.singer4j.simulation.model;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Plain JDBC. */
public final class Queries {
    /**
     * A result, with every value as the driver's text.
     *
     * @param types the database's name for the type of each column
     */
    public record Result(Map<String, String> types, List<Map<String, Object>> rows) {}

    private Queries() {}

    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public static Result select(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            ResultSetMetaData columns = result.getMetaData();
            Map<String, String> types = new LinkedHashMap<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                types.put(columns.getColumnLabel(i), columns.getColumnTypeName(i));
            }
            List<Map<String, Object>> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, Object> row = new HashMap<>();
                int column = 0;
                for (String name : types.keySet()) {
                    row.put(name, result.getString(++column));
                }
                rows.add(row);
            }
            return new Result(types, rows);
        }
    }
}
