package dev.singer4j.spark;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.unsafe.types.UTF8String;
import tools.jackson.databind.node.ObjectNode;

/** Reads one task's rows. A field that does not fit goes whole to the rescue column, or fails the task. */
final class RowReader implements PartitionReader<InternalRow> {
    private final RowReaders layout;
    private final String[] names;
    private final List<Conversion> conversions;
    private final Set<String> known;
    private final int rescueIndex;
    private final Records records;
    private InternalRow row = InternalRow.empty();

    RowReader(RowReaders layout, Supplier<Records> source) {
        this.layout = layout;
        names = layout.columns().fieldNames();
        conversions = Arrays.stream(layout.columns().fields())
                .map(field -> Conversion.of(field, ""))
                .toList();
        rescueIndex = Arrays.asList(names).indexOf(layout.options().rescueColumn());
        known = new HashSet<>(Arrays.asList(names));
        known.remove(layout.options().rescueColumn());
        known.addAll(layout.unneeded());
        records = source.get();
    }

    @Override
    public boolean next() {
        ObjectNode record = records.next();
        if (record != null) {
            row = convert(record);
        }
        return record != null;
    }

    private InternalRow convert(ObjectNode record) {
        ObjectNode rescued = Json.object();
        Object[] values = new Object[names.length];
        for (int i = 0; i < names.length; i++) {
            String name = names[i];
            if (i != rescueIndex) {
                values[i] =
                        conversions.get(i).apply(record.path(name), trouble -> rescue(record, name, trouble, rescued));
            }
        }
        if (!layout.pruned()) {
            record.forEachEntry((name, value) -> {
                if (!value.isNull() && !known.contains(name)) {
                    rescue(record, name, Conversion.undeclared(name), rescued);
                }
            });
        }
        if (!rescued.isEmpty()) {
            values[rescueIndex] = UTF8String.fromString(Json.exactText(rescued));
        }
        return new GenericInternalRow(values);
    }

    private void rescue(ObjectNode record, String name, String trouble, ObjectNode rescued) {
        if (rescueIndex < 0) {
            String column = layout.options().rescueColumn();
            throw new DataException("In the stream '" + layout.options().stream() + "', " + trouble
                    + "; declare it with the option 'types', or "
                    + (column == null
                            ? "keep such values with the option 'rescue_column'."
                            : "also select the column '" + column + "'."));
        }
        rescued.set(name, record.path(name));
    }

    @Override
    public InternalRow get() {
        return row;
    }

    @Override
    public void close() {
        records.close();
    }
}
