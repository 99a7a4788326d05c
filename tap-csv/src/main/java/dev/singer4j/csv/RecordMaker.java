package dev.singer4j.csv;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Turns one file's rows into records, once the types are decided. */
final class RecordMaker {
    private final int[] sent;
    private final String[] names;
    private final CellReader[] readers;
    private final Set<String> nullValues;
    private final boolean keepsEmpty;
    private String fault = "";

    /** Both lists have an entry for each of the file's columns. */
    RecordMaker(Source source, List<TypedColumn> columns, List<TypedColumn.Use> uses) {
        sent = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).exists)
                .toArray();
        names = Arrays.stream(sent).mapToObj(i -> columns.get(i).name).toArray(String[]::new);
        readers = Arrays.stream(sent).mapToObj(i -> uses.get(i).reader).toArray(CellReader[]::new);
        nullValues = Set.copyOf(source.get(Source.NULL_VALUES));
        keepsEmpty = !source.get(Source.INFER_TYPES);
    }

    static boolean isNull(String cell, Set<String> nullValues) {
        return !nullValues.isEmpty() && nullValues.contains(cell.strip());
    }

    /** Returns null for a bad row. */
    @Nullable
    ObjectNode make(Row row) {
        if (row.fault() != null) {
            fault = row.fault();
            return null;
        }
        return row.json() != null ? row.json() : convert(row.cells());
    }

    /** What was wrong with the last bad row. */
    String fault() {
        return fault;
    }

    private @Nullable ObjectNode convert(String[] cells) {
        JsonNode[] values = new JsonNode[sent.length];
        for (int i = 0; i < sent.length; i++) {
            CellReader reader = readers[i];
            String cell = sent[i] < cells.length ? cells[sent[i]] : null;
            boolean isText = reader.kind() == Kind.TEXT;
            if (cell == null || isNull(cell, nullValues) || (isText ? cell.isEmpty() && !keepsEmpty : cell.isBlank())) {
                values[i] = NullNode.getInstance();
                continue;
            }
            JsonNode value = isText ? null : reader.read(cell);
            if (value == null && !isText && reader.chosen()) {
                fault = "has a value in the column '" + names[i]
                        + "' that is not of its type; fix it, or change 'columns' or 'null_values'";
                return null;
            }
            values[i] = value == null ? StringNode.valueOf(cell) : value;
        }
        return Json.object(names, values);
    }
}
