package dev.singer4j.sql;

import dev.singer4j.DataException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps a table within the database's column limit, by leaving its largest new objects as JSON. */
final class ColumnBudget {
    /** Flattening stops this far short of the limit, which leaves room for later top-level fields and variants. */
    private static final int ROOM_FOR_DRIFT = 64;

    private static final int ROOM_FOR_SYSTEM_COLUMNS = 12;
    private static final int MAX_TABLES = 1000;

    private ColumnBudget() {}

    /** The needs of one table, without repeats, and reduced until they fit. */
    static List<Need> fit(Layout layout, Table table, List<Need> needs, int maxColumns) {
        Map<List<Object>, Need> distinct = new LinkedHashMap<>();
        int tables = layout.tables.size();
        for (Need need : needs) {
            boolean noRoom = need.isTable() && ++tables > MAX_TABLES;
            Need kept = noRoom ? new Need(table, need.slot(), ColumnType.JSON, null) : need;
            distinct.putIfAbsent(List.of(kept.slot().path, String.valueOf(kept.type())), kept);
        }
        int count = table.columns.size();
        Map<String, Integer> objectSizes = new HashMap<>();
        for (Need need : distinct.values()) {
            count += need.isTable() ? 0 : 1;
            if (!need.isTable() && need.slot().path.size() > 1) {
                objectSizes.merge(need.slot().path.get(0), 1, Integer::sum);
            }
        }
        Set<String> whole = new HashSet<>();
        for (Map.Entry<String, Integer> object : objectSizes.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .toList()) {
            if (count > maxColumns - ROOM_FOR_DRIFT) {
                whole.add(object.getKey());
                count -= object.getValue() - 1;
            }
        }
        if (count > maxColumns - ROOM_FOR_SYSTEM_COLUMNS) {
            throw new DataException("Table " + table.name + " would need " + count
                    + " columns, and this database leaves room for " + (maxColumns - ROOM_FOR_SYSTEM_COLUMNS)
                    + "; deselect fields of stream '" + layout.stream + "' in the tap's catalog.");
        }
        return distinct.values().stream()
                .map(need -> need.slot().path.size() > 1
                                && whole.contains(need.slot().path.get(0))
                        ? new Need(table, table.slot(need.slot().path.subList(0, 1)), ColumnType.JSON, null)
                        : need)
                .toList();
    }
}
