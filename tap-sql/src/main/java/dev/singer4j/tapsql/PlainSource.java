package dev.singer4j.tapsql;

import dev.singer4j.ConfigException;
import dev.singer4j.schema.Kind;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.DoubleNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** Any other database, through nothing but JDBC and a driver that the user adds. */
final class PlainSource implements Source {
    private static final Set<String> TABLE_TYPES = Set.of("TABLE", "BASE TABLE", "VIEW", "MATERIALIZED VIEW");
    private static final Set<String> SYSTEM_SCHEMAS = Set.of("information_schema", "pg_catalog", "sys");

    private final Address address;
    private volatile String quote = "\"";

    PlainSource(Address address) {
        this.address = address;
        if (!address.url().startsWith("jdbc:")) {
            throw new ConfigException(
                    "Setting 'url' must start with sqlite:, postgresql://, mariadb://, mysql:// or jdbc:.");
        }
        try {
            DriverManager.getDriver(address.url());
        } catch (SQLException e) {
            throw new ConfigException("There is no JDBC driver for '" + address.scheme()
                    + "'; name its jar in the variable SINGER_CLASSPATH.");
        }
    }

    @Override
    public Connection connect() throws SQLException {
        Connection connection = DriverManager.getConnection(address.url(), address.login());
        quote = connection.getMetaData().getIdentifierQuoteString().strip();
        try {
            connection.setReadOnly(true);
        } catch (SQLException e) {
            // Some drivers take this only in the URL. Every transaction is rolled back in any case.
        }
        connection.setAutoCommit(false);
        return connection;
    }

    @Override
    public void disconnect(Connection connection) throws SQLException {
        try (connection) {
            connection.rollback();
        }
    }

    @Override
    public List<Table> tables(Connection connection) throws SQLException {
        String usual = connection.getSchema();
        List<Table> tables = new ArrayList<>();
        try (ResultSet rows = connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
            while (rows.next()) {
                String schema = Objects.requireNonNullElse(rows.getString("TABLE_SCHEM"), "");
                String name = rows.getString("TABLE_NAME");
                if (TABLE_TYPES.contains(rows.getString("TABLE_TYPE"))
                        && !SYSTEM_SCHEMAS.contains(schema.toLowerCase(Locale.ROOT))) {
                    tables.add(new Table(schema, name, schema.isEmpty() || schema.equals(usual)));
                }
            }
        }
        return tables;
    }

    @Override
    public List<String> primaryKey(Connection connection, Table table) throws SQLException {
        Map<Integer, String> key = new TreeMap<>();
        try (ResultSet rows = connection
                .getMetaData()
                .getPrimaryKeys(
                        connection.getCatalog(), table.schema().isEmpty() ? null : table.schema(), table.name())) {
            while (rows.next()) {
                String name = rows.getString("COLUMN_NAME");
                key.put(rows.getInt("KEY_SEQ"), name);
            }
        }
        return List.copyOf(key.values());
    }

    @Override
    public String quote(String name) {
        return quote + name.replace(quote, quote + quote) + quote;
    }

    @Override
    public ColumnType type(ResultSet result, int column) throws SQLException {
        return switch (result.getMetaData().getColumnType(column)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> ColumnType.LONG;
            case Types.BIGINT -> ColumnType.BIG_INTEGER;
            case Types.NUMERIC, Types.DECIMAL ->
                object(Kind.NUMBER, BigDecimal.class, DecimalNode::valueOf)
                        .ordered()
                        .withDigitsOf(result, column);
            case Types.REAL, Types.FLOAT, Types.DOUBLE -> ColumnType.of(Kind.NUMBER, PlainSource::floating);
            case Types.BOOLEAN, Types.BIT -> ColumnType.of(Kind.BOOLEAN, PlainSource::flag);
            case Types.DATE ->
                object(Kind.DATE, LocalDate.class, date -> StringNode.valueOf(date.toString()))
                        .ordered();
            case Types.TIME -> time(Kind.TIME, LocalTime.class, DateTimeFormatter.ISO_LOCAL_TIME);
            case Types.TIMESTAMP ->
                time(Kind.LOCAL_DATE_TIME, LocalDateTime.class, DateTimeFormatter.ISO_LOCAL_DATE_TIME)
                        .ordered();
            case Types.TIMESTAMP_WITH_TIMEZONE ->
                time(Kind.DATE_TIME, OffsetDateTime.class, DateTimeFormatter.ISO_INSTANT)
                        .ordered();
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> ColumnType.BINARY;
            default -> ColumnType.TEXT;
        };
    }

    private static JsonNode floating(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        if (value instanceof Float single) {
            return Cells.single(single);
        }
        return value == null
                ? NullNode.getInstance()
                : value instanceof Double number ? DoubleNode.valueOf(number) : Cells.decimal(value.toString());
    }

    /** To some drivers, BIT is a string of bits. */
    private static JsonNode flag(ResultSet row, int column) throws SQLException {
        return row.getObject(column) instanceof Boolean flag
                ? BooleanNode.valueOf(flag)
                : ColumnType.TEXT.reader().read(row, column);
    }

    private static <T extends Temporal> ColumnType time(Kind kind, Class<T> type, DateTimeFormatter format) {
        return object(kind, type, time -> StringNode.valueOf(format.format(time)));
    }

    private static <T> ColumnType object(Kind kind, Class<T> type, Function<T, JsonNode> toJson) {
        return ColumnType.of(kind, (row, column) -> {
            T value = row.getObject(column, type);
            return value == null ? NullNode.getInstance() : toJson.apply(value);
        });
    }

    @Override
    public boolean canSplit() {
        return false;
    }
}
