package dev.singer4j.csv;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * What a listing says about a file.
 *
 * @param version differs after any change that the store can tell; 0 if the last one was too recent to rely on that
 * @param inode what stays the same when it is renamed, or 0
 */
record Stamp(long size, Instant modified, long version, long inode) {
    /** File times are coarse, so one this recent may stay the same through a further change. */
    static final Duration SETTLING_TIME = Duration.ofSeconds(2);

    /** For a store whose only sign of a change is its time. */
    static Stamp timed(long size, Instant modified, Instant changed, long inode) {
        boolean settled = changed.isBefore(Instant.now().minus(SETTLING_TIME));
        return new Stamp(size, modified, settled ? Math.max(1, micros(changed)) : 0, inode);
    }

    boolean hasSizeAndTimeOf(Stamp other) {
        return size == other.size && modified.equals(other.modified);
    }

    /** This stamp, as no proof that a file is unchanged. */
    Stamp unsettled() {
        return new Stamp(size, modified, 0, inode);
    }

    long modifiedMicros() {
        return micros(modified);
    }

    private static long micros(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }
}
