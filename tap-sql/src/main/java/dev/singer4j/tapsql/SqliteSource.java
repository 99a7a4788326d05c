package dev.singer4j.tapsql;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.internal.Home;
import dev.singer4j.internal.SqliteLibrary;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import dev.singer4j.sql.Jdbc;
import dev.singer4j.state.CursorValue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.core.CoreStatement;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** A SQLite file. A column's declared type is only a hope, so each value is read as what it is. */
final class SqliteSource implements Source {
    private static final int BUSY_MILLIS = 30_000;
    private static final String TIME_ORDER = "singer_time_order";

    private static final Pattern DIGITS =
            Pattern.compile("(?:NUMERIC|DECIMAL)\\s*\\(\\s*(\\d{1,4})\\s*,\\s*(\\d{1,4})\\s*\\)");

    private final Path file;

    SqliteSource(Address address) {
        // As in SQLAlchemy, three slashes come before a relative path and four before an absolute one.
        String name = address.rest().replaceFirst(address.url().startsWith("jdbc:") ? "^file:" : "^///", "");
        file = Path.of(Home.expand(name)).toAbsolutePath();
        if (!Files.isRegularFile(file)) {
            throw new ConfigException("Setting 'url' names the SQLite file " + file + ", but there is no such file.");
        }
    }

    @Override
    public Connection connect() throws SQLException {
        SqliteLibrary.load();
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setBusyTimeout(BUSY_MILLIS);
        Connection connection = config.createConnection("jdbc:sqlite:" + file.toUri());
        connection.setAutoCommit(false);
        org.sqlite.Function.create(connection, TIME_ORDER, new TimeOrder(), 1, org.sqlite.Function.FLAG_DETERMINISTIC);
        org.sqlite.Function.create(
                connection, SqliteKeys.BASE64, new SqliteKeys.ToBase64(), 1, org.sqlite.Function.FLAG_DETERMINISTIC);
        return connection;
    }

    @Override
    public List<Table> tables(Connection connection) throws SQLException {
        return Table.list(connection, """
                SELECT schema, name, 1 FROM pragma_table_list
                WHERE schema = 'main' AND type <> 'shadow' AND name NOT GLOB 'sqlite_*' ORDER BY name""");
    }

    @Override
    public List<String> primaryKey(Connection connection, Table table) throws SQLException {
        return Jdbc.texts(connection, "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", table.name());
    }

    @Override
    public List<List<String>> uniqueKeys(Connection connection, Table table) throws SQLException {
        return Table.uniqueKeys(connection, """
                SELECT i.name, p.name, c."notnull" FROM pragma_index_list(?1) i JOIN pragma_index_info(i.name) p
                LEFT JOIN pragma_table_xinfo(?1) c ON c.cid = p.cid
                WHERE i."unique" AND NOT i.partial ORDER BY i.seq DESC, p.seqno""", table.name());
    }

    @Override
    public Optional<String> viewDefinition(Connection connection, Table table) throws SQLException {
        return Jdbc.texts(connection, "SELECT sql FROM sqlite_schema WHERE type = 'view' AND name = ?", table.name())
                .stream()
                .findFirst();
    }

    /** The file's inode, which shows when another file has taken its name. */
    @Override
    public String storage(Connection connection, Table table) {
        try {
            return Objects.toString(
                            Files.readAttributes(file, BasicFileAttributes.class)
                                    .fileKey(),
                            "")
                    .replaceFirst(".*ino=(\\d+).*", "$1");
        } catch (IOException e) {
            throw ExternalException.of("read " + file, e);
        }
    }

    @Override
    public boolean hasOneWriter() {
        return true;
    }

    @Override
    public boolean reusesIds() {
        return true;
    }

    @Override
    public void checkKeys(Relation relation, List<Column> keys) {
        SqliteKeys.refuseCollisions(relation, keys);
    }

