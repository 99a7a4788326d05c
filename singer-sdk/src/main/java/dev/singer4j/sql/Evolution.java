package dev.singer4j.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.LongNode;

/** Changes a stream's layout, and then its tables to match. No row may be waiting to be written meanwhile. */
final class Evolution {
    private final Layout layout;
    private final Database db;
    private final LoadRun run;
    private final Registry registry;
    private final TypeHints hints;
    private final Naming naming;
    private final TypeChoice types;
    private final Map<Table, Set<String>> foundColumns = new HashMap<>();
    private boolean unsaved;

    Evolution(Layout layout, Database db, LoadRun run, Registry registry, TypeHints hints) {
        this.layout = layout;
        this.db = db;
        this.run = run;
        this.registry = registry;
        this.hints = hints;
        naming = new Naming(db.dialect().capabilities());
        types = new TypeChoice(db.dialect());
    }

    /** Meets the needs in the layout. {@link #store} then changes the tables. */
    void meet(List<Need> needs, LoadRules rules) {
        Map<Table, List<Need>> byTable =
                needs.stream().collect(Collectors.groupingBy(Need::table, LinkedHashMap::new, Collectors.toList()));
        byTable.forEach((table, own) -> {
            for (Need need : ColumnBudget.fit(
                    layout, table, own, db.dialect().capabilities().maxColumns())) {
                meet(table, table.slot(need.slot().path), need, rules);
            }
        });
    }

    /** An earlier need of the same record may have added a column since; the next pass tries the value against that. */
    private void meet(Table table, Slot slot, Need need, LoadRules rules) {
        ColumnType type = need.type();
        if (type == null) {
            if (slot.child == null) {
                addChild(table, slot.path);
            }
        } else if (slot.columns.isEmpty()) {
            addBase(table, slot.path, type).inferred = need.site() != null && !need.isMetadata();
        } else if ((need.isTypeChange() || need.site() == null)
                && slot.columns.stream().noneMatch(column -> column.type.equals(type))) {
            Column base = slot.columns.get(0);
            if (rules.isRequired(table, slot.path)
                    || need.site() == null
                    || !widen(table, base, need.site().value())) {
                addVariant(table, base, type);
            }
        }
    }

    private Column addVariant(Table table, Column base, ColumnType type) {
        Column variant = table.add(
                naming.variant(base.name, type, taken(table)), Column.Role.VARIANT, base.path, type, db.dialect());
        variant.inferred = true;
        return variant;
    }

    /** A field's variant of this type, which is added to its table if it is not there. */
    Column variant(Table table, Column base, ColumnType type) {
        return table.slot(base.path).columns.stream()
                .filter(column -> column.role == Column.Role.VARIANT && column.type.equals(type))
                .findFirst()
                .orElseGet(() -> {
                    Column added = addVariant(table, base, type);
                    db.addColumn(table.name, added.sql());
                    table.storedColumns = table.columns.size();
                    reportVariant(table, added, "for stored values that do not fit the new type of " + base.name);
                    return added;
                });
    }

    Column addBase(Table table, List<String> path, ColumnType type) {
        Optional<ColumnType> chosen = hints.find(table, path);
        Optional<ColumnType> fixed =
                table.parent == null && path.size() == 1 ? Metadata.typeOf(path.get(0)) : Optional.empty();
        Column column = table.add(
                naming.column(path, taken(table)),
                Column.Role.BASE,
                path,
                fixed.or(() -> chosen).orElse(type),
                db.dialect());
        column.chosen = chosen.isPresent();
        return column;
    }

    /** The user may have added columns of their own. */
    private Predicate<String> taken(Table table) {
        Set<String> found = foundColumns.computeIfAbsent(
                table, unread -> table.storedColumns == 0 ? Set.of() : Set.copyOf(db.columnsOf(table.name)));
        return name -> table.has(name) || found.contains(name);
    }

    private boolean widen(Table table, Column base, JsonNode value) {
        if (!value.isContainer() && base.fit(value) != null) {
            return true;
        }
        for (ColumnType wider : base.chosen ? List.<ColumnType>of() : types.widerTypes(base.type, value)) {
            boolean stored = base.index < table.storedColumns;
            if (!stored
                    || (keepsStoredValues(table, base, wider)
                            && db.widen(table.name, new SqlTable.SqlColumn(base.name, wider)))) {
                if (stored) {
                    run.report(
                            layout.stream,
                            "Table " + table.name + ": widened the column " + base.name + " from " + base.type + " to "
                                    + wider + ".",
                            false);
                }
                table.retype(base, wider, db.dialect());
                // Only a schema can say that a text is a number.
                base.inferred = true;
                unsaved = true;
                return true;
            }
        }
        return false;
    }

