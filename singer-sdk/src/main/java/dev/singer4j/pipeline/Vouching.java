package dev.singer4j.pipeline;

import dev.singer4j.ProtocolException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.Selection;
import dev.singer4j.protocol.ActivateVersionMessage;
import dev.singer4j.protocol.BatchFiles;
import dev.singer4j.protocol.BatchMessage;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.RecordData;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.FieldType;
import dev.singer4j.state.Bookmarks;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** Adds the markers to another project's messages, and holds it to the catalog's choices. */
final class Vouching implements MessageSink {
    private final String tap;
    private final Optional<Catalog> catalog;
    private final Set<String> without;
    private final JsonNode startState;
    private final MessageSink sink;
    private final Map<String, Known> streams = new LinkedHashMap<>();
    private final Set<String> announced = new LinkedHashSet<>();
    private boolean marksItself;
    private @Nullable StateMessage ownEnd;

    /** {@code id} is the key of its bookmark. */
    private record Known(String id, boolean selected, Selection fields) {}

    Vouching(String tap, Optional<Catalog> catalog, Set<String> without, JsonNode startState, MessageSink sink) {
        this.tap = tap;
        this.catalog = catalog;
        this.without = without;
        this.startState = startState;
        this.sink = sink;
    }

    private Known known(String stream) {
        return streams.computeIfAbsent(
                stream,
                name -> catalog.flatMap(all -> all.sending(name))
                        .map(entry -> new Known(entry.id(), entry.selected(), entry.deselectedByUser()))
                        .orElse(new Known(name, !without.contains(name), Selection.everything())));
    }

    /** Dropping a deselected stream here would let its bookmark move past rows that nobody has. */
    private Known selected(String stream) {
        if (!known(stream).selected()) {
            throw new ProtocolException(tap + " sends the stream '" + stream
                    + "' although it is not selected; select it too, or set capabilities to those that the tap has.");
        }
        return known(stream);
    }

    @Override
    public void accept(Message message) {
        if (message instanceof RecordMessage record) {
            Selection fields = selected(record.stream()).fields();
            if (!announced.contains(record.stream())) {
                accept(new SchemaMessage(record.stream(), Json.object(), List.of(), List.of(), Optional.empty()));
            }
            sink.accept(
                    fields.isEverything()
                            ? record
                            : record.with(record.stream(), RecordData.of(fields.apply(record.record(), name -> {}))));
        } else if (message instanceof SchemaMessage schema) {
            if (known(schema.stream()).selected()) {
                announce(schema);
            }
        } else if (message instanceof BatchMessage batch
                && !selected(batch.stream()).fields().isEverything()) {
            BatchFiles.read(batch, 1 << 30, this::accept);
        } else if (message instanceof StateMessage state && state.end()) {
            ownEnd = state;
        } else if (!(message instanceof ActivateVersionMessage activation)
                || known(activation.stream()).selected()) {
            sink.accept(message);
        }
    }

    private void announce(SchemaMessage schema) {
        Known stream = known(schema.stream());
        announced.add(schema.stream());
        marksItself |= schema.marker().isPresent();
        Optional<String> from = Bookmarks.fingerprint(startState, stream.id())
                .or(() -> Bookmarks.fingerprint(Json.object().set(Bookmarks.KEY, startState), stream.id()));
        StreamMarker marker = new StreamMarker(
                Optional.empty(),
                false,
                from,
                Optional.of(stream.id()).filter(id -> !id.equals(schema.stream())),
                Json.object());
        FieldType declared = FieldType.parse(schema.schema());
        // Our taps have applied the catalog themselves, and their stream maps after it.
        Selection fields = schema.marker().isPresent()
                ? Selection.everything()
                : stream.fields().allowing(declared);
        streams.put(schema.stream(), new Known(stream.id(), stream.selected(), fields));
        FieldType narrowed = fields.apply(declared);
        sink.accept(new SchemaMessage(
                schema.stream(),
                narrowed.equals(declared) ? schema.schema() : narrowed.toSchema(),
                schema.keyProperties(),
                schema.bookmarkProperties().isEmpty() && schema.marker().isEmpty()
                        ? replicationKey(schema.stream())
                        : schema.bookmarkProperties(),
                schema.marker().or(() -> Optional.of(marker))));
    }

    private List<String> replicationKey(String stream) {
        return catalog.flatMap(all -> all.sending(stream))
                .map(entry -> entry.replicationKey()
                        .map(List::of)
                        .orElseGet(() -> Json.texts(entry.metadata(List.of()).path("valid-replication-keys"))))
                .filter(keys -> keys.size() == 1)
                .orElse(List.of());
    }

    /** The tap has exited 0 of its own accord. */
    void finished() {
        if (ownEnd != null) {
            sink.accept(ownEnd);
        } else if (!marksItself && !announced.isEmpty()) {
            Optional<StateMessage.Offer> offer = catalog.map(all -> StateMessage.Offer.of(
                    Optional.empty(),
                    all.entries().stream()
                            .flatMap(entry -> Stream.of(entry.id(), entry.name()))
                            .toList()));
            sink.accept(new StateMessage(NullNode.getInstance(), List.copyOf(announced), true, List.of(), offer));
        }
    }
}
