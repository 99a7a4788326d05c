package dev.singer4j.runner;

import dev.singer4j.ExternalException;
import dev.singer4j.cli.Arguments;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.tap.Shard;
import dev.singer4j.target.LockFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A pipeline in one environment, or one shard of it: what has one lock and one line in the status.
 *
 * @param environment empty for none
 */
record Job(String pipeline, String environment, Shard shard) {
    private static final Duration GLANCE = Duration.ofMillis(500);

    static Job of(String pipeline, Project project, Arguments arguments) {
        return new Job(
                pipeline,
                project.environment,
                arguments.value(Project.SHARD).map(Shard::parse).orElse(Shard.WHOLE));
    }

    String label() {
        return pipeline + (shard.isWhole() ? "" : "#" + shard);
    }

    /** A file of its own in the data folder, whatever characters its name has. */
    Path file(String extension) {
        return DataFolder.create()
                .resolve(label().replaceAll("[^\\w-]", "_").replaceFirst("(?<=^.{60}).*", "") + "-"
                        + ContentHash.hex(Json.array(List.of(label(), environment))) + extension);
    }

    /** Throws if it is running. A status check holds the lock for a moment, which is waited out. */
    LockFile lock() {
        LockFile lock = new LockFile(file(".lock"));
        for (long start = System.nanoTime(); !lock.tryLock(); Threads.sleep(Duration.ofMillis(25))) {
            if (System.nanoTime() - start > GLANCE.toNanos()) {
                throw new ExternalException("The pipeline '" + label() + "' is already running; let that run finish.");
            }
        }
        return lock;
    }

    boolean isRunning() {
        try (LockFile lock = new LockFile(file(".lock"))) {
            return !lock.tryLock();
        }
    }
}
