package dev.singer4j.sql;

import dev.singer4j.protocol.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Stores each stream's {@link Layout}, so that names stay the same from run to run. */
final class Registry {
    /** A stored layout, less whatever the user has dropped since. */
    record Found(Layout layout, List<String> droppedTables, boolean emptied, boolean lostColumns) {
        /** Whether the stream has to be read again from its start to be whole. */
        boolean needsReload() {
            return abandoned() || (!droppedTables.isEmpty() && layout.identity == Layout.Identity.KEY);
        }

        /** Whether the user has done away with all its rows. */
        boolean abandoned() {
            return emptied || !layout.exists();
        }
    }

    private final Database db;
    private final Set<String> names = new HashSet<>();

    /** The streams that have rows here. Asking the database about each of many new ones would be slow. */
    private final Set<String> streams = new HashSet<>();

    private final String tablePrefix;
    private final boolean formatOne;

    Registry(Database db, String tablePrefix, int format) {
        this.db = db;
        this.tablePrefix = tablePrefix;
        formatOne = format == 1;
        db.query(
                        "SELECT table_name, stream FROM " + db.name(Bookkeeping.TABLES),
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(table -> {
                    names.add(table.getKey());
                    streams.add(table.getValue());
                });
    }

    String tablePrefix() {
        return tablePrefix;
    }

    Layout newLayout(String stream) {
        return new Layout(stream, tablePrefix + stream);
    }

    boolean isOurs(String table) {
        return names.contains(table);
    }

    void reserve(String table) {
        names.add(table);
    }

    Optional<Found> find(String stream) {
        Layout layout = newLayout(stream);
        if (!streams.contains(db.storable(layout.id))) {
            return Optional.empty();
        }
        Map<String, String> links = new HashMap<>();
        db.query(
                "SELECT * FROM " + db.name(Bookkeeping.TABLES) + " WHERE stream = ? ORDER BY ordinal",
                row -> readTable(row, layout, links),
                db.storable(layout.id));
        if (layout.tables.isEmpty()) {
            return Optional.empty();
        }
        List<String> dropped = new ArrayList<>();
        boolean lostColumns = false;
        for (Table table : layout.tables) {
            Set<String> actual = Set.copyOf(db.columnsOf(table.name));
            lostColumns |= db.query(
                            "SELECT * FROM " + db.name(Bookkeeping.COLUMNS) + " WHERE table_name = ? ORDER BY ordinal",
                            row -> readColumn(row, table, actual),
                            table.name)
                    .contains(false);
            table.storedColumns = actual.isEmpty() ? 0 : table.columns.size();
            table.link = Optional.ofNullable(links.get(table.name))
                    .filter(table::has)
                    .map(table::column)
                    .orElse(null);
            if (actual.isEmpty()) {
                dropped.add(table.name);
            }
        }
        boolean emptied = layout.hadRows && layout.exists() && !db.any(db.name(layout.root().name));
        return Optional.of(new Found(layout, dropped, emptied, lostColumns));
    }

    private Table readTable(ResultSet row, Layout layout, Map<String, String> links) throws SQLException {
        String parentName = row.getString("parent_table");
        Table parent = layout.tables.stream()
                .filter(table -> table.name.equals(parentName))
                .findFirst()
                .orElse(null);
        Table table = layout.addTable(row.getString("table_name"), parent, texts(row, "source_path"));
        table.settled = row.getBoolean("settled");
        links.put(table.name, row.getString("link_column"));
        if (parent == null) {
            layout.identity =
                    Layout.Identity.valueOf(row.getString("row_identity").toUpperCase(Locale.ROOT));
            layout.keys = texts(row, "key_fields");
            layout.indexedFields = texts(row, "indexed_fields");
            layout.owners = Owner.parse(formatOne ? null : row.getString("owners"));
            layout.hadRows = row.getBoolean("had_rows");
        }
        return table;
    }

    /** A column that the user dropped is forgotten, and comes back as a new one. Returns false if it was one that the tap declares. */
    private boolean readColumn(ResultSet row, Table table, Set<String> actual) throws SQLException {
        String name = row.getString("column_name");
        if (actual.isEmpty() || actual.contains(name)) {
            Column.Role role = Column.Role.valueOf(row.getString("role").toUpperCase(Locale.ROOT));
            Column column = table.add(
                    name, role, texts(row, "source_path"), ColumnType.parse(row.getString("type")), db.dialect());
            column.inferred = row.getBoolean("inferred");
            column.declared = row.getBoolean("declared");
            String declaredType = formatOne ? null : row.getString("declared_type");
            column.lacksNearest = declaredType == null && role == Column.Role.BASE;
            column.declaredType =
                    declaredType == null || declaredType.isEmpty() ? null : ColumnType.parse(declaredType);
            return true;
        }
        return !row.getBoolean("declared");
    }

    private static List<String> texts(ResultSet row, String column) throws SQLException {
        return Json.texts(Json.parse(row.getString(column)));
    }

    void save(Layout layout) {
        delete(layout);
        List<Object[]> tables = new ArrayList<>();
        List<Object[]> columns = new ArrayList<>();
        for (Table table : layout.tables) {
            tables.add(Bookkeeping.row(
                    db,
                    Bookkeeping.TABLES,
                    table.name,
                    layout.id,
                    table.ordinal,
                    table.parent == null ? null : table.parent.name,
                    json(table.path),
                    table.link == null ? null : table.link.name,
                    table.settled,
                    word(layout.identity),
                    json(layout.keys),
                    json(layout.indexedFields),
                    layout.owners.isEmpty()
                            ? ""
                            : layout.owners.get(layout.owners.size() - 1).tap(),
                    layout.hadRows,
                    Owner.toText(layout.owners)));
            for (Column column : table.columns) {
                columns.add(Bookkeeping.row(
                        db,
                        Bookkeeping.COLUMNS,
                        table.name,
                        column.name,
                        column.index,
                        word(column.role),
                        json(column.path),
                        column.type.toString(),
                        column.inferred,
                        column.declared,
                        Objects.toString(column.declaredType, "")));
            }
        }
        streams.add(db.storable(layout.id));
        db.insert(Bookkeeping.TABLES, tables);
        db.insert(Bookkeeping.COLUMNS, columns);
    }

    void forget(Layout layout) {
        delete(layout);
        layout.tables.forEach(table -> names.remove(table.name));
    }

    private void delete(Layout layout) {
        if (!streams.remove(db.storable(layout.id))) {
            return;
        }
        String ofStream = db.name(Bookkeeping.TABLES) + " WHERE stream = ?";
        db.execute(
                "DELETE FROM " + db.name(Bookkeeping.COLUMNS) + " WHERE table_name IN (SELECT table_name FROM "
                        + ofStream + ")",
                db.storable(layout.id));
        db.execute("DELETE FROM " + ofStream, db.storable(layout.id));
    }

    private static String json(List<String> texts) {
        return Json.text(Json.array(texts));
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
