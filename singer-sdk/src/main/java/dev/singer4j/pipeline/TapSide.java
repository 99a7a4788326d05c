package dev.singer4j.pipeline;

import dev.singer4j.ConfigException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.tap.Shard;
import dev.singer4j.tap.Tap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** The tap of a pipeline: one of ours in this process, or any command. */
public abstract sealed class TapSide permits EmbeddedTap, CommandTap {
    TapSide() {}

    /** The settings are a map, a record or a JSON object. Throws a {@link ConfigException} if they are wrong. */
    public static TapSide of(Tap tap, Object settings) {
        return new EmbeddedTap(tap, Pipeline.toObject(settings));
    }

    /** Any command. The capabilities are Meltano's {@code discover}, {@code catalog}, {@code properties} and {@code state}; without them they are found out. */
    public static TapSide of(Command command, Optional<List<String>> capabilities) {
        return new CommandTap(command, capabilities);
    }

    abstract Set<String> secrets();

    /** This tap applying a config's stream maps itself, if it can. It then also knows what its child streams copy. */
    Optional<TapSide> mapping(Config maps) {
        return Optional.empty();
    }

    /** Empty if the tap has no discovery. Only the streams that {@code described} names need their fields. */
    abstract Optional<Catalog> discover(Predicate<String> described, Log log, Stop stop);

    /** As {@link #discover}, but a singer4j tap reads no records for it, since the run that follows will. */
    abstract Optional<Catalog> outline(Predicate<String> described, Log log, Stop stop);

    /** Whether it needs a catalog even if the user chooses nothing. */
    abstract boolean needsCatalog();

    /** What to read. {@code without} names streams to leave out, whatever the catalog says. */
    record Order(Optional<Catalog> catalog, JsonNode state, Shard shard, Set<String> without, int maxMessageBytes) {}

    /** Returns only if the tap has finished, and has then sent the end marker. */
    abstract void run(Order order, MessageSink sink, Log log, Stop stop);
}
