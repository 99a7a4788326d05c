package dev.singer4j.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tables of one stream, and how its top-level rows are identified. */
final class Layout {
    enum Identity {
        /** Rows have no identity. */
        NONE,
        /** One row for each key. */
        KEY,
        /** One current version for each key. */
        HISTORY
    }

    final String stream;

    /** The stream's name after any {@code table_prefix}, by which the bookkeeping knows it. */
    final String id;

    /** Parents come before their children. */
    final List<Table> tables = new ArrayList<>();

    Identity identity = Identity.NONE;
    List<String> keys = List.of();

    /** The fields of the last {@code merge_key}, which have an index. */
    List<String> indexedFields = List.of();

    List<Owner> owners = List.of();

    /** Whether the last commit left rows, so that an empty table is the user's doing. */
    boolean hadRows;

    Layout(String stream, String id) {
        this.id = id;
        this.stream = stream;
    }

    Table root() {
        return tables.get(0);
    }

    List<Table> children() {
        return tables.subList(1, tables.size());
    }

    boolean exists() {
        return root().storedColumns > 0;
    }

    Table addTable(String name, @Nullable Table parent, List<String> path) {
        Table table = new Table(name, parent, path, tables.size());
        tables.add(table);
        if (parent != null) {
            parent.slot(path).child = table;
        }
        return table;
    }

    /** The base column of a top-level field. */
    Optional<Column> column(String field) {
        return root().root.field(field).base();
    }

    List<Column> columns(List<String> fields) {
        return fields.stream().map(field -> column(field).orElseThrow()).toList();
    }

    List<Column> keyColumns() {
        return columns(keys);
    }
}
