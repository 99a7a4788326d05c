package dev.singer4j.spark;

import dev.singer4j.ConfigException;
import dev.singer4j.spark.SingerOffset.Share;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;

/**
 * Reads a stream in micro-batches. Spark logs a batch's end offset before its tasks run, while a tap's state is known only
 * afterwards, and no tap can repeat a run. So finding the latest offset is a Spark job that runs the tap and stages its
 * records, and the batch reads those.
 */
final class SingerStream implements MicroBatchStream, SupportsTriggerAvailableNow {
    /** Spark's default trigger asks every few milliseconds, and each question is a run against the source. */
    private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(5);

    private final TapOrder order;
    private final RowReaders readers;
    private final Staging staging;
    private boolean once;
    private boolean extracted;
    private long nextRunNanos = System.nanoTime();

    private record StagedTask(Staging staging, String file, long records) implements RowReaders.Task {
        @Override
        public Records open() {
            return staging.read(file, records);
        }
    }

    SingerStream(TapOrder order, RowReaders readers, Staging staging) {
        this.order = order;
        this.readers = readers;
        this.staging = staging;
    }

    /** The number of shards is open until the first batch fixes it. */
    @Override
    public Offset initialOffset() {
        return new SingerOffset(order.options().stream(), 0, List.of());
    }

    @Override
    public Offset deserializeOffset(String json) {
        SingerOffset offset = SingerOffset.parse(json);
        Options options = order.options();
        if (!order.names().contains(offset.stream)) {
            throw new ConfigException("The checkpoint is that of the stream '" + offset.stream + "'; give '"
                    + options.stream() + "' one of its own.");
        }
        boolean fixed = options.shards() != null || options.isCommand();
        if (fixed && !offset.shares.isEmpty() && options.shardCount() != offset.shares.size()) {
            throw new ConfigException("The checkpoint holds the states of " + offset.shares.size()
                    + " shards, so it cannot go on with " + options.shardCount()
                    + "; keep that number, or start afresh with a new checkpoint and output.");
        }
        return offset;
    }

    @Override
    public void prepareForTriggerAvailableNow() {
        once = true;
        extracted = false;
    }

    @Override
    public Offset latestOffset() {
        throw new UnsupportedOperationException("Spark gives a source with admission control its start offset.");
    }

    @Override
    public Offset latestOffset(Offset startOffset, ReadLimit limit) {
        if (once && extracted) {
            return startOffset;
        }
        awaitTurn();
        SingerOffset start = (SingerOffset) startOffset;
        List<Share> before =
                start.shares.isEmpty() ? Collections.nCopies(order.options().shardCount(), Share.START) : start.shares;
        long batch = start.batch + 1;
        // An extraction that failed, or whose offset was never logged, may have left files.
        staging.delete(staged -> staged >= batch);
        List<StagingTask> tasks = IntStream.range(0, before.size())
                .mapToObj(index -> new StagingTask(order, staging, batch, index, before.size(), before.get(index)))
                .toList();
        List<Share> after = JavaSparkContext.fromSparkContext(
                        SparkSession.active().sparkContext())
                .parallelize(tasks, tasks.size())
                .map(StagingTask::run)
                .collect();
        extracted = true;
        boolean moved = IntStream.range(0, after.size())
                .anyMatch(index -> after.get(index).file() != null
                        || !after.get(index).state().equals(before.get(index).state()));
        return moved ? new SingerOffset(start.stream, batch, after) : start;
    }

    private void awaitTurn() {
        // Spark takes only an interruption, or this wrapper of one, for a query that was stopped on purpose.
        try {
            TimeUnit.NANOSECONDS.sleep(nextRunNanos - System.nanoTime());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UncheckedIOException(new InterruptedIOException("The query was stopped."));
        }
        nextRunNanos = System.nanoTime() + SHORTEST_INTERVAL.toNanos();
    }

    @Override
    public InputPartition[] planInputPartitions(Offset startOffset, Offset endOffset) {
        SingerOffset start = (SingerOffset) startOffset;
        SingerOffset end = (SingerOffset) endOffset;
        if (end.batch == start.batch) {
            // Another source of the query has moved, or a watermark.
            return new InputPartition[0];
        }
        if (end.batch != start.batch + 1) {
            throw new ConfigException(
                    "Spark asks for batches " + (start.batch + 1) + " to " + end.batch + " of the stream '" + end.stream
                            + "' at once, but an offset names the records of only one; turn asyncProgressTrackingEnabled off, and start afresh.");
        }
        List<InputPartition> tasks = new ArrayList<>();
        for (int index = 0; index < end.shares.size(); index++) {
            Share share = end.shares.get(index);
            if (share.file() != null) {
                long earlier =
                        start.shares.isEmpty() ? 0 : start.shares.get(index).total();
                tasks.add(new StagedTask(staging, share.file(), share.total() - earlier));
            }
        }
        return tasks.toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return readers;
    }

    @Override
    public void commit(Offset end) {
        long committed = ((SingerOffset) end).batch;
        staging.delete(staged -> staged <= committed);
    }

    @Override
    public void stop() {}

    @Override
    public String toString() {
        return "Singer[" + order.options().tapName() + "." + order.options().stream() + "]";
    }
}
