package dev.singer4j.check;

import static java.util.stream.Collectors.joining;

import dev.singer4j.ExternalException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.JavaValues;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Reads tables through JDBC. It connects anew each time, since some databases allow one process at a time. */
record JdbcReadBack(String url) implements ReadBack {
    @Override
    public boolean hasKeys() {
        return true;
    }

    @Override
    public List<ObjectNode> rows(String word) {
        List<ObjectNode> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String table : tables(connection, word)) {
                try (ResultSet result = statement.executeQuery("SELECT * FROM " + table)) {
                    while (result.next()) {
                        rows.add(row(result));
                    }
                }
            }
        } catch (SQLException e) {
            throw new ExternalException(
                    "Could not read back through JDBC: "
                            + String.valueOf(e.getMessage()).replace(url, "the URL"),
                    e);
        }
        return rows;
    }

    private static List<String> tables(Connection connection, String word) throws SQLException {
        List<String> names = new ArrayList<>();
        String quote = connection.getMetaData().getIdentifierQuoteString();
        try (ResultSet tables = connection.getMetaData().getTables(null, null, "%", null)) {
            while (tables.next()) {
                String name = tables.getString("TABLE_NAME");
                if (name.toLowerCase(Locale.ROOT).contains(word)
                        && String.valueOf(tables.getString("TABLE_TYPE")).matches("(BASE )?TABLE")) {
                    names.add(Stream.of(tables.getString("TABLE_SCHEM"), name)
                            .filter(Objects::nonNull)
                            .map(part -> quote + part.replace(quote, quote + quote) + quote)
                            .collect(joining(".")));
                }
            }
        }
        return names;
    }

    private static ObjectNode row(ResultSet result) throws SQLException {
        ObjectNode row = Json.object();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            Object value = result.getObject(i);
            if (value instanceof java.sql.Array array) {
                value = Stream.of((Object[]) array.getArray())
                        .map(String::valueOf)
                        .toList();
            }
            boolean plain =
                    value instanceof List<?> || value == null || value instanceof Number || value instanceof Boolean;
            row.set(result.getMetaData().getColumnLabel(i), JavaValues.toJson(plain ? value : result.getString(i)));
        }
        return row;
    }
}
