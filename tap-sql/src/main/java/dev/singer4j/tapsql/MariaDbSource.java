package dev.singer4j.tapsql;

import dev.singer4j.schema.Kind;
import dev.singer4j.sql.Encodings;
import dev.singer4j.sql.Jdbc;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** A MariaDB or MySQL server. Its databases are the schemas, and a URL that names one reads only that one. */
final class MariaDbSource implements Source {
    private static final String COLUMNS =
            "SELECT column_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ?";

    private static final int LISTING_TRIES = 5;

    private final Address address;

    MariaDbSource(Address address) {
        this.address = address;
    }

    @Override
    public Connection connect() throws SQLException {
        System.setProperty("mariadb.logging.disable", "true");
        Properties options = address.login();
        options.setProperty("allowLocalInfile", "false");
        options.setProperty("tinyInt1isBit", "false");
        options.setProperty("yearIsDateType", "false");
        Connection connection = new org.mariadb.jdbc.Driver().connect("jdbc:mariadb:" + address.server(), options);
        if (connection == null) {
            throw new SQLException("that is not a valid address");
        }
        connection.setAutoCommit(false);
        return connection;
    }

    /**
     * A target may keep the tap waiting for long in the middle of a result, which counts against a statement's time. A
     * server may also cut results short, and sorts by only the start of a text. Each server skips the other's comment.
     */
    @Override
    public void begin(Connection connection) throws SQLException {
        Jdbc.execute(
                connection,
                "SET time_zone = '+00:00', net_write_timeout = 86400, sql_select_limit = 18446744073709551615,"
                        + " max_sort_length = 32768 /*M! , max_statement_time = 0 */ /*!50708 , max_execution_time = 0 */");
        Jdbc.execute(connection, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    }

    /** A table is also listed for a user who may only write to it. */
    @Override
    public List<Table> tables(Connection connection) throws SQLException {
        return Table.list(connection, """
                SELECT table_schema, table_name, database() IS NOT NULL FROM information_schema.tables
                WHERE table_type <> 'SEQUENCE' AND CASE WHEN database() IS NULL
                  THEN table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')
                  ELSE CAST(table_schema AS BINARY) = CAST(database() AS BINARY) END
                  AND (table_schema, table_name) NOT IN (SELECT table_schema, table_name FROM information_schema.columns
                    WHERE table_schema = coalesce(database(), table_schema)
                    GROUP BY 1, 2 HAVING max(find_in_set('select', privileges)) = 0)
                ORDER BY 1, 2""");
    }

    @Override
    public List<String> primaryKey(Connection connection, Table table) throws SQLException {
        return Jdbc.texts(connection, """
                SELECT column_name FROM information_schema.statistics
                WHERE table_schema = ? AND table_name = ? AND index_name = 'PRIMARY' ORDER BY seq_in_index""", table.schema(), table.name());
    }

    @Override
    public List<List<String>> uniqueKeys(Connection connection, Table table) throws SQLException {
        return Table.uniqueKeys(connection, """
                SELECT index_name, column_name, column_name IS NOT NULL AND nullable <> 'YES' FROM information_schema.statistics
                WHERE table_schema = ? AND table_name = ? AND non_unique = 0 ORDER BY index_name, seq_in_index""", table.schema(), table.name());
    }

    /** A star would also leave out the invisible ones. */
    @Override
    public List<String> readableColumns(Connection connection, Table table) throws SQLException {
        return Jdbc.texts(
                connection,
                COLUMNS + " AND find_in_set('select', privileges) ORDER BY ordinal_position",
                table.schema(),
                table.name());
    }

    @Override
    public Optional<String> viewDefinition(Connection connection, Table table) throws SQLException {
        return Jdbc.texts(
                        connection,
                        "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND table_name = ?",
                        table.schema(),
                        table.name())
                .stream()
                .findFirst();
    }

    /**
     * It takes the PROCESS privilege. The server renews the list only if nobody has asked for it for 0.1 seconds, so it
     * counts only if it shows this very statement.
     */
    @Override
    public Optional<Activity> activity(Connection connection) throws SQLException {
        Jdbc.execute(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
        for (int i = 0; i < LISTING_TRIES; i++) {
            String mark = UUID.randomUUID().toString();
            Set<String> open = new HashSet<>(Jdbc.texts(connection, """
                    SELECT if(locate('%1$s', trx_query), '%1$s', concat(trx_mysql_thread_id, ':', trx_started))
                    FROM information_schema.innodb_trx WHERE trx_is_read_only = 0 OR locate('%1$s', trx_query)""".formatted(mark)));
            if (open.remove(mark)) {
                return Optional.of(new Activity(open, ""));
            }
            Jdbc.execute(connection, "DO sleep(0.11 + rand() / 10)");
        }
        return Optional.empty();
    }

    @Override
    public Condition valueless(Column column) {
        return Source.nullOrBeforeYearOne(column);
    }

    @Override
    public List<String> oddlySorted(Connection connection, Table table) throws SQLException {
        return Jdbc.texts(connection, COLUMNS + " AND data_type IN ('enum', 'set')", table.schema(), table.name());
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public ColumnType type(ResultSet result, int column) throws SQLException {
        String name = result.getMetaData().getColumnTypeName(column).toUpperCase(Locale.ROOT);
        return switch (name.replace(" UNSIGNED", "")) {
            case "BOOLEAN", "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER" -> ColumnType.LONG;
            case "BIGINT" -> name.endsWith("UNSIGNED") ? ColumnType.BIG_INTEGER : ColumnType.LONG;
            case "YEAR", "BIT" ->
                ColumnType.parsed(Kind.INTEGER, Cells::integer).selecting(sql -> "CAST(" + sql + " AS UNSIGNED)");
            case "DECIMAL" -> ColumnType.DECIMAL.withDigitsOf(result, column);
            case "DOUBLE" -> ColumnType.DOUBLE;
            // The server prints only six digits of a FLOAT, but all those of a DOUBLE.
            case "FLOAT" ->
                ColumnType.parsed(Kind.NUMBER, text -> Cells.single((float) Double.parseDouble(text)))
                        .selecting(sql -> sql + " * 1e0");
            case "DATE" -> time(Kind.DATE, StringNode::valueOf).ordered();
            case "TIME" -> time(Kind.TIME, StringNode::valueOf);
            case "DATETIME" ->
                time(Kind.LOCAL_DATE_TIME, text -> Cells.dateTime(text, "", "")).ordered();
            case "TIMESTAMP" ->
                time(Kind.DATE_TIME, text -> Cells.dateTime(text, "", "Z")).ordered();
            case "JSON" -> ColumnType.JSON;
            case "CHAR", "VARCHAR", "UUID" -> ColumnType.TEXT.ordered();
            default ->
                name.matches(".*(BINARY|BLOB|GEOMETRY|POINT|LINESTRING|POLYGON|VECTOR).*")
                        ? ColumnType.BINARY
                        : ColumnType.TEXT;
        };
    }

    /** The driver would turn a zero date into null, and move a time to the JVM's zone. */
    private static ColumnType time(Kind kind, Function<String, JsonNode> parser) {
        return ColumnType.parsed(kind, parser).selecting(sql -> "CAST(" + sql + " AS CHAR)");
    }

    @Override
    public void bind(PreparedStatement statement, int index, Object parameter) throws SQLException {
        Object local = parameter instanceof OffsetDateTime utc ? utc.toLocalDateTime() : parameter;
        statement.setObject(
                index,
                local instanceof LocalDateTime time ? Encodings.toIsoText(time).replace('T', ' ') : local);
    }
}
