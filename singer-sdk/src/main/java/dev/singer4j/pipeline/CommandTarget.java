package dev.singer4j.pipeline;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Secrets;
import dev.singer4j.internal.ChildProcess;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSource;
import dev.singer4j.protocol.MessageWriter;
import dev.singer4j.protocol.Notice;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.state.Bookmarks;
import dev.singer4j.state.StateId;
import dev.singer4j.target.LoadTally;
import dev.singer4j.target.StreamHeader;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Another project's target, as a subprocess. Each state that it prints is stored at once. */
final class CommandTarget extends TargetSide {
    /** After the tap has failed, the target has this long to store what a STATE covers. */
    private static final Duration WIND_DOWN = Duration.ofSeconds(30);

    private final Command command;
    private final StateStore states;

    CommandTarget(Command command, StateStore states) {
        this.command = command;
        this.states = states;
    }

    @Override
    Set<String> secrets() {
        return Secrets.in(command.settings(), List.of());
    }

    @Override
    int maxMessageBytes() {
        return CommandTap.MAX_BYTES;
    }

    @Override
    JsonNode state(String stateId, Log log) {
        return states.read(stateId);
    }

    @Override
    void setState(String stateId, JsonNode state, Log log) {
        states.write(stateId, state);
        states.write(placeId(stateId), Json.object());
    }

    @Override
    void load(Order order, MessageSource source, Log log, Stop stop) {
        if (order.dryRun()) {
            discard(source, log);
            return;
        }
        checkPlace(order.stateId(), log);
        JsonNode before = states.read(order.stateId());
        try (Subprocess target = new Subprocess(command, Map.of(), List.of(), log, false, stop)) {
            Feeder feeder = new Feeder(source, target.process, order, before, log);
            Runnable windDown = () -> {
                if (!target.process.endsWithin(WIND_DOWN)) {
                    target.stop();
                }
            };
            // This does not wait for the feeder, which may be stuck in a write.
            CompletableFuture<Void> unused =
                    order.tapFailure().thenRunAsync(windDown, task -> Threads.start("singer-wind-down", task));
            Threads.start("singer-feed", () -> {
                feeder.run();
                if (!feeder.reachedEnd) {
                    windDown.run();
                }
            });
            AtomicBoolean printed = new AtomicBoolean();
            ChildProcess.readLines(
                    target.process.stdout(),
                    maxMessageBytes(),
                    line -> parse(line, log).ifPresent(state -> {
                        // A tap that starts afresh knows nothing of the streams that it does not read.
                        before.path(Bookmarks.KEY).forEachEntry((key, bookmark) -> {
                            if (order.refreshed().test(key) && !feeder.announced.contains(key)) {
                                state.withObjectProperty(Bookmarks.KEY).putIfAbsent(key, bookmark);
                            }
                        });
                        states.write(order.stateId(), state);
                        order.storedStates().accept(state);
                        printed.set(true);
                    }));
            target.process.await();
            // A target that ended by itself, before its input did, has a reason of its own.
            boolean reachedEnd = feeder.reachedEnd;
            Throwable tapFailure = reachedEnd || target.process.signalled()
                    ? order.tapFailure().getNow(null)
                    : null;
            if (reachedEnd && tapFailure == null && feeder.sentState && !printed.get() && target.process.await() == 0) {
                log.warn(command.name() + " printed no state, so the next run reads the same rows again.");
            }
            if (target.process.await() == 0 && !target.process.signalled() && reachedEnd) {
                order.tally().commit();
            }
            if (tapFailure != null) {
                throw Threads.unchecked(tapFailure);
            }
            target.awaitSuccess("");
            if (!reachedEnd) {
                throw new ExternalException(command.name() + " exited 0 before the end of its input.");
            }
        }
    }

    private Optional<ObjectNode> parse(String line, Log log) {
        try {
            return Optional.ofNullable(Json.parse(line) instanceof ObjectNode state && !state.isEmpty() ? state : null);
        } catch (JacksonException e) {
            log.of(command.name()).info(line);
            return Optional.empty();
        }
    }

