package dev.singer4j.tapsql;

import static java.util.stream.Collectors.joining;

import dev.singer4j.DataException;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;

/** Bytes are sent as Base64. In SQLite a key column may also hold that very text, and two rows would then become one. */
final class SqliteKeys {
    static final String BASE64 = "singer_base64";

    /** The SQL function of that name. */
    static final class ToBase64 extends org.sqlite.Function {
        @Override
        protected void xFunc() throws SQLException {
            byte[] bytes = value_blob(0);
            result(bytes == null ? "" : Base64.getEncoder().encodeToString(bytes));
        }
    }

    private SqliteKeys() {}

    static void refuseCollisions(Relation relation, List<Column> keys) {
        for (Column key : keys) {
            if (mixesTextAndBytes(relation, key) && collides(relation, keys, key)) {
                throw new DataException("Stream '" + relation.name() + "' has bytes in its key '" + key.name()
                        + "' whose Base64 equals a text there, so two rows would become one; change one of them,"
                        + " or read quote(" + key.name() + ") as the key in a 'query'.");
            }
        }
    }

    /** Numbers sort before texts, and texts before bytes, so an index answers this at once. */
    private static boolean mixesTextAndBytes(Relation relation, Column key) {
        Column kind = new Column(key.name(), "typeof(" + key.sql() + ")", ColumnType.TEXT);
        return relation.first(kind, Condition.of(key.sql() + " >= x''"), " LIMIT 1")
                        .isPresent()
                && relation.first(kind, Condition.of(key.sql() + " >= '' AND " + key.sql() + " < x''"), " LIMIT 1")
                        .isPresent();
    }

    private static boolean collides(Relation relation, List<Column> keys, Column key) {
        String sent = keys.stream()
                .map(column -> "(CASE typeof(" + column.sql() + ") WHEN 'blob' THEN " + BASE64 + "(" + column.sql()
                        + ") ELSE " + column.sql() + " END) COLLATE BINARY")
                .collect(joining(", "));
        return relation.first(
                        new Column(key.name(), "count(*)", ColumnType.LONG),
                        Condition.of("1 = 1"),
                        " GROUP BY " + sent + " HAVING count(DISTINCT typeof(" + key.sql() + ") = 'blob') > 1 LIMIT 1")
                .isPresent();
    }
}
