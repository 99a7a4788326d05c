package dev.singer4j.sql;

import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import java.util.ArrayList;
import java.util.List;

/** Finds what a SCHEMA declares and the layout lacks. A new child table's own needs show once it has been added. */
final class Declaration {
    /** An existing column that the schema lists. */
    record Listed(Table table, Column base, FieldType type) {}

    private final TypeChoice types;
    private final TypeHints hints;
    private final int maxNesting;
    private final List<Need> needs = new ArrayList<>();
    private final List<Listed> listed = new ArrayList<>();

    Declaration(Layout layout, FieldType record, TypeChoice types, TypeHints hints, int maxNesting) {
        this.types = types;
        this.hints = hints;
        this.maxNesting = maxNesting;
        fields(layout.root(), layout.root().root, record);
    }

    List<Need> needs() {
        return needs;
    }

    List<Listed> listed() {
        return listed;
    }

    private void fields(Table table, Slot slot, FieldType type) {
        type.fields().forEach((name, field) -> value(table, slot.field(name), field));
    }

    private void value(Table table, Slot slot, FieldType type) {
        slot.base().ifPresent(base -> listed.add(new Listed(table, base, type)));
        if (hints.wantsJson(table, slot.path) && slot.json == null) {
            needs.add(new Need(table, slot, ColumnType.JSON, null));
            return;
        }
        boolean hasColumn = !slot.columns.isEmpty();
        boolean hasJson = slot.json != null;
        for (Kind kind : type.kinds()) {
            boolean container = kind == Kind.OBJECT || kind == Kind.ARRAY;
            boolean isRow = kind == Kind.OBJECT && slot.path.isEmpty();
            boolean whole = (slot.depth >= maxNesting && !isRow) || (kind == Kind.OBJECT && type.properties() == null);
            if (container ? whole && !hasJson : !hasColumn) {
                needs.add(new Need(table, slot, types.declared(kind, type, false), null));
                hasColumn = true;
                hasJson |= container;
            } else if (kind == Kind.OBJECT && !hasJson) {
                fields(table, slot, type);
            } else if (kind == Kind.ARRAY && !hasJson) {
                list(table, slot, type);
            }
        }
    }

    private void list(Table table, Slot slot, FieldType type) {
        if (slot.child == null) {
            needs.add(new Need(table, slot, null, null));
        } else if (type.items() != null) {
            value(slot.child, slot.child.root, type.items());
        }
    }
}