    /** Where it is noted how a pipeline and all its shards last loaded. */
    private static String placeId(String stateId) {
        return StateId.parse(stateId).name() + "#";
    }

    /** The state is apart from the rows here, so nothing else would notice that they no longer belong together. */
    private void checkPlace(String stateId, Log log) {
        ObjectNode now = Json.object()
                .put("shards", StateId.parse(stateId).shardCount())
                .put("settings", ContentHash.hex(StringNode.valueOf(log.mask(Json.text(command.settings())))));
        JsonNode last = states.read(placeId(stateId));
        if (!last.isEmpty() && !last.path("shards").equals(now.get("shards"))) {
            throw new ConfigException(
                    command.name()
                            + " was last loaded with another number of shards, so this run would repeat rows; if it merges them, singer state clear allows that.");
        }
        if (!last.isEmpty() && !last.equals(now)) {
            log.warn(
                    "The settings of " + command.name()
                            + " have changed, and the run resumes from the old state; for a new destination, run again with --full-refresh.");
        }
        if (!last.equals(now)) {
            states.write(placeId(stateId), now);
        }
    }

    /** Writes the messages to the target's stdin, without the markers that only this runner can honour. */
    private final class Feeder {
        private final MessageSource source;
        private final ChildProcess process;
        private final LoadTally tally;
        private final JsonNode startState;
        private final Log log;
        private final CompletableFuture<Throwable> tapFailure;
        private final Map<String, long[]> counts = new HashMap<>();
        private final Set<String> finished = new HashSet<>();
        final Set<String> announced = ConcurrentHashMap.newKeySet();
        volatile boolean sentState;
        /** Whether it got to the tap's end, good or bad, rather than lose its reader. */
        volatile boolean reachedEnd;

        Feeder(MessageSource source, ChildProcess process, Order order, JsonNode startState, Log log) {
            this.startState = startState;
            this.log = log;
            this.source = source;
            this.process = process;
            tally = order.tally();
            tapFailure = order.tapFailure();
        }

        void run() {
            MessageWriter writer = new MessageWriter(process.stdin(), command.name());
            try {
                for (Message message = next(); message != null; message = next()) {
                    write(message, writer);
                }
                if (!tapFailure.isDone()) {
                    writer.flush();
                }
                counts.forEach((stream, count) -> tally.loaded(stream, count[0], finished.contains(stream)));
                reachedEnd = true;
            } catch (ExternalException e) {
                // The target has stopped reading, and its exit tells why.
            } catch (RuntimeException | Error e) {
                tapFailure.complete(e);
                reachedEnd = true;
            } finally {
                process.closeStdin();
            }
        }

        private @Nullable Message next() {
            try {
                return source.next();
            } catch (RuntimeException | Error e) {
                tapFailure.complete(e);
                return null;
            }
        }

        /** A tap of ours has a bookmark for each stream that it has read. */
        private void reportVanished(StateMessage.Offer offer) {
            startState.path(Bookmarks.KEY).propertyNames().stream()
                    .filter(key -> !offer.has(key))
                    .map(Notice::vanished)
                    .forEach(notice -> {
                        log.warn(notice.text());
                        tally.notice(notice);
                    });
        }

        private void write(Message message, MessageWriter writer) {
            if (message instanceof SchemaMessage schema) {
                announced.add(new StreamHeader(schema.stream(), Optional.of(schema)).bookmark());
                writer.accept(new SchemaMessage(
                        schema.stream(),
                        schema.schema(),
                        schema.keyProperties(),
                        schema.bookmarkProperties(),
                        schema.marker().filter(marker -> marker.tap().isPresent())));
                return;
            }
            if (message instanceof RecordMessage record) {
                counts.computeIfAbsent(record.stream(), stream -> new long[1])[0]++;
            } else if (message instanceof StateMessage state) {
                finished.addAll(state.finished());
                state.notices().forEach(tally::notice);
                state.offer().filter(offer -> offer.tap().isPresent()).ifPresent(this::reportVanished);
                sentState |= !state.value().isEmpty();
                if (state.value().isNull()) {
                    return;
                }
            }
            writer.accept(message);
        }
    }
}
