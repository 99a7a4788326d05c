package dev.singer4j.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the values at one path of a table's rows go: scalars to columns, objects to further slots, lists to a table. */
final class Slot {
    final List<String> path;

    /** The number of objects and lists between the record and this value. */
    final int depth;

    final Map<String, Slot> fields = new HashMap<>();

    /** The base column first, then its variants. */
    final List<Column> columns = new ArrayList<>(1);

    /** Takes objects and lists whole, if the slot has one. */
    @Nullable
    Column json;

    @Nullable
    Table child;

    private String[] lastNames = {};
    private Slot[] lastSlots = {};

    Slot(List<String> path, int depth) {
        this.path = path;
        this.depth = depth;
    }

    /** The slot of a field. If it is new, it is not yet a part of the layout. */
    Slot field(String name) {
        Slot known = fields.get(name);
        return known != null
                ? known
                : new Slot(Stream.concat(path.stream(), Stream.of(name)).toList(), path.isEmpty() ? depth : depth + 1);
    }

    /** As {@link #field}, for an object's field at a position. Records tend to repeat their order, and parsers their names. */
    @SuppressWarnings("ReferenceEquality")
    Slot field(String name, int position) {
        if (position < lastNames.length && lastNames[position] == name) {
            return lastSlots[position];
        }
        Slot known = fields.get(name);
        if (known == null) {
            return field(name);
        }
        if (position >= lastNames.length) {
            lastNames = Arrays.copyOf(lastNames, 2 * position + 1);
            lastSlots = Arrays.copyOf(lastSlots, 2 * position + 1);
        }
        lastNames[position] = name;
        lastSlots[position] = known;
        return known;
    }

    Optional<Column> base() {
        return columns.stream().findFirst();
    }
}
