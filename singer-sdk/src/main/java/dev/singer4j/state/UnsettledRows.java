package dev.singer4j.state;

import dev.singer4j.schema.ContentHash;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The rows beyond a {@link Horizon}. It hands them on, lowest first, as the horizon reaches them. */
final class UnsettledRows {
    /** The horizon passes most rows soon, so this many wait before any is hashed. */
    private static final int MOST_UNHASHED = 64;

    /** A row at its place on the cursor. */
    static final class Row {
        final CursorValue value;
        private @Nullable ObjectNode record;
        private long hash;

        Row(CursorValue value, ObjectNode record) {
            this.value = value;
            this.record = record;
        }

        long hash() {
            if (record != null) {
                hash = ContentHash.of(record);
                record = null;
            }
            return hash;
        }
    }

    private final Horizon horizon;
    private final Consumer<Row> settled;
    private final PriorityQueue<Row> rows = new PriorityQueue<>(1, Comparator.comparing(row -> row.value));
    private final List<Row> unhashed = new ArrayList<>();
    private @Nullable CursorValue highest;

    UnsettledRows(Horizon horizon, Consumer<Row> settled) {
        this.horizon = horizon;
        this.settled = settled;
    }

    void add(Row row) {
        highest = row.value.max(highest);
        rows.add(row);
        unhashed.add(row);
        if (unhashed.size() == MOST_UNHASHED) {
            settle();
        }
    }

    void settle() {
        if (highest != null) {
            horizon.reckonFrom(highest);
        }
        while (!rows.isEmpty() && (rows.size() > horizon.mostRowsBeyond() || horizon.covers(rows.element().value))) {
            Row lowest = rows.remove();
            horizon.raiseTo(lowest.value);
            settled.accept(lowest);
        }
        unhashed.stream().filter(row -> !horizon.covers(row.value)).forEach(Row::hash);
        unhashed.clear();
    }

    /** The highest value that was ever added. */
    @Nullable
    CursorValue highest() {
        return highest;
    }

    LongStream hashes() {
        return rows.stream().mapToLong(Row::hash);
    }

    LongStream places() {
        return rows.stream().mapToLong(row -> row.value.hash());
    }

    int size() {
        return rows.size();
    }
}
