package dev.singer4j.pipeline;

import dev.singer4j.ConfigException;
import dev.singer4j.cli.Log;
import dev.singer4j.protocol.MessageSource;
import dev.singer4j.target.LoadTally;
import dev.singer4j.target.Target;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** The target of a pipeline: one of ours in this process, or any command. */
public abstract sealed class TargetSide permits EmbeddedTarget, CommandTarget {
    TargetSide() {}

    /** The settings are a map, a record or a JSON object. Throws a {@link ConfigException} if they are wrong. */
    public static TargetSide of(Target target, Object settings) {
        return new EmbeddedTarget(target, Pipeline.toObject(settings));
    }

    /** Any command. The states that it prints are kept in the store. */
    public static TargetSide of(Command command, StateStore states) {
        return new CommandTarget(command, states);
    }

    abstract Set<String> secrets();

    abstract int maxMessageBytes();

    abstract JsonNode state(String stateId, Log log);

    abstract void setState(String stateId, JsonNode state, Log log);

    /** How to load. {@code refreshed} says of a stream, by the key of its bookmark, whether it is being read afresh. */
    record Order(
            String stateId,
            boolean dryRun,
            Predicate<String> refreshed,
            LoadTally tally,
            Consumer<JsonNode> storedStates,
            CompletableFuture<Throwable> tapFailure) {}

    /** Returns when the source has ended, and all of it is stored. */
    abstract void load(Order order, MessageSource source, Log log, Stop stop);

    /** Stands in for a target that cannot try a load out. */
    static void discard(MessageSource source, Log log) {
        log.info("This target cannot show its changes beforehand, so the records are only counted.");
        while (source.next() != null) {
            // The tap's side counts them.
        }
    }
}
