package dev.singer4j.sql;

import static java.util.stream.Collectors.joining;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds a stream's layout, and checks that what is stored can be loaded under this run's rules. */
final class Adoption {
    private final Database db;
    private final Registry registry;
    private final LoadRun run;

    Adoption(Database db, Registry registry, LoadRun run) {
        this.db = db;
        this.registry = registry;
        this.run = run;
    }

    /** The stored layout, made ready for a reload if the user dropped or emptied a part of it; else a new one. */
    Layout layoutFor(String stream, Optional<Registry.Found> found) {
        if (found.isEmpty()) {
            return newLayout(stream);
        }
        Layout layout = found.get().layout();
        List<String> dropped = found.get().droppedTables();
        if (!found.get().needsReload() && !dropped.isEmpty()) {
            throw new DataException("The table " + dropped.get(0)
                    + " has been dropped, and its rows cannot be loaded again without doubling those of "
                    + layout.root().name + "; restore it, or drop " + layout.root().name
                    + " too so that the stream is reloaded.");
        }
        if (!found.get().needsReload()) {
            return layout;
        }
        run.report(stream, "Stream '" + stream + "' is loaded afresh, because " + loss(found.get()) + ".", true);
        new Tombstones(db, layout.root().name).clear();
        if (dropped.size() == layout.tables.size()) {
            registry.forget(layout);
            return newLayout(stream);
        }
        if (!layout.exists() || found.get().emptied()) {
            layout.children().stream()
                    .filter(child -> child.storedColumns > 0)
                    .forEach(child -> db.execute("DELETE FROM " + db.name(child.name)));
        }
        return layout;
    }

    static String loss(Registry.Found found) {
        return found.emptied()
                ? "the table " + found.layout().root().name + " has been emptied"
                : "the table " + found.droppedTables().get(0) + " has been dropped";
    }

    private Layout newLayout(String stream) {
        String name = new Naming(db.dialect().capabilities())
                .table(registry.tablePrefix() + Naming.of(List.of(stream), ""), registry::isOurs);
        if (!db.columnsOf(name).isEmpty()) {
            throw new ConfigException(
                    "The table " + name + " in " + db.dialect().place() + " was not made by singer4j, so stream '"
                            + stream
                            + "' is not loaded into it; rename that table, set table_prefix, or load into another destination.");
        }
        registry.reserve(name);
        Layout layout = registry.newLayout(stream);
        layout.addTable(name, null, List.of());
        return layout;
    }

    /** Refuses a change of identity other than giving keys to a table that had none. */
    void checkIdentity(Layout layout, LoadRules rules) {
        boolean same = layout.identity == rules.identity()
                && (layout.identity == Layout.Identity.NONE
                        || Set.copyOf(layout.keys).equals(Set.copyOf(rules.keys())));
        if (!same && !(layout.identity == Layout.Identity.NONE && rules.identity() == Layout.Identity.KEY)) {
            throw new ConfigException("The table " + layout.root().name + " holds "
                    + describe(layout.identity, layout.keys) + ", but stream '" + layout.stream + "' would now load "
                    + describe(rules.identity(), rules.keys()) + "; set its keys and load_method as they were, or "
                    + startOver(layout) + ".");
        }
    }

    private static String describe(Layout.Identity identity, List<String> keys) {
        return switch (identity) {
            case NONE -> "appended rows";
            case KEY -> "one row for each " + keys;
            case HISTORY -> "the scd2 history of each " + keys;
        };
    }

    static String startOver(Layout layout) {
        return "rename or drop "
                + layout.tables.stream().limit(10).map(table -> table.name).collect(joining(", "))
                + " to have the stream loaded afresh";
    }

    /** Makes a table's rows unique by key. No row is removed for that: the user has to choose among duplicates. */
    void addKey(Layout layout, List<String> keys) {
        String table = db.name(layout.root().name);
        List<String> columns = Column.names(layout.columns(keys));
        boolean nulls = db.any(table + " WHERE "
                + columns.stream()
                        .map(column -> SqlTable.quote(column) + " IS NULL")
                        .collect(joining(" OR ")));
        if (nulls || db.any(table + " GROUP BY " + SqlTable.quote(columns) + " HAVING count(*) > 1")) {
            throw new ConfigException("The table " + layout.root().name + " cannot be merged on " + keys
                    + ", because some of its rows " + (nulls ? "lack" : "share")
                    + " that key; remove those, keep load_method at append, or " + startOver(layout) + ".");
        }
        db.index(layout.root().name, columns, true, "");
        run.report(layout.stream, "Table " + layout.root().name + ": its rows are now unique by " + keys + ".", false);
    }
}
