package dev.singer4j.spark;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.SingerException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.cli.Log;
import dev.singer4j.config.ConfigSources;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.config.Variables;
import dev.singer4j.csv.CsvTap;
import dev.singer4j.mapping.StreamMaps;
import dev.singer4j.orders.OrdersTap;
import dev.singer4j.pipeline.Command;
import dev.singer4j.pipeline.Extraction;
import dev.singer4j.pipeline.TapSide;
import dev.singer4j.protocol.Json;
import dev.singer4j.rest.RestTap;
import dev.singer4j.tap.Shard;
import dev.singer4j.tap.Tap;
import dev.singer4j.tapsql.SqlTap;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A tap with its settings, which the driver and each executor read for themselves, so that Spark never carries a secret. */
final class ConfiguredTap {
    private final Log log = new Log("singer", System.err, false);
    private final TapSide side;

    ConfiguredTap(Options options) {
        side = masked(
                () -> options.tap() == null ? command(options) : embedded(named(options.tap()), options.config()));
    }

    private TapSide command(Options options) {
        if ("ENV".equals(options.config())) {
            throw new ConfigException("A command needs its settings in a file; write ${NAME} there for a variable.");
        }
        ObjectNode settings =
                filled(options.config() == null ? Json.object() : JsonFiles.readSettings(options.config(), "config"));
        Optional<Path> changes = Optional.ofNullable(options.config()).map(file -> Path.of(file + ".changes"));
        return TapSide.of(
                new Command(options.command(), settings, changes),
                Optional.of(options.capabilities()).filter(given -> !given.isEmpty()));
    }

    private TapSide embedded(Tap tap, @Nullable String config) {
        ObjectNode given = ConfigSources.gather(
                tap.name(), tap.settings(), Stream.ofNullable(config).toList(), System.getenv());
        return TapSide.of(tap, "ENV".equals(config) ? withoutMaps(given) : filled(given));
    }

    private ObjectNode filled(ObjectNode given) {
        Variables variables = new Variables(System.getenv());
        ObjectNode settings = (ObjectNode) variables.fill(withoutMaps(given), "");
        variables.used().forEach(log::hide);
        return settings;
    }

    /** A catalog describes the records before mapping, and pruning would take away a map's inputs. */
    private static ObjectNode withoutMaps(ObjectNode settings) {
        if (!settings.path(StreamMaps.RULES.key()).isEmpty()) {
            throw new ConfigException(
                    "The tap's settings have stream_maps, which Spark's schema cannot follow; remove them, and transform the DataFrame instead.");
        }
        return settings;
    }

    private static Tap named(String name) {
        return switch (name) {
            case "tap-csv" -> new CsvTap();
            case "tap-orders-sim" -> new OrdersTap();
            case "tap-rest" -> new RestTap();
            case "tap-sql" -> new SqlTap();
            default -> ofClass(name);
        };
    }

    private static Tap ofClass(String name) {
        try {
            return Class.forName(name, false, Thread.currentThread().getContextClassLoader())
                    .asSubclass(Tap.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new ConfigException(
                    "The option 'tap' must be tap-csv, tap-orders-sim, tap-rest, tap-sql or the class of a Tap"
                            + " with a public constructor without parameters; for another project's tap, use 'command'.");
        }
    }

    Optional<Catalog> discover(String described) {
        return masked(() -> Extraction.discover(side, described::equals, log));
    }

    Extraction start(Optional<Catalog> catalog, JsonNode state, Shard shard) {
        return new Extraction(side, catalog, state, shard, log);
    }

    /** Once the tap has been started. */
    boolean hasSecret(String text) {
        return !log.mask(text).equals(text);
    }

    /** Spark prints every cause of a failure, and a driver's or a client's message may quote a secret. */
    <T> T masked(Supplier<T> action) {
        try {
            return action.get();
        } catch (RuntimeException e) {
            String message = e instanceof SingerException
                    ? log.describe(e)
                    : log.mask("The tap failed unexpectedly with " + e + ".");
            RuntimeException plain =
                    e instanceof ConfigException ? new ConfigException(message) : new ExternalException(message);
            plain.setStackTrace(e.getStackTrace());
            throw plain;
        }
    }
}
