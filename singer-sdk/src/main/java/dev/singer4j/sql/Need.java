package dev.singer4j.sql;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Something that a value or a schema needs and the layout lacks.
 *
 * @param type the type of the column, or null for a child table
 * @param site where the value is, or null if a schema declared it
 * @param isTypeChange whether the field had a column when this was found
 */
record Need(
        Table table,
        Slot slot,
        @Nullable ColumnType type,
        @Nullable Site site,
        boolean isTypeChange) {
    Need(Table table, Slot slot, @Nullable ColumnType type, @Nullable Site site) {
        this(table, slot, type, site, type != null && !slot.columns.isEmpty());
    }

    /**
     * A value's place in its record.
     *
     * @param holder the object that has it as a field, or null if it is a list's element
     * @param list the list whose element is the value's row, or null in a top-level row
     */
    record Site(
            JsonNode value,
            @Nullable ObjectNode holder,
            @Nullable ArrayNode list,
            int position) {}

    boolean isTable() {
        return type == null;
    }

    boolean isMetadata() {
        return Metadata.isAt(table, slot.path);
    }

    String field() {
        return String.join(".", table.fullPath(slot.path));
    }

    /** Completes "The record ...". */
    String describe() {
        if (isTypeChange()) {
            return "changes the field '" + field() + "' from " + slot.columns.get(0).type + " to " + type;
        }
        return "adds the field '" + field() + "' (none before, now " + (isTable() ? "a list" : type) + ")";
    }
}
