package dev.singer4j.tapsql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Spelling;
import dev.singer4j.protocol.Json;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A table, view or query, as the database describes it.
 *
 * @param name the name of its stream
 * @param from what to select from, with its alias
 * @param table empty for a query
 * @param pageable whether a read in the order of the primary key can go on from a key
 */
record Relation(
        Database database,
        String name,
        String from,
        Optional<Table> table,
        List<Column> columns,
        List<String> primaryKey,
        boolean pageable) {
    private static final String ALIAS = "t";

    static Relation of(Database database, Table table) {
        Source source = database.source();
        String from = table.sql(source) + " " + ALIAS;
        return database.ask("read the table '" + table.stream() + "', which 'tables' can leave out", connection -> {
            List<String> readable = source.readableColumns(connection, table);
            String list = readable.isEmpty()
                    ? "*"
                    : readable.stream().map(source::quote).collect(joining(", "));
            List<Column> columns = describe(source, connection, table.stream(), list, from);
            List<String> key = source.primaryKey(connection, table);
            List<Column> keyColumns = columns.stream()
                    .filter(column -> key.contains(column.name()))
                    .toList();
            boolean keyed = !key.isEmpty() && keyColumns.size() == key.size();
            boolean pageable = keyed
                    && keyColumns.stream().allMatch(column -> column.type().comparable())
                    && Collections.disjoint(key, source.oddlySorted(connection, table));
            return new Relation(
                    database, table.stream(), from, Optional.of(table), columns, keyed ? key : List.of(), pageable);
        });
    }

    static Relation of(Database database, String name, String query) {
        // The line break ends a closing comment.
        String from = "(" + query.replaceFirst("[\\s;]+\\z", "") + "\n) " + ALIAS;
        return database.ask("run the query of stream '" + name + "'", connection -> {
            if (query.contains("?")) {
                refuseParameters(connection, name, from);
            }
            return new Relation(
                    database,
                    name,
                    from,
                    Optional.empty(),
                    describe(database.source(), connection, name, "*", from),
                    List.of(),
                    false);
        });
    }

    private static void refuseParameters(Connection connection, String name, String from) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("SELECT * FROM " + from)) {
            if (statement.getParameterMetaData().getParameterCount() > 0) {
                throw new ConfigException("Setting 'streams." + name
                        + ".query' has a '?' parameter; remove it, since 'replication_key' adds its own filter.");
            }
        }
    }

    private static List<Column> describe(Source source, Connection connection, String name, String list, String from)
            throws SQLException {
        try (PreparedStatement statement =
                        connection.prepareStatement("SELECT " + list + " FROM " + from + " WHERE 1 = 0");
                ResultSet result = statement.executeQuery()) {
            Map<String, Column> columns = new LinkedHashMap<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                String label = result.getMetaData().getColumnLabel(i);
                if (columns.put(label, new Column(label, ALIAS + "." + source.quote(label), source.type(result, i)))
                        != null) {
                    throw new ConfigException(
                            "Stream '" + name + "' has two columns called '" + label + "'; rename one with AS.");
                }
            }
            return List.copyOf(columns.values());
        }
    }

    Source source() {
        return database.source();
    }

    Column column(String wanted) {
        return columns.stream()
                .filter(column -> column.name().equals(wanted))
                .findFirst()
                .orElseThrow(() -> {
                    List<String> names = columns.stream().map(Column::name).toList();
                    return new ConfigException("Stream '" + name + "' has no column '" + wanted
                            + "' to use as a key or replication key; "
                            + Spelling.suggestion(wanted, names).orElse("it has " + String.join(", ", names) + "."));
                });
    }

    /** Some work on the table, for which a query has no answer. */
    private interface TableQuestion<T> {
        T ask(Connection connection, Table table) throws SQLException;
    }

    private <T> T ask(T forQuery, TableQuestion<T> question) {
        return table.map(own ->
                        database.ask("describe the table '" + name + "'", connection -> question.ask(connection, own)))
                .orElse(forQuery);
    }

    /** Columns that identify its rows without being its primary key, and that read the same as keys. */
    Optional<List<String>> uniqueKey() {
        List<String> usable = columns.stream()
                .filter(column -> source().asKey(column.type()).equals(column.type()))
                .map(Column::name)
                .toList();
        return ask(List.<List<String>>of(), source()::uniqueKeys).stream()
                .filter(usable::containsAll)
                .findFirst();
    }

    /** The text of a query or view. */
    private Optional<String> definition() {
        return ask(Optional.of(from), source()::viewDefinition).map(text -> text.replaceAll("\\s+", " "));
    }

    /** Whether it is a query or a view. */
    boolean isDerived() {
        return definition().isPresent();
    }

    /** For each column, a text that changes when its values come from elsewhere. */
    Map<String, String> origins() {
        return definition()
                .map(text -> columns.stream().collect(toMap(Column::name, column -> text)))
                .orElseGet(() -> ask(Map.of(), source()::columnOrigins));
    }

    /** As {@link Source#storage}. */
    String storage() {
        return ask("", source()::storage);
    }

    /** As {@link Source#committedSince}. */
    Optional<Condition> committedSince(String snapshot, boolean exact) {
        return ask(
                Optional.empty(),
                (connection, own) -> source().committedSince(connection, own, ALIAS, snapshot, exact));
    }

    /** This relation, with some columns read as keys. */
    Relation keyedBy(List<String> keys) {
        List<Column> typed = columns.stream()
                .map(column -> keys.contains(column.name())
                        ? new Column(column.name(), column.sql(), source().asKey(column.type()))
                        : column)
                .toList();
        return new Relation(database, name, from, table, typed, primaryKey, pageable);
    }

    /** This relation without the other columns, which are then not even fetched. */
    Relation keeping(Collection<String> names) {
        List<Column> kept = columns.stream()
                .filter(column -> names.contains(column.name()) || primaryKey.contains(column.name()))
                .toList();
        return new Relation(database, name, from, table, kept.isEmpty() ? columns : kept, primaryKey, pageable);
    }

    /** The rows of one statement, and so of one moment. The stream must be closed. */
    Stream<ObjectNode> records(List<Condition> conditions, List<String> order) {
        String[] names = columns.stream().map(Column::name).toArray(String[]::new);
        return rows(columns, conditions, order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order))
                .map(row -> Json.object(names, row));
    }

    /** The first value of a column among some rows. {@code ending} follows the WHERE clause. */
    Optional<JsonNode> first(Column column, Condition condition, String ending) {
        try (Stream<JsonNode[]> rows = rows(List.of(column), List.of(condition), ending)) {
            return rows.toList().stream().findFirst().map(row -> row[0]);
        }
    }

    /** The {@code min} or {@code max} of a column among some rows. */
    JsonNode aggregate(String function, Column column, List<Condition> conditions) {
        Column result = new Column(column.name(), function + "(" + column.sql() + ")", column.type());
        try (Stream<JsonNode[]> rows = rows(List.of(result), conditions, "")) {
            return rows.toList().get(0)[0];
        }
    }

    private Stream<JsonNode[]> rows(List<Column> selected, List<Condition> conditions, String ending) {
        Optional<Condition> where = conditions.stream().reduce(Condition::and);
        String sql = "SELECT " + selected.stream().map(Column::selected).collect(joining(", ")) + " FROM " + from
                + where.map(condition -> " WHERE " + condition.sql()).orElse("") + ending;
        return Rows.stream(database, name, sql, where.map(Condition::parameters).orElse(List.of()), selected);
    }
}
