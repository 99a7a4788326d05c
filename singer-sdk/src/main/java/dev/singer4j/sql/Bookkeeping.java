package dev.singer4j.sql;

import dev.singer4j.ConfigException;
import dev.singer4j.sql.SqlTable.SqlColumn;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code _singer_} tables, and the format version that covers them and every loaded table. */
final class Bookkeeping {
    static final int FORMAT_VERSION = 2;

    static final SqlTable META = table("meta", "format_version integer, last_load_id integer, last_micros integer");
    static final SqlTable STATE = table("state", "state_id text, state text, streams text, load_id integer");
    static final SqlTable LOADS = table(
            "loads",
            "load_id integer, state_id text, status text, started_at timestamp, finished_at timestamp, records integer,"
                    + " rejected integer, changes text, error text");
    static final SqlTable TABLES = table(
            "tables",
            "table_name text, stream text, ordinal integer, parent_table text, source_path text, link_column text,"
                    + " settled boolean, row_identity text, key_fields text, indexed_fields text, tap text, had_rows boolean, owners text");
    static final SqlTable COLUMNS = table(
            "columns",
            "table_name text, column_name text, ordinal integer, role text, source_path text, type text, inferred boolean, declared boolean, declared_type text");
    static final SqlTable REJECTS = table(
            "rejects",
            "reject_id integer, load_id integer, stream text, line integer, action text, reason text, record text,"
                    + " record_version integer, rules text, key_hash integer, row_id integer, superseded boolean");
    static final SqlTable TOMBSTONES = table("tombstones", "table_name text, key_hash integer, sort_value text");

    private Bookkeeping() {}

    private static SqlTable table(String name, String columns) {
        return new SqlTable(
                Naming.BOOKKEEPING + name,
                false,
                Arrays.stream(columns.split(", "))
                        .map(column -> column.split(" "))
                        .map(parts -> new SqlColumn(parts[0], ColumnType.parse(parts[1])))
                        .toList());
    }

    /** The format that singer4j has loaded this database in, or 0 if it has not. A newer format is refused. */
    static int format(Database db) {
        if (db.columnsOf(META.name()).isEmpty()) {
            return 0;
        }
        int version = db.query("SELECT max(format_version) FROM " + db.name(META), row -> row.getInt(1))
                .get(0);
        if (version > FORMAT_VERSION) {
            throw new ConfigException(db.dialect().place() + " is in format " + version
                    + ", and this singer4j reads up to format " + FORMAT_VERSION + "; upgrade it.");
        }
        return version;
    }

    /** Creates the tables, or brings them up to this format. */
    static void prepare(Database db) {
        int format = format(db);
        if (format == 0) {
            create(db);
        }
        db.beforeWrites(List.of(META.name()));
        if (format == 1) {
            FormatOne.migrate(db);
        }
    }

    private static void create(Database db) {
        db.create(META, List.of(), "");
        db.create(STATE, List.of("state_id"), "");
        db.create(LOADS, List.of("load_id"), "");
        db.create(TABLES, List.of("table_name"), "");
        db.create(COLUMNS, List.of("table_name", "column_name"), "");
        db.create(REJECTS, List.of("reject_id"), "");
        db.index(REJECTS.name(), List.of("key_hash"), false, "");
        db.create(TOMBSTONES, List.of("key_hash", "table_name"), "");
        db.execute("INSERT INTO " + db.name(META) + " VALUES (" + FORMAT_VERSION + ", 0, 0)");
    }

    /** A row of one of these tables, from plain Java values. */
    static Object[] row(Database db, SqlTable table, @Nullable Object... values) {
        Object[] row = new Object[values.length];
        for (int i = 0; i < row.length; i++) {
            Object value = values[i] instanceof Integer small
                    ? Long.valueOf(small)
                    : values[i] instanceof String text ? db.storable(text) : values[i];
            row[i] = value == null ? null : db.encode(table.columns().get(i).type(), value);
        }
        return row;
    }
}
