package dev.singer4j.target;

import dev.singer4j.ExternalException;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.internal.PrivateFolder;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Notice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * What a destination is opened with.
 *
 * @param dryRun whether to roll everything back, where the target {@link Target#canDryRun}
 * @param impliedStateId whether the {@code state_id} is only a pipeline's name, which a user may change without meaning to start over
 * @param refreshed says of a stream, by the key of its bookmark, whether the user has it read afresh
 */
public record TargetContext(
        Config config,
        Log log,
        Clock clock,
        LoadTally tally,
        boolean dryRun,
        Predicate<String> refreshed,
        boolean impliedStateId) {

    /** The context of an ordinary load, which is neither a dry run nor a refresh. */
    public TargetContext(Config config, Log log, Clock clock) {
        this(config, log, clock, new LoadTally(), false, stream -> false, false);
    }

    /** The file to open for a database. A dry run leaves none behind where there was none. */
    public Path databaseFile(Path file) {
        return dryRun && !Files.exists(file) ? new PrivateFolder().resolve(String.valueOf(file.getFileName())) : file;
    }

    /** As {@link Config#get}. */
    public <T> T get(Setting<T> setting) {
        return config.get(setting);
    }

    /** Raises a doubt that does not fail the run. It is logged now, and reported once the load has been committed. */
    public void notice(Notice notice) {
        log.warn(notice.text());
        tally.notice(notice.masked(log::mask));
    }

    /** The name to store the {@link Checkpoint} under. A destination keeps one for each name. */
    public String stateId() {
        return config.get(TargetSettings.STATE_ID);
    }

    /** How long to wait for another load or writer. */
    public Duration lockTimeout() {
        return Duration.ofSeconds(config.get(TargetSettings.LOCK_TIMEOUT));
    }

    /** Waits for, and returns, the lock by which loads into a database file take turns. */
    public LockFile lockBeside(Path database) {
        LockFile lock = LockFile.beside(database);
        awaitLock(database.toString(), lock::tryLock);
        return lock;
    }

    /** Polls for a lock until {@link #lockTimeout}, and then fails. {@code place} names what is locked. */
    public void awaitLock(String place, BooleanSupplier tryLock) {
        long deadline = System.nanoTime() + lockTimeout().toNanos();
        for (boolean first = true; !tryLock.getAsBoolean(); first = false) {
            if (System.nanoTime() - deadline >= 0) {
                throw new ExternalException(place + " is still locked by another load after "
                        + lockTimeout().toSeconds() + " s; let that finish, or raise lock_timeout.");
            }
            if (first) {
                log.info("Waiting up to " + lockTimeout().toSeconds() + " s for another load into " + place + ".");
            }
            Threads.sleep(Duration.ofMillis(50));
        }
    }
}
