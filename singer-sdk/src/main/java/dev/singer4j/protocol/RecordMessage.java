package dev.singer4j.protocol;

import java.util.Optional;
import java.util.OptionalLong;
import tools.jackson.databind.node.ObjectNode;

/**
 * One row of a stream.
 *
 * @param line the message's place in its input, from 1, or 0 if it was not read from one
 * @param repeat whether an earlier run has sent this row. It comes again to mend a table with keys, and is not appended.
 */
public record RecordMessage(
        String stream, RecordData data, OptionalLong version, Optional<String> timeExtracted, long line, boolean repeat)
        implements Message.OfStream {
    public RecordMessage(
            String stream, RecordData data, OptionalLong version, Optional<String> timeExtracted, long line) {
        this(stream, data, version, timeExtracted, line, false);
    }

    public RecordMessage(String stream, ObjectNode record) {
        this(stream, RecordData.of(record), OptionalLong.empty(), Optional.empty(), 0);
    }

    /** This message with other fields, or for another stream. */
    public RecordMessage with(String otherStream, RecordData otherData) {
        return new RecordMessage(otherStream, otherData, version, timeExtracted, line, repeat);
    }

    /** As {@link RecordData#tree}. */
    public ObjectNode record() {
        return data.tree();
    }

    /** Names this record at the start of a sentence. */
    public String place() {
        return line > 0
                ? "The record of stream '" + stream + "' on line " + line
                : "A record of stream '" + stream + "'";
    }
}
