package dev.singer4j.tapsql;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Spelling;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A table or view. {@code schema} is empty in a database that has none. */
record Table(String schema, String name, boolean inDefaultSchema) {

    /** Runs a query for schema, name, and whether that schema is the default one. */
    static List<Table> list(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<Table> tables = new ArrayList<>();
            while (rows.next()) {
                tables.add(new Table(rows.getString(1), rows.getString(2), rows.getBoolean(3)));
            }
            return tables;
        }
    }

    String stream() {
        return inDefaultSchema ? name : schema + "." + name;
    }

    String sql(Source source) {
        return (schema.isEmpty() ? "" : source.quote(schema) + ".") + source.quote(name);
    }

    /** Each pattern must match, since a table that is silently left out goes stale in the target. */
    static List<Table> matching(List<Table> tables, List<String> patterns) {
        Set<Table> chosen = new LinkedHashSet<>();
        for (String pattern : patterns) {
            Predicate<String> glob = glob(pattern);
            List<Table> found = tables.stream()
                    .filter(table -> (table.inDefaultSchema && glob.test(table.name))
                            || (pattern.contains(".") && glob.test(table.schema + "." + table.name)))
                    .toList();
            if (found.isEmpty()) {
                throw new ConfigException("Setting 'tables' has '" + pattern
                        + "', which matches no table or view that this user may read; " + suggest(pattern, tables));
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
                .orElse("--discover lists them when 'tables' is left out.");
    }
}
