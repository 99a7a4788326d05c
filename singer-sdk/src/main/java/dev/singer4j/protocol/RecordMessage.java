package dev.singer4j.protocol;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
    private static final Pattern ID = Pattern.compile("(?i)id|uuid|_sdc_source_(file|lineno)");
    private static final int LONGEST_QUOTED = 200;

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
        return place(List.of());
    }

    /**
     * As {@link #place()}, with the values of its keys or, if it has none, of its ids. Other values may be private.
     *
     * @hidden
     */
    public String place(List<String> keys) {
        String identity = values(keys.stream());
        if (identity.isEmpty()) {
            identity = values(record().propertyNames().stream()
                    .filter(ID.asMatchPredicate())
                    .limit(2));
        }
        return (line > 0 || !identity.isEmpty() ? "The" : "A") + " record of stream '" + stream + "'"
                + (line > 0 ? " on line " + line : "")
                + (identity.isEmpty() ? "" : " (" + identity + ")");
    }

    private String values(Stream<String> fields) {
        return fields.filter(field ->
                        record().hasNonNull(field) && record().get(field).isValueNode())
                .map(field -> field + " " + Json.text(record().get(field)))
                .filter(text -> text.length() <= LONGEST_QUOTED)
                .collect(joining(", "));
    }
}
