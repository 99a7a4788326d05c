package dev.singer4j.tapsql;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Spelling;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A table or view. {@code schema} is empty in a database that has none. */
record Table(String schema, String name, boolean inDefaultSchema) {

    /** Runs a query for schema, name, and whether that schema is the default one. */
    static List<Table> list(Connection connection, String sql) throws SQLException {
        List<Table> tables = new ArrayList<>();
        forEachRow(
                connection,
                sql,
                new String[0],
                row -> tables.add(new Table(row.getString(1), row.getString(2), row.getBoolean(3))));
        return tables;
    }

    /** Runs a query for names and values. */
    static Map<String, String> pairs(Connection connection, String sql, String... parameters) throws SQLException {
        Map<String, String> pairs = new LinkedHashMap<>();
        forEachRow(connection, sql, parameters, row -> pairs.put(row.getString(1), row.getString(2)));
        return pairs;
    }

    /**
     * Runs a query for the parts of unique indexes: index, column, and whether that is NOT NULL. Gives the columns of those
     * that identify every row, the shortest first.
     */
    static List<List<String>> uniqueKeys(Connection connection, String sql, String... parameters) throws SQLException {
        Map<String, List<String>> indexes = new LinkedHashMap<>();
        Set<String> loose = new HashSet<>();
        forEachRow(connection, sql, parameters, row -> {
            List<String> columns = indexes.computeIfAbsent(row.getString(1), index -> new ArrayList<>());
            if (row.getBoolean(3)) {
                columns.add(row.getString(2));
            } else {
                loose.add(row.getString(1));
            }
        });
        indexes.keySet().removeAll(loose);
        return indexes.values().stream()
                .sorted(Comparator.comparing(List::size))
                .toList();
    }

    private interface RowAction {
        void take(ResultSet row) throws SQLException;
    }

    private static void forEachRow(Connection connection, String sql, String[] parameters, RowAction action)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    action.take(rows);
                }
            }
        }
    }

    String stream() {
        return inDefaultSchema ? name : schema + "." + name;
    }

    String sql(Source source) {
        return (schema.isEmpty() ? "" : source.quote(schema) + ".") + source.quote(name);
    }

    /** Each pattern must match, since a table that is silently left out goes stale in the target. */
    static List<Table> matching(
            List<Table> tables, List<String> patterns, BiConsumer<String, ConfigException> unmatched) {
        Set<Table> chosen = new LinkedHashSet<>();
        for (String pattern : patterns) {
            Predicate<String> glob = glob(pattern);
            List<Table> found = tables.stream()
                    .filter(table -> (table.inDefaultSchema && glob.test(table.name))
                            || (pattern.contains(".") && glob.test(table.schema + "." + table.name)))
                    .toList();
            if (found.isEmpty()) {
                unmatched.accept(
                        pattern,
                        new ConfigException("Setting 'tables' has '" + pattern
                                + "', which matches no table or view that this user may read; "
                                + suggest(pattern, tables)));
            }
            chosen.addAll(found);
        }
        return List.copyOf(chosen);
    }

    private static Predicate<String> glob(String pattern) {
        return Pattern.compile(Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"), Pattern.DOTALL)
                .asMatchPredicate();
    }

    static String suggest(String name, List<Table> tables) {
        return Spelling.suggestion(name, tables.stream().map(Table::stream).toList())
                .orElse("remove it if the table has gone, or see what --discover lists.");
    }
}
