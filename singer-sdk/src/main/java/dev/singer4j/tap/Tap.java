package dev.singer4j.tap;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.cli.Arguments;
import dev.singer4j.cli.Connector;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Invocation;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.mapping.StreamMaps;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.MessageWriter;
import dev.singer4j.state.Bookmarks;
import dev.singer4j.state.StateFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The base of every tap. A subclass declares its settings and builds its streams. */
public abstract class Tap extends Connector {
    /**
     * The variable that makes {@code --discover} print the {@link #outline}. Another project's tap would refuse a flag.
     *
     * @hidden
     */
    public static final String OUTLINE_VARIABLE = "SINGER_DISCOVER_WITHOUT_READING";

    private static final Flag DISCOVER = new Flag(List.of("--discover", "-d"), "", "Print the catalog.");
    private static final Flag CATALOG =
            new Flag(List.of("--catalog", "--properties", "-p"), "FILE", "Read only what this catalog selects.");
    private static final Flag STATE = new Flag(List.of("--state", "-s"), "FILE", "Resume from this state.");
    private static final Flag TEST =
            new Flag("--test", "[all|schema]", "Send one record of each stream, or only the schemas.");

    private static final Flag SHARD =
            new Flag("--shard", "I/N", "Read share I, from 0, of N. Each share needs a state of its own.");

    /** The name is the executable's. The settings of every tap, such as {@code start_date}, are added to these. */
    protected Tap(String name, String description, List<Setting<?>> settings) {
        super(name, description, settings, TapSettings.ALL);
    }

    /** Builds the streams. Called once a run, also for discovery, so it should leave reading to the streams. */
    protected abstract List<TapStream> streams(TapContext context);

    /** @hidden */
    @Override
    protected final List<Flag> flags() {
        return List.of(DISCOVER, CATALOG, STATE, TEST, SHARD);
    }

    /** @hidden */
    @Override
    protected final List<String> capabilities() {
        return List.of(
                "catalog", "properties", "state", "discover", "about", "stream-maps", "batch", "activate-version");
    }

    /** @hidden */
    @Override
    protected final void execute(Invocation invocation) {
        Arguments arguments = invocation.arguments();
        Optional<Integer> sample = arguments.value(TEST).map(Tap::sampleSize);
        Shard shard = arguments.value(SHARD).map(Shard::parse).orElse(Shard.WHOLE);
        Config config = invocation.config();
        Log log = invocation.log();
        if (arguments.has(DISCOVER)) {
            Catalog found = invocation.console().environment().containsKey(OUTLINE_VARIABLE)
                    ? outline(config, stream -> true, log)
                    : discover(config, stream -> true, log);
            invocation.console().print(found.toJson().toPrettyString());
            return;
        }
        Optional<Catalog> catalog = arguments.value(CATALOG).map(Path::of).map(Catalog::read);
        ObjectNode state =
                arguments.value(STATE).map(Path::of).map(StateFile::read).orElseGet(Json::object);
        MessageWriter writer = new MessageWriter(invocation.console().out());
        if (sample.isPresent()) {
            TapContext context = new TapContext(config, log, shard);
            withPlans(context, catalog, state, writer, (plans, offered, sink) -> {
                refuseUnreadable(context);
                Sampling.send(plans, sample.get(), sink, log);
            });
            writer.flush();
        } else {
            try (BackgroundSink sink = new BackgroundSink(writer)) {
                sync(config, catalog, state, shard, sink, log);
                sink.finish();
            }
        }
    }

    /**
     * The catalog that {@code --discover} prints. A stream that is not {@code described} is listed without reading any of it.
     *
     * @hidden
     */
    public final Catalog discover(Config config, Predicate<String> described, Log log) {
        return catalog(config, described, true, log);
    }

    /**
     * As {@link #discover}, without reading any records. A stream that declares no schema is then listed without its fields.
     *
     * @hidden
     */
    public final Catalog outline(Config config, Predicate<String> described, Log log) {
        return catalog(config, described, false, log);
    }

    private Catalog catalog(Config config, Predicate<String> described, boolean mayRead, Log log) {
        TapContext context = new TapContext(config, log, Shard.WHOLE);
        try {
            List<TapStream> streams = streams(context);
            if (streams.isEmpty()) {
                refuseUnreadable(context);
            }
            context.unreadable().values().forEach(cause -> log.warn(log.describe(cause)));
            return Sampling.discover(streams, described, mayRead, context);
        } finally {
            context.close();
        }
    }

    /**
     * Sends the selected streams' messages to a sink, and returns after the end marker. Without a catalog, all are selected.
     *
     * @hidden
     */
    public final void sync(
            Config config, Optional<Catalog> catalog, ObjectNode state, Shard shard, MessageSink sink, Log log) {
        Instant start = Instant.now();
        TapContext context = new TapContext(config, log, shard);
        try (BatchingSink batches = config.find(BatchingSink.SETTING)
                .map(settings -> new BatchingSink(sink, settings))
                .orElse(null)) {
            MessageSink batched = batches == null ? sink : batches;
            withPlans(
                    context,
                    catalog,
                    state,
                    config.get(TapSettings.ACTIVATE_VERSION) ? new VersioningSink(batched, start) : batched,
                    (plans, offered, mapped) -> new Sync(name(), context, state, start, mapped).run(plans, offered));
        }
    }

    private interface Reading {
        void run(List<StreamPlan> selected, List<String> offered, MessageSink sink);
    }

    private void withPlans(
            TapContext context, Optional<Catalog> catalog, ObjectNode state, MessageSink sink, Reading action) {
        try {
            StreamMaps maps = new StreamMaps(context.config());
            List<TapStream> streams = streams(context);
            List<StreamPlan> plans = StreamPlan.of(streams, catalog, context);
            List<String> offered =
                    streams.stream().map(stream -> stream.definition().name).toList();
            maps.checkStreams(
                    Stream.of(offered.stream(), plans.stream().map(StreamPlan::name), formerStreams(plans, state))
                            .flatMap(names -> names)
                            .toList());
            List<StreamPlan> kept = plans.stream()
                    .filter(plan -> !maps.drops(plan.name(), plan.id()))
                    .toList();
            action.run(
                    kept,
                    offered,
                    PatternCheck.before(
                            maps.before(new StandardTimes(sink), context.log()::warn), kept, state, context.log()));
        } finally {
            context.close();
        }
    }

    /** A stream map may outlive its stream, unless a new stream could be that one renamed, with its fields unmasked. */
    private static Stream<String> formerStreams(List<StreamPlan> plans, ObjectNode state) {
        return plans.stream().allMatch(plan -> state.path(Bookmarks.KEY).has(plan.id()))
                ? state.path(Bookmarks.KEY).propertyNames().stream()
                : Stream.empty();
    }

    private static void refuseUnreadable(TapContext context) {
        context.unreadable().values().stream().findFirst().ifPresent(cause -> {
            throw cause;
        });
    }

    private static int sampleSize(String mode) {
        return switch (mode) {
            case "", "all" -> 1;
            case "schema" -> 0;
            default -> throw new Arguments.UsageException("--test must be all or schema");
        };
    }
}
