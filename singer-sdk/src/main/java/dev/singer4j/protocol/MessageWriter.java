package dev.singer4j.protocol;

import dev.singer4j.DataException;
import dev.singer4j.ExternalException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes messages as lines. Output is buffered, always in whole lines, and flushed after anything but a record.
 *
 * @hidden
 */
public final class MessageWriter implements MessageSink {
    private static final int BUFFER_BYTES = 60 * 1024;

    private final OutputStream out;
    private final String place;
    private final ByteArrayOutputStream lines = new ByteArrayOutputStream(2 * BUFFER_BYTES);
    private final JsonGenerator json = Json.SINGER_FACTORY.createGenerator(ObjectWriteContext.empty(), lines);

    public MessageWriter(OutputStream stdout) {
        this(stdout, "stdout, whose reader may have stopped");
    }

    /** {@code place} completes "Could not write to ...". */
    public MessageWriter(OutputStream out, String place) {
        this.place = place;
        this.out = out;
    }

    @Override
    public void accept(Message message) {
        try {
            if (message instanceof RecordMessage record) {
                writeRecord(record);
            } else {
                Json.write(envelope(message), json);
            }
        } catch (StreamConstraintsException e) {
            throw new DataException("A record or its schema " + Json.describe(e) + ".", e);
        }
        json.writeRaw('\n');
        if (!(message instanceof RecordMessage) || lines.size() >= BUFFER_BYTES) {
            flush();
        }
    }

    public void flush() {
        json.flush();
        try {
            lines.writeTo(out);
            out.flush();
        } catch (IOException e) {
            throw ExternalException.of("write to " + place, e);
        }
        lines.reset();
    }

    private void writeRecord(RecordMessage record) {
        json.writeStartObject();
        json.writeStringProperty("type", "RECORD");
        json.writeStringProperty("stream", record.stream());
        json.writeName("record");
        if (record.data().isVerbatim()) {
            json.writeRawValue("");
            json.flush();
            record.data().copyTo(lines);
        } else {
            Json.write(record.record(), json);
        }
        record.version().ifPresent(version -> json.writeNumberProperty("version", version));
        record.timeExtracted().ifPresent(time -> json.writeStringProperty("time_extracted", time));
        if (record.repeat()) {
            json.writeName(Message.MARKER_KEY);
            Json.write(Json.object().put("repeat", true), json);
        }
        json.writeEndObject();
    }

    private static ObjectNode envelope(Message message) {
        ObjectNode json = Json.object();
        if (message instanceof SchemaMessage schema) {
            json.put("type", "SCHEMA").put("stream", schema.stream()).set("schema", schema.schema());
            json.set("key_properties", Json.array(schema.keyProperties()));
            if (!schema.bookmarkProperties().isEmpty()) {
                json.set("bookmark_properties", Json.array(schema.bookmarkProperties()));
            }
            schema.marker().ifPresent(marker -> json.set(Message.MARKER_KEY, marker.toJson()));
        } else if (message instanceof StateMessage state) {
            json.put("type", "STATE").set("value", state.value());
            if (!state.finished().isEmpty()) {
                json.withObjectProperty(Message.MARKER_KEY).set("finished", Json.array(state.finished()));
            }
            if (state.end()) {
                json.withObjectProperty(Message.MARKER_KEY).put("end", true);
            }
            state.notices()
                    .forEach(notice -> json.withObjectProperty(Message.MARKER_KEY)
                            .withArrayProperty("notices")
                            .add(notice.toJson()));
            state.offer().ifPresent(offer -> {
                ObjectNode marker =
                        json.withObjectProperty(Message.MARKER_KEY).set("streams", Json.array(offer.streams()));
                offer.tap().ifPresent(tap -> marker.put("tap", tap));
            });
        } else if (message instanceof ActivateVersionMessage activation) {
            json.put("type", "ACTIVATE_VERSION")
                    .put("stream", activation.stream())
                    .put("version", activation.version());
        } else if (message instanceof BatchMessage batch) {
            json.put("type", "BATCH").put("stream", batch.stream());
            json.putObject("encoding").put("format", batch.format()).put("compression", batch.compression());
            json.set("manifest", Json.array(batch.manifest()));
            batch.version().ifPresent(version -> json.put("version", version));
        }
        return json;
    }
}
