package dev.singer4j.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Small queries that dialects share. */
public final class Jdbc {
    private Jdbc() {}

    /** The first column of each row. */
    public static List<String> texts(Connection connection, String sql, String... parameters) throws SQLException {
        return query(connection, sql, row -> row.getString(1), parameters);
    }

    /** Runs a statement that has no parameters, and ignores its result. */
    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Whether the database would run these statements. It is left as it was, within its transaction. */
    public static boolean wouldRun(Connection connection, List<String> statements) throws SQLException {
        execute(connection, "SAVEPOINT trial");
        try {
            for (String sql : statements) {
                execute(connection, sql);
            }
            return true;
        } catch (SQLException e) {
            return false;
        } finally {
            execute(connection, "ROLLBACK TO trial");
            execute(connection, "RELEASE trial");
        }
    }

    static <T> List<T> query(Connection connection, String sql, Database.Reader<T> reader, String... parameters)
            throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, parameters);
                ResultSet rows = statement.executeQuery()) {
            List<T> results = new ArrayList<>();
            while (rows.next()) {
                results.add(reader.read(rows));
            }
            return results;
        }
    }

    static PreparedStatement prepare(Connection connection, String sql, String... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setString(i + 1, parameters[i]);
        }
        return statement;
    }
}
