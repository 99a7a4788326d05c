package dev.singer4j.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Prints the number of rows in a DuckDB file's table {@code events}, in whichever schema it is. */
final class DuckDbCount {
    private DuckDbCount() {}

    public static void main(String[] args) throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:" + args[0]);
                Statement query = database.createStatement()) {
            String schema = value(query, "SELECT min(schema_name) FROM duckdb_tables() WHERE table_name = 'events'");
            System.out.println(value(query, "SELECT count(*) FROM " + schema + ".events"));
        }
    }

    private static String value(Statement query, String sql) throws SQLException {
        try (ResultSet result = query.executeQuery(sql)) {
            result.next();
            return result.getString(1);
        }
    }
}
