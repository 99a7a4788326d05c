package dev.singer4j.target;

import dev.singer4j.ExternalException;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.internal.Threads;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** What a destination is opened with. */
public record TargetContext(Config config, Log log, Clock clock) {

    public <T> T get(Setting<T> setting) {
        return config.get(setting);
    }

    public String stateId() {
        return config.get(TargetSettings.STATE_ID);
    }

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
