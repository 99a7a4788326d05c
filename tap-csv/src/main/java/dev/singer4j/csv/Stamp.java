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

    /** No upload pauses for so long. */
    private static final Duration LONG_REST = Duration.ofHours(1);

    /** For a store whose only sign of a change is its time. */
    static Stamp timed(long size, Instant modified, Instant changed, long inode) {
        boolean settled = changed.isBefore(Instant.now().minus(SETTLING_TIME));
        return new Stamp(size, modified, settled ? Math.max(1, micros(changed)) : 0, inode);
    }

    /** Whether it is a local file that nobody can still be writing. A server's clock is too unsure to tell that. */
    boolean isLongAtRest() {
        return inode != 0 && version != 0 && version < micros(Instant.now().minus(LONG_REST));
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
