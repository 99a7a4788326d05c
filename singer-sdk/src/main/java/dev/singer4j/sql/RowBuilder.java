package dev.singer4j.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ContainerNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns a record into rows under the present layout, or finds what the layout lacks for it. */
final class RowBuilder {
    private static final int BYTES_PER_VALUE = 24;

    /** A child table's rows start with {@code _parent_id}, {@code _position} and, if it is deeper, {@code _root_id}. */
    private static final int PARENT_ID = 0;

    private static final int POSITION = 1;
    private static final int ROOT_ID = 2;

    /** The last record's rows. The top-level row is first, and each child follows its parent. */
    final List<Object[]> rows = new ArrayList<>();

    /** The table of each row. */
    final List<Table> tables = new ArrayList<>();

    /** If there are any, the rows are not usable. */
    final List<Need> needs = new ArrayList<>();

    /** Roughly the memory that the rows take. */
    int bytes;

    private final Layout layout;
    private final LoadRun run;
    private final TypeChoice types;
    private final TypeHints hints;
    private final int maxNesting;
    private int[] parents = new int[16];
    private @Nullable ArrayNode list;
    private int position;

    RowBuilder(Layout layout, LoadRun run, TypeChoice types, TypeHints hints, int maxNesting) {
        this.types = types;
        this.layout = layout;
        this.run = run;
        this.hints = hints;
        this.maxNesting = maxNesting;
    }

    /** Returns whether the record fits the layout. */
    boolean build(ObjectNode record) {
        rows.clear();
        tables.clear();
        needs.clear();
        bytes = 0;
        list = null;
        Table root = layout.root();
        fields(root, root.root, record, newRow(root, 0));
        if (rows.size() > 1 && needs.isEmpty()) {
            linkChildren();
        }
        return needs.isEmpty();
    }

    private int newRow(Table table, int parent) {
        Object[] row = new Object[table.columns.size()];
        if (table.rowId != null) {
            row[table.rowId.index] = run.nextId();
        }
        bytes += (row.length + 1) * BYTES_PER_VALUE;
        if (rows.size() == parents.length) {
            parents = Arrays.copyOf(parents, 2 * parents.length);
        }
        parents[rows.size()] = parent;
        tables.add(table);
        rows.add(row);
        return rows.size() - 1;
    }

    /** Done last, since a key may follow a list in its record. */
    private void linkChildren() {
        Object rootLink = rows.get(0)[requireNonNull(layout.root().link).index];
        for (int i = 1; i < rows.size(); i++) {
            int parent = parents[i];
            rows.get(i)[PARENT_ID] = rows.get(parent)[requireNonNull(tables.get(parent).link).index];
            if (parent != 0) {
                rows.get(i)[ROOT_ID] = rootLink;
            }
        }
    }

    private void fields(Table table, Slot slot, ObjectNode object, int row) {
        int index = 0;
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (!(field.getValue() instanceof NullNode)) {
                value(table, slot.field(field.getKey(), index), field.getValue(), object, row);
            }
            index++;
        }
    }

    private void value(Table table, Slot slot, JsonNode value, @Nullable ObjectNode holder, int row) {
        if (!(value instanceof ContainerNode<?>) || slot.json != null) {
            column(table, slot, value, holder, row);
        } else if (mustStayWhole(table, slot, value)) {
            need(table, slot, ColumnType.JSON, value, holder);
        } else if (value instanceof ObjectNode object) {
            fields(table, slot, object, row);
        } else if (slot.child != null) {
            elements(slot.child, (ArrayNode) value, row);
        } else if (!value.isEmpty()) {
            need(table, slot, null, value, holder);
        }
    }

    private boolean mustStayWhole(Table table, Slot slot, JsonNode container) {
        boolean isRow = slot.path.isEmpty() && container.isObject();
        boolean isNew = slot.child == null && slot.fields.isEmpty();
        return (slot.depth >= maxNesting && !isRow) || (isNew && hints.wantsJson(table, slot.path));
    }

    private void elements(Table child, ArrayNode elements, int parent) {
        ArrayNode outerList = list;
        int outerPosition = position;
        for (int i = 0; i < elements.size(); i++) {
            JsonNode element = elements.get(i);
            // A contract leaves a missing node where it discards an element, so that the others keep their positions.
            if (!element.isMissingNode()) {
                list = elements;
                position = i;
                int row = newRow(child, parent);
                rows.get(row)[POSITION] = (long) i;
                if (!element.isNull()) {
                    value(child, child.root, element, null, row);
                }
            }
        }
        list = outerList;
        position = outerPosition;
    }

    private void column(Table table, Slot slot, JsonNode value, @Nullable ObjectNode holder, int row) {
        List<Column> columns = slot.columns;
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            // These variants would hold anything, so they take only what no other type can.
            boolean catchAll = i > 0
                    && (column.type.family() == ColumnType.Family.RAW
                            || column.type.family() == ColumnType.Family.JSON);
            Object encoded = catchAll && !column.type.equals(types.variant(value)) ? null : column.fit(value);
            if (encoded != null) {
                rows.get(row)[column.index] = encoded;
                if (i > 0) {
                    rows.get(row)[columns.get(0).index] = columns.get(0).nearest(value);
                }
                bytes += encoded instanceof String text ? text.length() + BYTES_PER_VALUE : 0;
                return;
            }
        }
        need(table, slot, columns.isEmpty() ? types.base(value) : types.variant(value), value, holder);
    }

    private void need(Table table, Slot slot, @Nullable ColumnType type, JsonNode value, @Nullable ObjectNode holder) {
        needs.add(new Need(table, slot, type, new Need.Site(value, holder, list, position)));
    }
}
