package dev.singer4j.state;

import dev.singer4j.DataException;
import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.stream.LongStream;

/** The hashes of rows that the next run will see again, each with its rough place on the cursor. */
final class RecentRows {
    private final String field;
    private long[] hashes = new long[16];
    private long[] places = new long[16];
    private double[] positions = new double[16];
    private int size;

    RecentRows(String field) {
        this.field = field;
    }

    /** When room runs out, the rows below {@code floor} are forgotten. */
    void add(long hash, long place, double position, DoubleSupplier floor) {
        if (size == hashes.length) {
            forgetBelow(floor.getAsDouble());
            if (size > hashes.length / 2) {
                hashes = Arrays.copyOf(hashes, 2 * size);
                places = Arrays.copyOf(places, 2 * size);
                positions = Arrays.copyOf(positions, 2 * size);
            }
        }
        hashes[size] = hash;
        places[size] = place;
        positions[size++] = position;
    }

    private void forgetBelow(double floor) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (positions[i] >= floor) {
                hashes[kept] = hashes[i];
                places[kept] = places[i];
                positions[kept++] = positions[i];
            }
        }
        size = kept;
        if (size > RowCounts.MAX_ROWS) {
            throw new DataException(
                    "over " + RowCounts.MAX_ROWS + " rows share one value of '" + field
                            + "', have none, or lie within its lag or in the future, so it needs a finer cursor or a shorter lag");
        }
    }

    void clear() {
        size = 0;
    }

    int size() {
        return size;
    }

    /** The hashes of their cursor values. */
    LongStream places() {
        return Arrays.stream(places, 0, size);
    }

    LongStream from(double floor) {
        forgetBelow(floor);
        return Arrays.stream(hashes, 0, size);
    }
}
