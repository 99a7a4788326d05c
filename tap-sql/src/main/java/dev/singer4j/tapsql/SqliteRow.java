package dev.singer4j.tapsql;

import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import dev.singer4j.sql.Jdbc;
import java.nio.charset.Charset;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DoubleNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** Reads each value by its stored type. It goes below the driver's result set, which takes several native calls a cell. */
final class SqliteRow implements Source.RowReader {
    private static final int SHORTEST_INSTANT = "2026-03-01T10:00:00Z".length();

    private final CoreStatement statement;
    private final List<Column> columns;
    private final Kind[] declared;
    private final Charset charset;
    private long rows;

    SqliteRow(CoreStatement statement, List<Column> columns) throws SQLException {
        this.statement = statement;
        this.columns = columns;
        declared = columns.stream()
                .map(column ->
                        column.type().field().kinds().stream().findFirst().orElse(Kind.TEXT))
                .toArray(Kind[]::new);
        charset = Charset.forName(Jdbc.texts(statement.conn, "PRAGMA encoding").get(0));
    }

    @Override
    public JsonNode[] read() throws SQLException {
        return statement.pointer.safeRun(this::read);
    }

    private JsonNode[] read(DB db, long pointer) throws SQLException {
        JsonNode[] row = new JsonNode[declared.length];
        rows++;
        for (int i = 0; i < row.length; i++) {
            row[i] = switch (db.column_type(pointer, i)) {
                case Codes.SQLITE_INTEGER -> integer(db.column_long(pointer, i), i);
                case Codes.SQLITE_FLOAT -> DoubleNode.valueOf(db.column_double(pointer, i));
                case Codes.SQLITE_TEXT -> text(db.column_blob(pointer, i), row, i);
                case Codes.SQLITE_BLOB -> Cells.binary(db.column_blob(pointer, i));
                default -> NullNode.getInstance();
            };
        }
        return row;
    }

    private JsonNode integer(long value, int column) {
        return declared[column] == Kind.BOOLEAN && (value == 0 || value == 1)
                ? BooleanNode.valueOf(value == 1)
                : LongNode.valueOf(value);
    }

    private JsonNode text(byte[] bytes, JsonNode[] row, int column) throws SQLException {
        String text = new String(bytes, charset);
        if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(text.getBytes(charset), bytes)) {
            throw new SQLException("in " + rowName(row) + ", the column '"
                    + columns.get(column).name() + "' holds text that is not valid " + charset
                    + "; repair it, or read it as a BLOB in a 'query'");
        }
        return StringNode.valueOf(declared[column] == Kind.DATE_TIME ? instant(text) : text);
    }

    /** A whole number in the first column is mostly the id, and no secret. */
    private String rowName(JsonNode[] row) {
        return row[0] instanceof LongNode id
                ? "the row with " + columns.get(0).name() + " " + id
                : "row " + rows + " of this read";
    }

    /** A time without an offset is UTC, as it is to SQLite's own functions. */
    private static String instant(String text) {
        boolean standard = text.length() >= SHORTEST_INSTANT && text.charAt(10) == 'T' && text.endsWith("Z");
        Instant instant = standard ? null : Temporals.instant(text);
        return instant == null ? text : instant.toString();
    }
}
