package dev.singer4j.pipeline;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.cli.Log;
import dev.singer4j.protocol.Message;
import dev.singer4j.tap.Shard;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One run of a tap without a target, for a program that takes the messages itself. The tap reads a few megabytes ahead.
 *
 * @hidden
 */
public final class Extraction implements AutoCloseable {
    private final RunningTap running;

    /** Starts the tap on a thread of its own, and hides its secrets in the log. */
    public Extraction(TapSide tap, Optional<Catalog> catalog, JsonNode state, Shard shard, Log log) {
        tap.secrets().forEach(log::hide);
        running = new RunningTap(
                tap,
                new TapSide.Order(catalog, state, shard, Set.of(), CommandTap.MAX_BYTES),
                UnaryOperator.identity(),
                log);
    }

    /** The tap's catalog, which is empty if it has no discovery. Only the {@code described} streams need their fields. */
    public static Optional<Catalog> discover(TapSide tap, Predicate<String> described, Log log) {
        tap.secrets().forEach(log::hide);
        return tap.discover(described, log, new Stop());
    }

    /** Waits for the next message. Returns null only if the tap has finished, and otherwise throws its failure. */
    public @Nullable Message next() {
        return running.queue.next();
    }

    /** Stops the tap, if it is still running. */
    @Override
    public void close() {
        running.stop("The reader has stopped.", Duration.ofSeconds(4));
    }
}
