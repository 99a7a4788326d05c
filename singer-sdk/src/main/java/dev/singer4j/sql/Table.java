package dev.singer4j.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The layout of one table: a stream's own, or that of a list within it. */
final class Table {
    final String name;
    final @Nullable Table parent;

    /** Where the list is in the parent's row. */
    final List<String> path;

    /** The table's place among those of its stream. */
    final int ordinal;

    final Slot root;
    final List<Column> columns = new ArrayList<>();

    /** Whether a finished load has set the shape, so that contracts apply. */
    boolean settled;

    /** How many of the columns exist in the database; 0 if the table does not. */
    int storedColumns;

    /** The column that children refer to. */
    @Nullable
    Column link;

    @Nullable
    Column rowId;

    private final Map<String, Column> byName = new HashMap<>();
    private @Nullable SqlTable sql;

    Table(String name, @Nullable Table parent, List<String> path, int ordinal) {
        this.name = name;
        this.parent = parent;
        this.path = path;
        this.ordinal = ordinal;
        this.root = new Slot(List.of(), parent == null ? 0 : parent.slot(path).depth + 1);
    }

    /** The slot at a path, which becomes a part of the layout. */
    Slot slot(List<String> fields) {
        Slot slot = root;
        for (String field : fields) {
            Slot next = slot.field(field);
            slot.fields.put(field, next);
            slot = next;
        }
        return slot;
    }

    Column add(String columnName, Column.Role role, List<String> fields, ColumnType type, Dialect dialect) {
        Column column = new Column(columnName, role, fields, columns.size(), type, dialect);
        columns.add(column);
        byName.put(columnName, column);
        changed();
        if (role != Column.Role.SYSTEM) {
            Slot slot = slot(fields);
            slot.columns.add(column);
            if (type.equals(ColumnType.JSON)) {
                slot.json = column;
            }
        } else if (columnName.equals(Column.ROW_ID)) {
            rowId = column;
        }
        return column;
    }

    void retype(Column base, ColumnType type, Dialect dialect) {
        base.retype(type, dialect);
        Slot slot = slot(base.path);
        slot.json = slot.columns.stream()
                .filter(column -> column.type.equals(ColumnType.JSON))
                .findFirst()
                .orElse(null);
        changed();
    }

    private void changed() {
        sql = null;
    }

    boolean has(String columnName) {
        return byName.containsKey(columnName);
    }

    Column column(String columnName) {
        return requireNonNull(byName.get(columnName), columnName);
    }

    /** The column by which this child table's rows refer to a top-level row. */
    String rootReference() {
        return has(Column.ROOT_ID) ? Column.ROOT_ID : Column.PARENT_ID;
    }

    /** A path within this table's row as a path from the top of the record. */
    List<String> fullPath(List<String> fields) {
        return parent == null
                ? fields
                : Stream.concat(parent.fullPath(path).stream(), fields.stream()).toList();
    }

    SqlTable sql() {
        if (sql == null) {
            sql = new SqlTable(name, false, Column.sql(columns));
        }
        return sql;
    }
}
