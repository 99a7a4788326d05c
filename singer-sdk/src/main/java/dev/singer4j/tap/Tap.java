package dev.singer4j.tap;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.cli.Arguments;
import dev.singer4j.cli.Connector;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Invocation;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.MessageWriter;
import dev.singer4j.state.StateFile;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** The base of every tap. A subclass declares its settings and builds its streams. */
public abstract class Tap extends Connector {
    private static final Setting<Integer> CHECKPOINT_ROWS = Setting.integer(
                    "checkpoint_rows",
                    "The number of records between STATE messages, where a stream can checkpoint.",
                    1,
                    Integer.MAX_VALUE)
            .withDefault(10_000);

    private static final Flag DISCOVER = new Flag(List.of("--discover", "-d"), "", "Print the catalog.");
    private static final Flag CATALOG =
            new Flag(List.of("--catalog", "--properties", "-p"), "FILE", "Read only what this catalog selects.");
    private static final Flag STATE = new Flag(List.of("--state", "-s"), "FILE", "Resume from this state.");
    private static final Flag TEST =
            new Flag("--test", "[all|schema]", "Send one record of each stream, or only the schemas.");

    protected Tap(String name, String description, List<Setting<?>> settings) {
        super(name, description, settings, List.of(CHECKPOINT_ROWS));
    }

    /** Builds the streams. Called once a run, also for discovery, so it should leave reading to the streams. */
    protected abstract List<TapStream> streams(TapContext context);

    @Override
    protected final List<Flag> flags() {
        return List.of(DISCOVER, CATALOG, STATE, TEST);
    }

    @Override
    protected final List<String> capabilities() {
        return List.of("catalog", "properties", "state", "discover", "about");
    }

    @Override
    protected final void execute(Invocation invocation) {
        Arguments arguments = invocation.arguments();
        Optional<Integer> sample = arguments.value(TEST).map(Tap::sampleSize);
        Config config = invocation.config();
        Log log = invocation.log();
        if (arguments.has(DISCOVER)) {
            withStreams(
                    config,
                    log,
                    streams -> invocation
                            .console()
                            .print(Sampling.discover(streams, log).toJson().toPrettyString()));
            return;
        }
        Optional<Catalog> catalog = arguments.value(CATALOG).map(Path::of).map(Catalog::read);
        ObjectNode state =
                arguments.value(STATE).map(Path::of).map(StateFile::read).orElseGet(Json::object);
        MessageWriter writer = new MessageWriter(invocation.console().out());
        if (sample.isPresent()) {
            withStreams(
                    config,
                    log,
                    streams -> Sampling.send(StreamPlan.of(streams, catalog, log), sample.get(), writer, log));
            writer.flush();
        } else {
            try (BackgroundSink sink = new BackgroundSink(writer)) {
                sync(config, catalog, state, Clock.systemUTC(), sink, log);
                sink.finish();
            }
        }
    }

    /** Sends the selected streams' messages to a sink, on the calling thread. It returns after the end marker. */
    public final void sync(
            Config config, Optional<Catalog> catalog, ObjectNode state, Clock clock, MessageSink sink, Log log) {
        Sync sync = new Sync(name(), state, config.get(CHECKPOINT_ROWS), clock, sink, log);
        withStreams(config, log, streams -> sync.run(StreamPlan.of(streams, catalog, log)));
    }

    private void withStreams(Config config, Log log, Consumer<List<TapStream>> action) {
        TapContext context = new TapContext(config, log);
        try {
            action.accept(streams(context));
        } finally {
            context.close();
        }
    }

    private static int sampleSize(String mode) {
        return switch (mode) {
            case "", "all" -> 1;
            case "schema" -> 0;
            default -> throw new Arguments.UsageException("--test must be all or schema");
        };
    }
}
