package dev.singer4j.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.singer4j.protocol.Json;
import dev.singer4j.sql.Encodings;
import dev.singer4j.sql.Jdbc;
import dev.singer4j.sql.SqlTable;
import dev.singer4j.target.Target;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a database back through plain JDBC. Values are spelled alike for every database. */
abstract class SqlStore extends Store {
    SqlStore(Path folder, Target target) {
        super(folder, target);
    }

    static SqlStore of(String kind, Path folder) {
        assumeTrue(
                !kind.equals("postgres") || System.getenv(PostgresStore.VARIABLE) != null,
                PostgresStore.VARIABLE + " is not set");
        return switch (kind) {
            case "sqlite" -> new SqliteStore(folder);
            case "duckdb" -> new DuckDbStore(folder);
            default -> new PostgresStore(folder);
        };
    }

    abstract Connection connect() throws SQLException;

    /** Whether the database keeps numbers of any length in one column. */
    boolean hasExactNumbers() {
        return false;
    }

    void execute(String... statements) {
        try (Connection connection = connect()) {
            for (String sql : statements) {
                Jdbc.execute(connection, sql);
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /** Each row's values with bars between them. */
    List<String> rows(String sql) {
        return query(sql).stream()
                .map(row -> row.values().stream().map(String::valueOf).collect(joining("|")))
                .toList();
    }

    String value(String sql) {
        List<String> rows = rows(sql);
        assertThat(rows).hasSize(1);
        return rows.get(0);
    }

    List<Map<String, String>> query(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<Map<String, String>> result = new ArrayList<>();
            while (rows.next()) {
                Map<String, String> row = new LinkedHashMap<>();
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    String label = rows.getMetaData().getColumnLabel(i);
                    row.put(row.containsKey(label) ? label + i : label, text(rows, i));
                }
                result.add(row);
            }
            return result;
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private static String text(ResultSet row, int column) throws SQLException {
        String type =
                String.valueOf(row.getMetaData().getColumnTypeName(column)).toLowerCase(Locale.ROOT);
        Object value = row.getObject(column);
        if (value == null) {
            return null;
        }
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        }
        if (value instanceof Number number) {
            return Double.isFinite(number.doubleValue()) || number instanceof BigDecimal
                    ? new BigDecimal(number.toString()).stripTrailingZeros().toPlainString()
                    : number.toString();
        }
        return switch (type) {
            case "timestamptz", "timestamp with time zone" ->
                Encodings.toIsoText(row.getObject(column, OffsetDateTime.class).toInstant());
            case "timestamp" -> Encodings.toIsoText(row.getObject(column, LocalDateTime.class));
            case "time" -> Encodings.toIsoText(row.getObject(column, LocalTime.class));
            case "json", "jsonb" -> Json.text(Json.parse(row.getString(column)));
            default -> row.getString(column);
        };
    }

    /** A table's columns, without those that the engine fills. */
    List<String> columns(String table) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM " + SqlTable.quote(table) + " WHERE 1 = 0")) {
            List<String> names = new ArrayList<>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                names.add(rows.getMetaData().getColumnLabel(i));
            }
            names.removeAll(List.of("_load_id", "_row_id", "_parent_id", "_root_id", "_position"));
            return names;
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    List<String> tables() {
        return rows("SELECT table_name FROM _singer_tables");
    }

    @Override
    List<String> everything() {
        return rowsBelow(null, query("SELECT * FROM _singer_tables ORDER BY table_name")).values().stream()
                .flatMap(List::stream)
                .sorted()
                .toList();
    }

    /** The rows of a table's child tables by their {@code _parent_id}, each with its own children inside it. */
    private Map<String, List<String>> rowsBelow(String parent, List<Map<String, String>> tables) {
        Map<String, List<String>> byParent = new HashMap<>();
        for (Map<String, String> table : tables) {
            if (!Objects.equals(table.get("parent_table"), parent)) {
                continue;
            }
            String name = table.get("table_name");
            Map<String, List<String>> children = rowsBelow(name, tables);
            for (Map<String, String> row : query("SELECT * FROM " + SqlTable.quote(name))) {
                List<String> own =
                        Objects.requireNonNullElse(children.remove(row.get(table.get("link_column"))), List.of());
                Map<String, String> values = new TreeMap<>(row);
                values.values().removeIf(Objects::isNull);
                values.keySet().removeAll(List.of("_load_id", "_row_id", "_parent_id", "_root_id"));
                Stream.of("_valid_from", "_valid_to", "_sdc_deleted_at").forEach(time -> values.replace(time, "set"));
                byParent.computeIfAbsent(row.get("_parent_id"), id -> new ArrayList<>())
                        .add(name + values + own.stream().sorted().toList());
            }
            assertThat(children).as("rows without a parent in " + name).isEmpty();
        }
        return byParent;
    }

    /** For streams with a list called {@code tags}. */
    @Override
    List<String> contents(String stream) {
        if (!tables().contains(stream)) {
            return List.of();
        }
        String link = value("SELECT link_column FROM _singer_tables WHERE table_name = '" + stream + "'");
        String fields = columns(stream).stream().map(column -> "p." + column).collect(joining(", "));
        return rows("SELECT " + fields + ", c._position, c.value FROM " + stream + " p FULL JOIN " + stream
                        + "__tags c ON c._parent_id = p." + link)
                .stream()
                .sorted()
                .toList();
    }
}
