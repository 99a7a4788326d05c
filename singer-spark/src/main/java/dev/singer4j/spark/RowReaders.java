package dev.singer4j.spark;

import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;

/**
 * Turns the records of each task into rows.
 *
 * @param columns those that the query needs, with the rescue column if it needs that
 * @param unneeded the fields that it does not need
 * @param pruned whether the query picks its columns, and so has no use for undeclared fields either
 */
record RowReaders(Options options, StructType columns, Set<String> unneeded, boolean pruned)
        implements PartitionReaderFactory {
    /** A task's share of the records. */
    interface Task extends InputPartition {
        Records open();
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition task) {
        return new RowReader(this, ((Task) task)::open);
    }
}