    private boolean keepsStoredValues(Table table, Column base, ColumnType wider) {
        long limit = Encodings.LARGEST_EXACT_INTEGER;
        return types.holds(wider, LongNode.valueOf(limit + 1))
                || !db.any(db.name(table.name) + " WHERE " + SqlTable.quote(base.name) + " NOT BETWEEN -" + limit
                        + " AND " + limit);
    }

    private void addChild(Table parent, List<String> path) {
        if (parent.link == null) {
            parent.link = system(parent, Column.ROW_ID, ColumnType.INTEGER);
        }
        String name = naming.table(
                parent.name + Naming.SEPARATOR + Naming.of(path, "list"),
                candidate ->
                        registry.isOurs(candidate) || !db.columnsOf(candidate).isEmpty());
        registry.reserve(name);
        Table child = layout.addTable(name, parent, path);
        system(child, Column.PARENT_ID, parent.link.type);
        system(child, Column.POSITION, ColumnType.INTEGER);
        if (parent.parent != null) {
            system(child, Column.ROOT_ID, requireNonNull(layout.root().link).type);
        }
    }

    /** A column that the engine fills, added if it is not there. */
    Column system(Table table, String name, ColumnType type) {
        return table.has(name)
                ? table.column(name)
                : table.add(name, Column.Role.SYSTEM, List.of(), type, db.dialect());
    }

    Column metadata(Metadata metadata) {
        return layout.column(metadata.field)
                .orElseGet(() -> addBase(layout.root(), List.of(metadata.field), metadata.type));
    }

    /** Creates the tables and columns that the layout has gained. */
    void store() {
        for (Table table : layout.tables) {
            List<Column> added = table.columns.subList(table.storedColumns, table.columns.size());
            if (table.storedColumns == 0) {
                create(table);
                db.beforeWrites(List.of(table.name));
                if (table.parent == null) {
                    run.startsAfresh(layout.stream);
                }
                run.report(layout.stream, "Created the table " + table.name + ".", false);
            } else if (!added.isEmpty()) {
                added.forEach(column -> db.addColumn(table.name, column.sql()));
                report(
                        table,
                        added.stream()
                                .filter(column -> column.role != Column.Role.VARIANT)
                                .toList());
            }
            added.stream().filter(column -> column.role == Column.Role.VARIANT).forEach(variant -> {
                Column base = table.slot(variant.path).columns.get(0);
                reportVariant(
                        table,
                        variant,
                        "for values that do not fit " + base.name + " (" + base.type
                                + "), which has the nearest value or null in those rows");
            });
            unsaved |= !added.isEmpty();
            table.storedColumns = table.columns.size();
        }
    }

    private void create(Table table) {
        if (table.parent != null) {
            db.create(
                    table.sql(),
                    Stream.of(Column.ROOT_ID, Column.PARENT_ID, Column.POSITION)
                            .filter(table::has)
                            .toList(),
                    db.dialect().childTableOptions());
            return;
        }
        List<String> keys = Column.names(layout.keyColumns());
        db.create(table.sql(), layout.identity == Layout.Identity.KEY ? keys : List.of(), "");
        if (layout.identity == Layout.Identity.HISTORY) {
            db.index(table.name, keys, true, Column.VALID_TO + " IS NULL");
        }
    }

    private void report(Table table, List<Column> added) {
        if (!added.isEmpty()) {
            String list = added.stream()
                    .map(column -> column.name + " (" + column.type + ")")
                    .collect(joining(", "));
            run.report(
                    layout.stream,
                    "Table " + table.name + ": added the column" + (added.size() == 1 ? " " : "s ") + list + ".",
                    false);
        }
    }

    private void reportVariant(Table table, Column variant, String purpose) {
        run.variant(
                layout.stream,
                variant.name,
                "Table " + table.name + ": added the column " + variant.name + " " + purpose + ".");
    }

    /** Notes a change to the layout that needs no change to the tables. */
    void touch() {
        unsaved = true;
    }

    void beforeCommit() {
        if (unsaved && layout.exists()) {
            registry.save(layout);
            unsaved = false;
        }
    }
}
