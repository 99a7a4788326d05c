package dev.singer4j.spark;

import dev.singer4j.ConfigException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.pipeline.Extraction;
import dev.singer4j.protocol.BatchMessage;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.tap.Shard;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The records that one run of a tap sends for the stream, and the state that it ends with. */
final class TapRecords implements Records {
    private final TapOrder order;
    private final ConfiguredTap tap;
    private final Extraction extraction;
    private final boolean fromStart;
    private JsonNode state;
    private boolean announced;
    private boolean startedOver;

    TapRecords(TapOrder order, JsonNode state, Shard shard) {
        this.order = order;
        this.state = state;
        fromStart = state.equals(Json.object());
        tap = new ConfiguredTap(order.options());
        extraction = tap.start(
                Optional.ofNullable(order.catalog()).map(json -> Catalog.of(Json.parse(json), "The catalog")),
                state,
                shard);
    }

    @Override
    public @Nullable ObjectNode next() {
        return tap.masked(this::read).orElse(null);
    }

    private Optional<ObjectNode> read() {
        for (Message message = extraction.next(); message != null; message = extraction.next()) {
            if (message instanceof RecordMessage record && order.names().contains(record.stream())) {
                // Spark only appends, and has that row already.
                if (!record.repeat()) {
                    return Optional.of(record.record());
                }
            } else if (message instanceof SchemaMessage schema && order.names().contains(schema.stream())) {
                announced = true;
                startedOver |= schema.marker()
                        .filter(marker ->
                                marker.tap().isPresent() && marker.from().isEmpty())
                        .isPresent();
            } else if (message instanceof StateMessage saved && !saved.value().isNull()) {
                state = saved.value();
            } else if (message instanceof BatchMessage) {
                throw new ConfigException(
                        order.options().tapName() + " sends BATCH files; remove batch_config from its settings.");
            }
        }
        if (!announced && fromStart && order.options().isCommand()) {
            throw new ConfigException(
                    order.options().tapName() + " ended without announcing the stream '" + order.options().stream()
                            + "'; check its name, and if the tap reads it only with another, name that in the option 'parents'.");
        }
        return Optional.empty();
    }

    /** The last state so far. Throws if storing it would give a secret away. */
    JsonNode stateToStore() {
        if (order.options().isCommand() && tap.hasSecret(Json.text(state))) {
            throw new ConfigException(
                    order.options().tapName()
                            + " puts a secret of its settings in its state, which Spark would store and log; read it as a batch instead.");
        }
        return state;
    }

    /** Whether the tap has said that it did not resume from a bookmark. Only a singer4j tap says so. */
    boolean startedOver() {
        return startedOver;
    }

    @Override
    public void close() {
        extraction.close();
    }
}
