package dev.singer4j.sql;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Notice;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps each plain column at the type that the source declares, or that the user chose. No row may be waiting meanwhile. */
final class Retyping {
    private static final int SAMPLED_KEYS = 10_000;

    private final Database db;
    private final LoadRun run;
    private final Layout layout;
    private final Evolution evolution;
    private final TypeChoice types;

    /** The columns that could not follow the source, and why. */
    private final Map<Column, Conflict> conflicts = new LinkedHashMap<>();

    private boolean mayDifferFromSource;

    private record Conflict(Table table, ColumnType declared, String cause, String remedy) {}

    Retyping(Database db, LoadRun run, Layout layout, Evolution evolution) {
        this.db = db;
        this.run = run;
        this.layout = layout;
        this.evolution = evolution;
        types = new TypeChoice(db.dialect());
    }

    /** Lets the user's types apply to stored columns, and brings those of format 1 up to date. */
    void adopt(TypeHints hints, LoadRules rules) {
        for (Table table : layout.tables) {
            for (Column column : List.copyOf(table.columns)) {
                Optional<ColumnType> chosen =
                        column.role == Column.Role.BASE ? hints.find(table, column.path) : Optional.empty();
                column.chosen = chosen.isPresent();
                chosen.filter(type -> !type.equals(column.type)).ifPresent(type -> choose(table, column, type, rules));
                if (column.lacksNearest
                        && table.storedColumns > 0
                        && table.slot(column.path).columns.size() > 1) {
                    ColumnConversion conversion = new ColumnConversion(db, table, column, column.type);
                    conversion.moveVariants();
                    conversion.finish();
                }
                column.lacksNearest = false;
            }
        }
    }

    private void choose(Table table, Column column, ColumnType type, LoadRules rules) {
        boolean key = rules.isRequired(table, column.path);

        boolean wasText = column.type.equals(FormatOne.storedAs(type, types));
        boolean converted = !key
                && (wasText || rules.userRefresh())
                && convert(table, column, type, wasText).isEmpty();
        if (!converted && !wasText) {
            throw new ConfigException("The column " + table.name + "." + column.name + " is stored as " + column.type
                    + ", but 'columns' asks for " + type + "; remove that hint, "
                    + (key || rules.userRefresh() ? "" : "convert the column with singer run --refresh, ") + "or "
                    + Adoption.startOver(layout) + ".");
        }
    }

    /** Takes in what a SCHEMA says of an existing column. {@code writeOut} writes the rows that are waiting. */
    void follow(Declaration.Listed listed, LoadRules rules, Runnable writeOut) {
        Table table = listed.table();
        Column base = listed.base();
        boolean key = rules.isRequired(table, base.path);
        List<ColumnType> declared =
                isDocument(listed.type(), rules) ? List.of(ColumnType.JSON) : typesOf(listed.type(), key);
        if (!declared.isEmpty() && !base.chosen && !Metadata.isAt(table, base.path)) {
            ColumnType wanted = declared.get(0);
            if (declared.contains(base.type)) {
                base.declaredType = rules.inferredSchema() && !key ? base.declaredType : wanted;
                conflicts.remove(base);
            } else if (key) {
                followKey(table, base, declared, rules);
            } else if (!rules.inferredSchema() || rules.userRefresh()) {
                change(table, base, wanted, rules, writeOut);
            }
        }
        if (base.type.family() == ColumnType.Family.DECIMAL && !declared.isEmpty()) {
            base.inferred = !listed.type().kinds().contains(Kind.DECIMAL);
        } else {
            base.inferred &= !declared.contains(base.type);
        }
    }

    /** A database's JSON column may hold any kind, and is declared as an object first. */
    private static boolean isDocument(FieldType field, LoadRules rules) {
        return rules.ownTap() && field.kinds().indexOf(Kind.OBJECT) == 0 && field.properties() == null;
    }

    /** An object with declared fields, and a list, have no column of their own. */
    private List<ColumnType> typesOf(FieldType field, boolean key) {
        boolean spread = field.kinds().contains(Kind.ARRAY)
                || (field.kinds().contains(Kind.OBJECT) && field.properties() != null);
        return spread
                ? List.of()
                : field.kinds().stream()
                        .map(kind -> types.declared(kind, field, key))
                        .toList();
    }

    private void followKey(Table table, Column base, List<ColumnType> declared, LoadRules rules) {
        ColumnType wanted = declared.get(0);
        // A snapshot retires the rows under their old keys.
        if (base.type.equals(ColumnType.TEXT)
                && !wanted.equals(base.declaredType)
                && rules.ownTap()
                && !rules.snapshot()) {
            checkSpellings(table, base, wanted);
        }
        base.declaredType = wanted;
        base.convertsKeys = declared.stream().noneMatch(base.type::covers);
        if (base.convertsKeys && !rules.inferredSchema()) {
            conflicts.put(base, new Conflict(table, wanted, "a key is never converted", Adoption.startOver(layout)));
        }
    }

