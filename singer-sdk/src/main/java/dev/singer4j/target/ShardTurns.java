package dev.singer4j.target;

import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageFile;
import dev.singer4j.protocol.MessageReader;
import dev.singer4j.protocol.MessageSource;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.state.Bookmarks;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Lets several shards load one destination. Each gathers its messages while the others have the lock, and then takes a
 * short turn: a load of its own, from one STATE to a later one.
 */
final class ShardTurns {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private final Consumer<MessageSource> load;
    private final MessageFile gathered = new MessageFile();
    private final Map<String, SchemaMessage> announced = new LinkedHashMap<>();
    private long count;
    private long covered;
    private long lastTurn = System.nanoTime();

    /** {@code load} opens the destination, loads a run, and closes it. */
    ShardTurns(Consumer<MessageSource> load) {
        this.load = load;
    }

    static boolean startsShard(Message message) {
        return message instanceof SchemaMessage schema
                && schema.marker().flatMap(StreamMarker::shard).isPresent();
    }

    void run(Message first, MessageSource source) {
        try (gathered) {
            for (Message message = first; message != null; message = next(source)) {
                gathered.accept(message);
                count++;
                if (message instanceof StateMessage state) {
                    covered = count;
                    if (state.end() || System.nanoTime() - lastTurn > INTERVAL.toNanos()) {
                        takeTurn();
                    }
                    if (state.end()) {
                        return;
                    }
                }
            }
            takeTurn();
        }
        throw Load.stoppedEarly();
    }

    /** What a failed tap had covered by a STATE is still worth storing. */
    private @Nullable Message next(MessageSource source) {
        try {
            return source.next();
        } catch (RuntimeException e) {
            takeTurn();
            throw e;
        }
    }

    private void takeTurn() {
        if (covered > 0) {
            gathered.drain(MessageReader.Records.PARSED, messages -> load.accept(new Turn(messages)));
        }
        count = 0;
        covered = 0;
        lastTurn = System.nanoTime();
    }

    /** The gathered messages as a whole run: after the schemas so far, and with their last STATE as its end. */
    private final class Turn implements MessageSource {
        private final List<SchemaMessage> schemas = List.copyOf(announced.values());
        private final MessageSource messages;
        private int described;
        private long taken;
        private int markedDescribed;
        private long markedTaken;

        Turn(MessageSource messages) {
            this.messages = messages;
        }

        @Override
        public @Nullable Message next() {
            if (described < schemas.size()) {
                return schemas.get(described++);
            }
            Message message = taken++ < covered ? messages.next() : null;
            if (message instanceof SchemaMessage schema) {
                announced.put(schema.stream(), schema);
            } else if (message instanceof RecordMessage record) {
                return new RecordMessage(
                        record.stream(), record.data(), record.version(), record.timeExtracted(), 0, record.repeat());
            } else if (message instanceof StateMessage state && taken == covered) {
                announced.replaceAll((name, schema) -> resumedFrom(schema, state.value()));
                return new StateMessage(state.value(), state.finished(), true, state.notices(), state.offer());
            }
            return message;
        }

        @Override
        public void mark() {
            messages.mark();
            markedDescribed = described;
            markedTaken = taken;
        }

        @Override
        public boolean rewind() {
            described = markedDescribed;
            taken = markedTaken;
            return messages.rewind();
        }

        @Override
        public boolean hasBacklog() {
            return true;
        }
    }

    /** The SCHEMA as a tap that resumed from this state would send it. */
    static SchemaMessage resumedFrom(SchemaMessage schema, JsonNode state) {
        return new SchemaMessage(
                schema.stream(),
                schema.schema(),
                schema.keyProperties(),
                schema.bookmarkProperties(),
                schema.marker()
                        .map(marker -> new StreamMarker(
                                marker.tap(),
                                false,
                                Bookmarks.fingerprint(state, marker.bookmark().orElse(schema.stream())),
                                marker.bookmark(),
                                marker.hints())));
    }
}
