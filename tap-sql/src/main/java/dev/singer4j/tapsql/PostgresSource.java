package dev.singer4j.tapsql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.internal.Libpq;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.sql.Jdbc;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.StringNode;

/** A PostgreSQL server. Values are read as its text, in a session whose formats are fixed. */
final class PostgresSource implements Source {
    /** A type, and how to read it as an element of an array. */
    private record Element(ColumnType type, Function<String, JsonNode> parser) {
        static Element of(Kind kind, Function<String, JsonNode> parser) {
            return new Element(ColumnType.parsed(kind, parser), parser);
        }

        Element ordered() {
            return new Element(type.ordered(), parser);
        }
    }

    private static final Pattern SERVER = Pattern.compile("(?s)(?://([^/?]*))?([^?]*)\\??(.*)");

    /** The driver looks for these options only in the URL. */
    private static final Pattern PLACE_OPTION = Pattern.compile("(?i)(pg)?(host|port|dbname)|service");

    /** Any 64-bit number of cents fits. */
    private static final int MONEY_DIGITS = 19;

    private final Address address;
    private final boolean acceptsRowSecurity;

    PostgresSource(Address address, boolean acceptsRowSecurity) {
        this.address = address;
        this.acceptsRowSecurity = acceptsRowSecurity;
    }

    @Override
    public Connection connect() throws SQLException {
        Properties options = address.login();
        options.setProperty("prepareThreshold", "0");
        Matcher server = SERVER.matcher(address.server());
        StringJoiner place = new StringJoiner("&", "?", "").setEmptyValue("");
        for (String pair : server.replaceFirst("$3").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (PLACE_OPTION.matcher(parts[0]).matches()) {
                place.add(pair);
            } else if (!pair.isEmpty()) {
                options.setProperty(parts[0], parts.length == 2 ? decode(parts[1]) : "");
            }
        }
        // The driver would print a URL that it cannot parse, with the password.
        Driver driver = new Driver();
        driver.getParentLogger().setLevel(Level.OFF);
        String database = server.replaceFirst("$2");
        Connection connection = Libpq.connect(
                driver, server.replaceFirst("$1"), (database.isEmpty() ? "/" : database) + place, options);
        connection.setAutoCommit(false);
        return connection;
    }

    private static String decode(String value) throws SQLException {
        try {
            return URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new SQLException("an option has a stray '%'");
        }
    }

    /**
     * The settings end with the transaction, so that none stays behind in a connection pooler. With row security off, a
     * statement that a policy would filter fails instead.
     */
    @Override
    public void begin(Connection connection) throws SQLException {
        Jdbc.execute(connection, """
                SET TRANSACTION READ ONLY; SET LOCAL TimeZone = 'UTC'; SET LOCAL extra_float_digits = 3;
                SET LOCAL IntervalStyle = 'iso_8601'; SET LOCAL bytea_output = 'hex';
                SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL row_security = %s;
                SELECT set_config('transaction_timeout', '0', true) WHERE current_setting('transaction_timeout', true) <> '0'""".formatted(acceptsRowSecurity ? "on" : "off"));
    }

    @Override
    public Optional<String> remedy(SQLException failure) {
        ServerErrorMessage error = failure instanceof PSQLException own ? own.getServerErrorMessage() : null;
        return error != null && "check_enable_rls".equals(error.getRoutine())
                ? Optional.of("give the role BYPASSRLS, or set accept_row_security to load only the rows that it sees")
                : Optional.empty();
    }

    @Override
    public List<Table> tables(Connection connection) throws SQLException {
        return PostgresCatalog.tables(connection);
    }

    @Override
    public List<String> readableColumns(Connection connection, Table table) throws SQLException {
        return PostgresCatalog.readableColumns(connection, table.sql(this));
    }

    @Override
    public List<String> primaryKey(Connection connection, Table table) throws SQLException {
        return PostgresCatalog.primaryKey(connection, table.sql(this));
    }

    @Override
    public List<List<String>> uniqueKeys(Connection connection, Table table) throws SQLException {
        return PostgresCatalog.uniqueKeys(connection, table.sql(this));
    }

