package dev.singer4j.spark;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.tap.Shard;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A query's reading of the stream: as a batch with a task for each shard, or as micro-batches. */
final class SingerScan implements Scan, Batch {
    private final Options options;
    private final StreamChoice stream;
    private final RowReaders readers;

    private record ShardTask(TapOrder order, int index, int count) implements RowReaders.Task {
        @Override
        public Records open() {
            return new TapRecords(order, Json.object(), new Shard(index, count));
        }
    }

    SingerScan(Options options, StreamChoice stream, StructType table, List<String> required) {
        this.options = options;
        this.stream = stream;
        // What is rescued must not depend on which other columns a query happens to use.
        boolean rescues = required.stream().anyMatch(name -> name.equals(options.rescueColumn()));
        StructType columns = new StructType(Arrays.stream(table.fields())
                .filter(field -> rescues || required.contains(field.name()))
                .toArray(StructField[]::new));
        Set<String> unneeded = new HashSet<>(stream.fields().keySet());
        unneeded.removeAll(List.of(columns.fieldNames()));
        readers = new RowReaders(options, columns, unneeded, columns.size() < table.size());
    }

    @Override
    public StructType readSchema() {
        return readers.columns();
    }

    @Override
    public String description() {
        return "Singer " + options.tapName() + "." + options.stream();
    }

    @Override
    public Batch toBatch() {
        return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
        boolean selects =
                readers.pruned() && Arrays.stream(readers.columns().fields()).allMatch(this::survivesSelection);
        TapOrder order = stream.order(field -> !selects || !readers.unneeded().contains(field));
        int count = options.shardCount();
        return IntStream.range(0, count)
                .mapToObj(index -> new ShardTask(order, index, count))
                .toArray(InputPartition[]::new);
    }

    /** A tap whose catalog deselects a field also drops undeclared ones, at every depth. */
    private boolean survivesSelection(StructField column) {
        FieldType type = stream.fields().get(column.name());
        return type != null && !listsFields(type);
    }

    private static boolean listsFields(FieldType type) {
        return type.properties() != null || (type.items() != null && listsFields(type.items()));
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return readers;
    }

    /** Every field is fetched: a bookmark knows rows by their content, and a replayed batch may be asked for other columns. */
    @Override
    public MicroBatchStream toMicroBatchStream(String checkpointLocation) {
        if (stream.isFullTable()) {
            throw new ConfigException(
                    "The stream '" + options.stream()
                            + "' is read whole each time, so every trigger would repeat its rows; give the option 'replication_key', or read it as a batch.");
        }
        return new SingerStream(stream.order(field -> true), readers, new Staging(checkpointLocation));
    }
}
