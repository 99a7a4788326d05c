package dev.singer4j.pipeline;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.mapping.StreamMaps;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.tap.Tap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** A singer4j tap in this process. */
final class EmbeddedTap extends TapSide {
    private final Tap tap;
    private final ObjectNode settings;
    private final Config config;

    EmbeddedTap(Tap tap, ObjectNode settings) {
        this.tap = tap;
        this.settings = settings;
        config = Config.of(tap.settings(), settings);
    }

    @Override
    Set<String> secrets() {
        return config.secrets();
    }

    @Override
    Optional<Catalog> discover(Predicate<String> described, Log log, Stop stop) {
        return Optional.of(tap.discover(config, described, log.of(tap.name())));
    }

    @Override
    Optional<Catalog> outline(Predicate<String> described, Log log, Stop stop) {
        return Optional.of(tap.outline(config, described, log.of(tap.name())));
    }

    @Override
    Optional<TapSide> mapping(Config maps) {
        ObjectNode mapped = settings.deepCopy();
        for (Setting<ObjectNode> setting : List.of(StreamMaps.RULES, StreamMaps.CONSTANTS)) {
            if (config.given(setting).isPresent()) {
                return Optional.empty();
            }
            maps.find(setting).ifPresent(value -> mapped.set(setting.key(), value));
        }
        return Optional.of(new EmbeddedTap(tap, mapped));
    }

    @Override
    boolean needsCatalog() {
        return false;
    }

    @Override
    void run(Order order, MessageSink sink, Log log, Stop stop) {
        ObjectNode narrowed = settings.deepCopy();
        order.without()
                .forEach(stream ->
                        narrowed.withObjectProperty(StreamMaps.RULES.key()).putNull(stream));
        tap.sync(
                Config.of(tap.settings(), narrowed),
                order.catalog(),
                order.state() instanceof ObjectNode state ? state : Json.object(),
                order.shard(),
                sink,
                log.of(tap.name()));
    }
}