    @Override
    public Optional<String> viewDefinition(Connection connection, Table table) throws SQLException {
        return PostgresCatalog.viewDefinition(connection, table.sql(this));
    }

    @Override
    public Map<String, String> columnOrigins(Connection connection, Table table) throws SQLException {
        return PostgresCatalog.columnOrigins(connection, table.sql(this));
    }

    @Override
    public String storage(Connection connection, Table table) throws SQLException {
        return PostgresCatalog.storage(connection, table.sql(this));
    }

    @Override
    public Optional<Activity> activity(Connection connection) throws SQLException {
        return PostgresCatalog.activity(connection);
    }

    @Override
    public Optional<Condition> committedSince(
            Connection connection, Table table, String alias, String snapshot, boolean exact) throws SQLException {
        return PostgresCatalog.committedSince(connection, table.sql(this), alias, snapshot, exact);
    }

    @Override
    public Condition valueless(Column column) {
        return Source.nullOrBeforeYearOne(column);
    }

    @Override
    public ColumnType type(ResultSet result, int column) throws SQLException {
        String name = result.getMetaData().getColumnTypeName(column);
        if (name.equals("numeric")) {
            return ColumnType.DECIMAL.withDigitsOf(result, column);
        }
        if (name.equals("money")) {
            List<String> scale = Jdbc.texts(result.getStatement().getConnection(), "SELECT scale(0::money::numeric)");
            return element(name).type().withDigits(MONEY_DIGITS, Integer.parseInt(scale.get(0)));
        }
        if (result.getMetaData().getColumnType(column) != Types.ARRAY) {
            return element(name).type();
        }
        Element element = element(name.substring(1));
        String cast = name.equals("_money") ? "::numeric[]::text[])" : "::text[])";
        return ColumnType.parsed(FieldType.list(element.type().field()), text -> array(Json.parse(text), element))
                .selecting(sql -> "to_json(" + sql + cast);
    }

    private static JsonNode array(JsonNode texts, Element element) {
        if (texts.isArray()) {
            return Json.array()
                    .addAll(texts.valueStream()
                            .map(part -> array(part, element))
                            .toList());
        }
        return texts.isNull() ? texts : element.parser().apply(texts.stringValue());
    }

    private static Element element(String name) {
        return switch (name) {
            case "int2", "int4", "int8", "smallserial", "serial", "bigserial" ->
                new Element(ColumnType.LONG, Cells::integer);
            case "numeric" -> new Element(ColumnType.DECIMAL, Cells::decimal);
            case "money" ->
                new Element(
                        ColumnType.parsed(Kind.NUMBER, Cells::decimal).selecting(sql -> sql + "::numeric"),
                        Cells::decimal);
            case "float4", "float8" -> new Element(ColumnType.DOUBLE, Cells::floating);
            case "bool" -> Element.of(Kind.BOOLEAN, text -> BooleanNode.valueOf(text.startsWith("t")));
            case "date" -> Element.of(Kind.DATE, StringNode::valueOf).ordered();
            case "time" -> Element.of(Kind.TIME, StringNode::valueOf);
            case "timestamp" ->
                Element.of(Kind.LOCAL_DATE_TIME, text -> Cells.dateTime(text, "", ""))
                        .ordered();
            case "timestamptz" ->
                Element.of(Kind.DATE_TIME, text -> Cells.dateTime(text, "+00", "Z"))
                        .ordered();
            case "json", "jsonb" -> new Element(ColumnType.JSON, Cells::json);
            case "bytea" ->
                new Element(
                        ColumnType.BINARY, text -> Cells.binary(HexFormat.of().parseHex(text, 2, text.length())));
            case "text", "varchar", "bpchar", "citext", "uuid" ->
                new Element(ColumnType.TEXT, StringNode::valueOf).ordered();
            default -> new Element(ColumnType.TEXT, StringNode::valueOf);
        };
    }

    /** Text without a type takes that of its column, and so its way of comparing. */
    @Override
    public void bind(PreparedStatement statement, int index, Object parameter) throws SQLException {
        if (parameter instanceof String) {
            statement.setObject(index, parameter, Types.OTHER);
        } else {
            statement.setObject(index, parameter);
        }
    }
}
