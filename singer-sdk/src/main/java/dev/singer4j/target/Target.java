package dev.singer4j.target;

import static java.util.Objects.requireNonNull;

import dev.singer4j.ExternalException;
import dev.singer4j.cli.Connector;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Invocation;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Setting;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageReader;
import dev.singer4j.protocol.MessageSource;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** The base of every target. A subclass supplies a {@link Destination}; the SDK decides when to commit and what to print. */
public abstract class Target extends Connector {
    private static final Flag INPUT = new Flag("--input", "FILE", "Read messages from a file instead of stdin.");
    private static final Flag PRINT_STATE = new Flag("--print-state", "", "Print the state to resume from, or {}.");
    private static final Duration ROLLBACK_GRACE = Duration.ofSeconds(10);

    /** The name is the executable's. The settings of every target, such as {@code state_id}, are added to these. */
    protected Target(String name, String description, List<Setting<?>> settings) {
        super(name, description, settings, TargetSettings.ALL);
    }

    /** Locks and opens the destination, waiting for another load if need be. Called after the first message. */
    protected abstract Destination open(TargetContext context);

    /**
     * The state that a tap should resume from, or an empty object. It must not create the destination, and must close it
     * before returning.
     */
    public abstract JsonNode storedState(TargetContext context);

    /**
     * Replaces the stored state. The rows stay as they are.
     *
     * @hidden
     */
    public final void storeState(TargetContext context, JsonNode state) {
        try (Destination destination = open(context)) {
            reportingFailure(
                    destination,
                    context,
                    () -> destination.commit(destination.checkpoint().setTo(state), true));
        }
    }

    /** Whether the destination stores nothing when {@link TargetContext#dryRun} is set. */
    public boolean canDryRun() {
        return false;
    }

    /** Starts whatever takes long, such as loading a native library, while the tap starts. */
    public void prepare() {}

    /** Whether the destination passes records on without looking at their values, so that they need not be parsed. */
    protected boolean copiesRecords() {
        return false;
    }

    /** @hidden */
    @Override
    protected List<Flag> flags() {
        return List.of(INPUT, PRINT_STATE);
    }

    /** @hidden */
    @Override
    protected List<String> capabilities() {
        return List.of("about", "validate-records", "batch");
    }

    /** @hidden */
    @Override
    protected void execute(Invocation invocation) {
        TargetContext context = new TargetContext(invocation.config(), invocation.log(), Clock.systemUTC());
        Consumer<JsonNode> print = state -> invocation.console().print(Json.text(state));
        if (invocation.arguments().has(PRINT_STATE)) {
            print.accept(storedState(context));
            return;
        }
        Optional<Path> file = invocation.arguments().value(INPUT).map(Path::of);
        boolean verbatim = copiesRecords() && !context.get(TargetSettings.VALIDATE_RECORDS);
        try (InputStream in = file.isPresent()
                        ? new FileInputStream(file.get().toFile())
                        : invocation.console().in();
                MessageReader reader = new MessageReader(
                        in,
                        context.get(TargetSettings.MAX_MESSAGE_BYTES),
                        verbatim ? MessageReader.Records.VERBATIM : MessageReader.Records.PARSED,
                        context.log()::warn)) {
            rollingBackOnSignal(reader, context.log(), () -> load(context, reader, print));
        } catch (IOException e) {
            throw ExternalException.of("read the input", e);
        }
    }

    /**
     * Loads messages until the source ends. Each state is handed on once it has been committed. On a failure it rolls back
     * to the last commit, and throws.
     *
     * @hidden
     */
    public final void load(TargetContext context, MessageSource source, Consumer<JsonNode> committedStates) {
        source.mark();
        Message first = source.next();
        if (first == null) {
            context.log().warn("The input held no message, so nothing was loaded; see the tap's log.");
        }
        while (first != null) {
            Recovery recovery = new Recovery(context);
            BiConsumer<Message, MessageSource> load =
                    (start, rest) -> loadOnce(context, start, rest, committedStates, recovery);
            try {
                if (ShardTurns.startsShard(first) && !context.dryRun()) {
                    new ShardTurns(turn -> {
                                recovery.unfinished.clear();
                                turn.mark();
                                recovery.run(requireNonNull(turn.next()), turn, load);
                            })
                            .run(first, source);
                } else {
                    recovery.run(first, source, load);
                }
                recovery.throwIfRefused();
            } catch (RuntimeException e) {
                throw recovery.failure(e);
            }
            source.mark();
            first = source.next();
        }
    }

    private void loadOnce(
            TargetContext context,
            Message first,
            MessageSource source,
            Consumer<JsonNode> committedStates,
            Recovery recovery) {
        try (Destination destination = open(context);
                Load load = new Load(destination, context, committedStates, recovery)) {
            context.log().debug("Opened the destination.");
            reportingFailure(destination, context, () -> load.run(first, source));
        }
    }

    /**
     * Runs work on a destination, and tells the destination if it fails.
     *
     * @hidden
     */
    protected static void reportingFailure(Destination destination, TargetContext context, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            destination.fail(context.log().describe(e instanceof StreamRefusal refusal ? refusal.failure() : e));
            throw e;
        }
    }

    private static void rollingBackOnSignal(MessageReader reader, Log log, Runnable load) {
        CountDownLatch done = new CountDownLatch(1);
        Thread hook = new Thread(() -> {
            reader.cancel(new ExternalException(
                    "Stopped by a signal, so everything after the last stored state was rolled back."));
            try {
                if (!done.await(ROLLBACK_GRACE.toSeconds(), TimeUnit.SECONDS)) {
                    log.error("Stopped by a signal; everything after the last stored state is discarded.");
                }
                // Gives the main thread time to report why it stopped.
                Thread.sleep(100);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            load.run();
        } finally {
            done.countDown();
            removeHook(hook);
        }
    }

    private static void removeHook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // The hook is already running, and ends by itself.
        }
    }
}
