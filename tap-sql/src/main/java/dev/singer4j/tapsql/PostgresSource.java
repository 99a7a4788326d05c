package dev.singer4j.tapsql;

import static java.util.Objects.requireNonNull;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.sql.Jdbc;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import java.util.logging.Level;
import org.postgresql.Driver;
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

    private final Address address;

    PostgresSource(Address address) {
        this.address = address;
    }

    @Override
    public Connection connect() throws SQLException {
        Properties options = address.login();
        options.setProperty("ApplicationName", "singer4j");
        options.setProperty("tcpKeepAlive", "true");
        options.setProperty("prepareThreshold", "0");
        // The details of an error quote the row, which does not belong in a log.
        options.setProperty("logServerErrorDetail", "false");
        // The driver would print a URL that it cannot parse, with the password.
        Driver driver = new Driver();
        driver.getParentLogger().setLevel(Level.OFF);
        Connection connection = driver.connect(
                "jdbc:postgresql:" + address.server().replaceFirst("^(//[^/?]+)(\\?|$)", "$1/$2"), options);
        requireNonNull(connection).setAutoCommit(false);
        return connection;
    }

    /** The settings end with the transaction, so that none stays behind in a connection pooler. */
    @Override
    public void begin(Connection connection) throws SQLException {
        Jdbc.execute(connection, """
                SET TRANSACTION READ ONLY; SET LOCAL TimeZone = 'UTC'; SET LOCAL extra_float_digits = 3;
                SET LOCAL IntervalStyle = 'iso_8601'; SET LOCAL bytea_output = 'hex';
                SET LOCAL idle_in_transaction_session_timeout = 0;
                SELECT set_config('transaction_timeout', '0', true) WHERE current_setting('transaction_timeout', true) <> '0'""");
    }

    /** A partition's rows come with its parent's, and an extension's tables are not the user's. */
    @Override
    public List<Table> tables(Connection connection) throws SQLException {
        return Table.list(connection, """
                SELECT n.nspname, c.relname, n.nspname = current_schema()
                FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
                  AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
                  AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
                  AND NOT EXISTS (SELECT FROM pg_depend d
                                  WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
                ORDER BY 1, 2""");
    }

    /** A key does not hold across the tables that inherit from its own, whose rows are read with it. */
    @Override
    public List<String> primaryKey(Connection connection, Table table) throws SQLException {
        return Jdbc.texts(connection, """
                SELECT a.attname FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid
                JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (k.conkey)
                WHERE k.contype = 'p' AND c.oid = ?::regclass
                  AND (c.relkind = 'p' OR NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid))
                ORDER BY array_position(k.conkey, a.attnum)""", table.sql(this));
    }

    @Override
    public ColumnType type(ResultSet result, int column) throws SQLException {
        String name = result.getMetaData().getColumnTypeName(column);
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
