package dev.singer4j.tap;

import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** A stream whose position is not the value of a field, such as a place in a file. It keeps its own bookmark. */
public abstract class ResumableStream extends TapStream {
    /** One run's reading, prepared from a bookmark. */
    public interface Reading {
        /** The definition for this run, whose schema, keys and snapshot promise may depend on what there is to read. */
        StreamDefinition definition();

        /** Whether the records follow those that the bookmark covers, rather than start over. */
        boolean resumed();

        /** As {@link TapStream#records}. */
        Stream<?> records();

        /** Covers every record taken so far. It is asked for between any two records, and at the end. */
        ObjectNode bookmark();

        /** Roughly how many entries the bookmark has. A large one is asked for less often. */
        int weight();
    }

    protected ResumableStream(String name) {
        super(StreamDefinition.named(name));
    }

    /** Prepares a reading. The bookmark is missing on a first run, and for discovery. */
    protected abstract Reading open(JsonNode bookmark);

    @Override
    protected final Stream<?> records(Slice slice) {
        return open(MissingNode.getInstance()).records();
    }
}
