package dev.singer4j.tap;

import dev.singer4j.protocol.ActivateVersionMessage;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.protocol.StreamMarker;
import java.time.Instant;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;

/** Gives each snapshot's records a version, and activates it once the snapshot has finished. */
final class VersioningSink implements MessageSink {
    private final MessageSink sink;
    private final long version;
    private final Set<String> open = new HashSet<>();

    VersioningSink(MessageSink sink, Instant runStart) {
        this.sink = sink;
        this.version = runStart.toEpochMilli();
    }

    @Override
    public void accept(Message message) {
        if (message instanceof RecordMessage record && open.contains(record.stream())) {
            sink.accept(new RecordMessage(
                    record.stream(),
                    record.data(),
                    OptionalLong.of(version),
                    record.timeExtracted(),
                    record.line(),
                    record.repeat()));
            return;
        }
        if (message instanceof SchemaMessage schema
                && schema.marker().filter(StreamMarker::snapshot).isPresent()) {
            open.add(schema.stream());
        } else if (message instanceof StateMessage state) {
            state.finished().stream()
                    .filter(open::remove)
                    .forEach(stream -> sink.accept(new ActivateVersionMessage(stream, version)));
        }
        sink.accept(message);
    }
}