    /** Refuses a key whose new type spells the stored ones otherwise, since each of those rows would be doubled. */
    private void checkSpellings(Table table, Column key, ColumnType wanted) {
        if (key.index >= table.storedColumns || wanted.equals(ColumnType.JSON)) {
            return;
        }
        String suspects =
                wanted.isNumeric() ? " WHERE k LIKE '0_%' OR k LIKE '+%' OR k LIKE '% %' OR k LIKE '%.%0'" : "";
        db
                .query(
                        "SELECT k FROM (SELECT " + SqlTable.quote(key.name) + " AS k FROM " + db.name(table.name)
                                + ") t" + suspects + " LIMIT " + SAMPLED_KEYS,
                        row -> row.getString(1))
                .stream()
                .filter(stored -> stored != null && !Conversions.keepsSpelling(wanted, stored))
                .findFirst()
                .ifPresent(stored -> {
                    throw new ConfigException("The key " + table.name + "." + key.name + " holds texts such as '"
                            + stored + "', and the source now sends it as " + wanted
                            + ", so those rows would be doubled; have the tap send it as text, or "
                            + Adoption.startOver(layout) + ".");
                });
    }

    private void change(Table table, Column base, ColumnType wanted, LoadRules rules, Runnable writeOut) {
        boolean decided = wanted.equals(base.declaredType) && !rules.userRefresh();
        if (base.declaredType == null && servesAs(base.type, wanted)) {
            base.declaredType = wanted;
            return;
        }
        // Under a contract the column stays, and each value that does not fit it is judged.
        if (rules.contract().onTypeChange(table).mode() != Contract.Mode.EVOLVE) {
            return;
        }
        Conflict lossy =
                new Conflict(table, wanted, "not all of its stored values convert", Adoption.startOver(layout));
        if (decided) {
            conflicts.putIfAbsent(base, lossy);
            return;
        }
        writeOut.run();
        evolution.store();
        Optional<Obstacle> obstacle = convert(table, base, wanted, !rules.ownTap());
        if (obstacle.equals(Optional.of(Obstacle.IN_USE))) {
            conflicts.put(
                    base,
                    new Conflict(
                            table,
                            wanted,
                            "a view, an index, a trigger or a constraint needs it",
                            "drop that for one run, and make it again afterwards"));
            return;
        }
        base.declaredType = wanted;
        obstacle.ifPresentOrElse(values -> conflicts.put(base, lossy), () -> conflicts.remove(base));
    }

    /** Whether a column of numbers that no SCHEMA is known to have typed is as good as the declared one. */
    private boolean servesAs(ColumnType stored, ColumnType wanted) {
        boolean roundsDecimals = stored.equals(ColumnType.NUMBER)
                && wanted.precision() > 0
                && !types.hasExactNumbers()
                && !types.isStoredAlike(stored, wanted);
        return stored.isNumeric() && stored.covers(wanted) && !roundsDecimals;
    }

    private enum Obstacle {
        IN_USE,
        VALUES
    }

    /** Returns what kept it from doing so, having changed nothing. */
    private Optional<Obstacle> convert(Table table, Column base, ColumnType wanted, boolean onlyLossless) {
        ColumnType old = base.type;
        if (table.storedColumns > 0) {
            List<String> statements = types.isStoredAlike(old, wanted)
                    ? List.of("UPDATE " + db.name(table.name) + " SET " + SqlTable.quote(base.name) + " = NULL")
                    : db.retyping(table.name, base.sql(), wanted);
            if (statements.isEmpty()) {
                return Optional.of(Obstacle.IN_USE);
            }
            ColumnConversion conversion = new ColumnConversion(db, table, base, wanted);
            if (onlyLossless && !conversion.isLossless()) {
                conversion.finish();
                return Optional.of(Obstacle.VALUES);
            }
            Optional<Column> rest =
                    conversion.isLossless() ? Optional.empty() : Optional.of(evolution.variant(table, base, old));
            if (rest.isEmpty() && types.isStoredAlike(old, wanted)) {
                conversion.convertInPlace();
            } else {
                conversion.retype(statements, rest);
            }
            conversion.finish();
            mayDifferFromSource |= rest.isPresent() || !(old.isNumeric() && wanted.isNumeric());
            run.report(
                    layout.stream,
                    "Table " + table.name + ": changed the column " + base.name + " from " + old + " to " + wanted
                            + rest.map(variant -> "; the values that do not convert are in " + variant.name)
                                    .orElse("") + ".",
                    false);
        }
        table.retype(base, wanted, db.dialect());
        base.inferred = false;
        evolution.store();
        evolution.touch();
        return Optional.empty();
    }

    /** Whether a value did not convert, or changed its kind, which the source may have done otherwise. */
    boolean mayDifferFromSource() {
        return mayDifferFromSource;
    }

    /** Raises a notice for each column whose values go elsewhere, or may be refused, because it kept its type. */
    void reportConflicts() {
        conflicts.forEach((base, conflict) -> {
            if (base.convertsKeys
                    || (!base.type.covers(conflict.declared())
                            && conflict.table().slot(base.path).columns.size() > 1)) {
                run.notice(new Notice(
                        Notice.Kind.TYPE_CONFLICT,
                        layout.stream,
                        0,
                        "The source declares " + conflict.declared() + ", but the column " + conflict.table().name + "."
                                + base.name
                                + " stays " + base.type + " because " + conflict.cause()
                                + (base.convertsKeys ? "." : ", so values that do not fit go to a variant."),
                        "To change it, " + conflict.remedy() + "."));
            }
        });
    }
}