    /** Follows SQLite's own rules for a column's affinity, and then the customary names. */
    @Override
    public ColumnType type(ResultSet result, int column) throws SQLException {
        String declared = result.getStatement()
                .unwrap(CoreStatement.class)
                .pointer
                .safeRun((db, pointer) -> db.column_decltype(pointer, column - 1));
        String name = declared == null ? "" : declared.toUpperCase(Locale.ROOT);
        if (name.contains("INT")) {
            return ColumnType.LONG;
        } else if (name.matches(".*(CHAR|CLOB|TEXT|BLOB|UUID|JSON|STRING).*")) {
            return ColumnType.TEXT.ordered();
        } else if (name.matches(".*(REAL|FLOA|DOUB|NUMERIC|DECIMAL).*")) {
            Matcher digits = DIGITS.matcher(name);
            return digits.matches()
                    ? ColumnType.DECIMAL.withDigits(
                            Integer.parseInt(digits.group(1)), Integer.parseInt(digits.group(2)))
                    : ColumnType.DECIMAL;
        } else if (name.startsWith("BOOL")) {
            return stored(FieldType.of(Kind.BOOLEAN));
        } else if (name.matches("(DATETIME|TIMESTAMP).*")) {
            return stored(FieldType.of(Kind.DATE_TIME));
        }
        return stored(name.equals("DATE") ? FieldType.of(Kind.DATE) : FieldType.ANY)
                .ordered();
    }

    /** Only the declaration counts, since {@link SqliteRow} does the reading. */
    private static ColumnType stored(FieldType field) {
        return ColumnType.parsed(field, StringNode::valueOf);
    }

    /** Two spellings of one instant are two keys here. */
    @Override
    public ColumnType asKey(ColumnType type) {
        return type.is(Kind.DATE_TIME) ? stored(FieldType.of(Kind.TEXT)) : type;
    }

    @Override
    public RowReader reader(ResultSet result, List<Column> columns) throws SQLException {
        return new SqliteRow(result.getStatement().unwrap(CoreStatement.class), columns);
    }

    @Override
    public Optional<Object> parameter(ColumnType type, JsonNode value) {
        if (value.isIntegralNumber() && value.canConvertToLong()) {
            return Optional.of(value.longValue());
        }
        if (value.isNumber()) {
            return Json.isNonFinite(value)
                    ? Optional.empty()
                    : Optional.of(value.decimalValue().doubleValue());
        }
        return value.isString() && !(value instanceof Cells.Binary)
                ? Optional.of(value.stringValue())
                : Optional.empty();
    }

    @Override
    public String keyOrder(Column column) {
        return column.type().is(Kind.INTEGER) ? column.sql() : column.sql() + " COLLATE BINARY";
    }

    /** One value shows what the column holds. A value of another kind always passes the filter, for the SDK to judge. */
    @Override
    public Optional<CursorOrder> cursorOrder(Relation relation, Column column) {
        JsonNode sample = relation.first(
                        column,
                        Condition.of(column.sql() + " <> '' AND " + column.sql() + " NOT LIKE '0000-00-00%'"),
                        " LIMIT 1")
                .orElse(NullNode.getInstance());
        if (sample.isNumber() && !column.type().field().open()) {
            return Optional.of(CursorOrder.natural(
                    column,
                    valueless(column),
                    value -> parameter(column.type(), value.json())
                            .filter(number -> value.json().isNumber())));
        }
        if (CursorValue.of(sample).filter(CursorValue::isTime).isEmpty()) {
            return Optional.empty();
        }
        // julianday is quick, but rounds to milliseconds; a minute of slack covers that.
        return Optional.of(new CursorOrder(
                TIME_ORDER + "(" + column.sql() + ")",
                (value, lower) -> Optional.ofNullable(Temporals.instant(value.text()))
                        .map(instant -> Condition.of(
                                "(" + column.sql() + " LIKE '____-__-__%' AND (julianday(" + column.sql()
                                        + ") - 2440587.5) * 86400 " + (lower ? "< ? - 60" : "> ? + 60")
                                        + ") IS NOT TRUE",
                                instant.getEpochSecond())),
                value -> Optional.ofNullable(Temporals.instant(value.text()))
                        .map(instant -> Condition.of(
                                "(abs((julianday(" + column.sql() + ") - 2440587.5) * 86400 - ?) > 2) IS NOT TRUE AND "
                                        + column.sql() + " IS NOT NULL",
                                instant.getEpochSecond()))));
    }

    /** Sorts the text of times to the nanosecond, whatever their offsets. Anything else comes first. */
    private static final class TimeOrder extends org.sqlite.Function {
        @Override
        protected void xFunc() throws SQLException {
            Instant time = Temporals.instant(Objects.requireNonNullElse(value_text(0), ""));
            if (time == null) {
                result();
            } else {
                result(ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
                        .putLong(time.getEpochSecond() - Instant.MIN.getEpochSecond())
                        .putInt(time.getNano())
                        .array());
            }
        }
    }
}
