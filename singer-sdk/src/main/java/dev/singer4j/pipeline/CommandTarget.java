package dev.singer4j.pipeline;

import dev.singer4j.ExternalException;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Secrets;
import dev.singer4j.internal.ChildProcess;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSource;
import dev.singer4j.protocol.MessageWriter;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.target.LoadTally;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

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
    JsonNode state(String stateId, Log log) {
        return states.read(stateId);
    }

    @Override
    void setState(String stateId, JsonNode state, Log log) {
        states.write(stateId, state);
    }

    @Override
    void load(Order order, MessageSource source, Log log, Stop stop) {
        if (order.dryRun()) {
            discard(source, log);
            return;
        }
        try (Subprocess target = new Subprocess(command, Map.of(), List.of(), log, false, stop)) {
            Feeder feeder = new Feeder(source, target.process, order.tally());
            Threads.start("singer-feed", () -> {
                feeder.run();
                if (!feeder.fedAll && !target.process.endsWithin(WIND_DOWN)) {
                    target.stop();
                }
            });
            ChildProcess.readLines(target.process.stdout(), 256 << 20, line -> store(line, order, log));
            target.process.await();
            Throwable tapFailure = feeder.tapFailure;
            if (target.process.await() == 0 && !target.process.signalled() && (feeder.fedAll || tapFailure != null)) {
                order.tally().commit();
            }
            if (tapFailure != null) {
                throw Threads.unchecked(tapFailure);
            }
            target.awaitSuccess("");
            if (!feeder.fedAll) {
                throw new ExternalException(command.name() + " exited 0 before the end of its input.");
            }
        }
    }

    private void store(String line, Order order, Log log) {
        JsonNode state;
        try {
            state = Json.parse(line);
        } catch (JacksonException e) {
            state = MissingNode.getInstance();
        }
        if (state.isObject() && !state.isEmpty()) {
            states.write(order.stateId(), state);
            order.storedStates().accept(state);
        } else if (!line.isBlank()) {
            log.of(command.name()).info(line);
        }
    }

    /** Writes the messages to the target's stdin, without the markers that only this runner can honour. */
    private final class Feeder {
        private final MessageSource source;
        private final ChildProcess process;
        private final LoadTally tally;
        private final Map<String, long[]> counts = new HashMap<>();
        private final Set<String> finished = new HashSet<>();
        volatile boolean fedAll;
        volatile @Nullable Throwable tapFailure;

        Feeder(MessageSource source, ChildProcess process, LoadTally tally) {
            this.source = source;
            this.process = process;
            this.tally = tally;
        }

        void run() {
            MessageWriter writer = new MessageWriter(process.stdin(), command.name());
            try {
                for (Message message = next(); message != null; message = next()) {
                    write(message, writer);
                }
                if (tapFailure == null) {
                    writer.flush();
                }
                counts.forEach((stream, count) -> tally.loaded(stream, count[0], finished.contains(stream)));
                fedAll = tapFailure == null;
            } catch (ExternalException e) {
                // The target has stopped reading, and its exit tells why.
            } catch (RuntimeException | Error e) {
                tapFailure = e;
            } finally {
                process.closeStdin();
            }
        }

        private @Nullable Message next() {
            try {
                return source.next();
            } catch (RuntimeException | Error e) {
                tapFailure = e;
                return null;
            }
        }

        private void write(Message message, MessageWriter writer) {
            if (message instanceof SchemaMessage schema) {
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
                if (state.value().isNull()) {
                    return;
                }
            }
            writer.accept(message);
        }
    }
}
