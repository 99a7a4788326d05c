package dev.singer4j.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A table as a dialect sees it. Its rows are arrays of encoded values, in the order of the columns. */
public record SqlTable(String name, boolean temporary, List<SqlColumn> columns) {
    /** A column's name, unquoted, and its type. */
    public record SqlColumn(String name, ColumnType type) {}

    /** A name in double quotes, so that it stays a name whatever it holds. */
    public static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** Quoted names with commas between them. */
    public static String quote(List<String> identifiers) {
        return identifiers.stream().map(SqlTable::quote).collect(joining(", "));
    }

    /** The clause that makes an INSERT overwrite the row with the same keys. */
    public String onConflict(List<String> keys) {
        return " ON CONFLICT (" + quote(keys) + ") DO UPDATE SET "
                + columnNames().stream()
                        .filter(column -> !keys.contains(column))
                        .map(SqlTable::quote)
                        .map(column -> column + " = excluded." + column)
                        .collect(joining(", "));
    }

    public List<String> columnNames() {
        return columns.stream().map(SqlColumn::name).toList();
    }
}
