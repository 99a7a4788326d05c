package dev.singer4j.tap;

import java.util.List;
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

        /** Whether the records are all that the stream has. Those of a resumed reading may be, with the earlier ones as repeats. */
        default boolean isWhole() {
            return !resumed();
        }

        /** With {@code concurrency}, these are read on several threads at once. */
        List<? extends Part> parts();

        /** Covers the marks that have been run. It is never asked for while one is running. */
        ObjectNode bookmark();

        /** The bookmark for the run's last STATE, if the reading has finished. */
        default ObjectNode closingBookmark() {
            return bookmark();
        }

        /** Roughly how many entries the bookmark has. A large one is asked for less often. Any thread may ask. */
        int weight();
    }

    /** A share of a reading. One thread makes all the calls on it. */
    public interface Part {
        /** As {@link TapStream#records}. */
        Stream<?> records();

        /** Whether a record, cut down to the selected fields, is to be sent. */
        default boolean admit(ObjectNode record) {
            return true;
        }

        /**
         * Whether an earlier run has sent the record last admitted. It then only mends a table with keys, and singer4j's
         * targets do not append it.
         */
        default boolean repeats() {
            return false;
        }

        /** Whether a later run could go on from the record last taken. */
        boolean canMark();

        /** As {@link #canMark}, once {@link #records} has thrown. The records so far are then not lost with the run. */
        default boolean canMarkAfterFailure() {
            return false;
        }

        /** Notes the position. The action, which runs once the records so far have been sent, puts it in the bookmark. */
        Runnable mark(boolean finished);

        /** As {@link Reading#weight}, for what a mark would add. */
        default int weight() {
            return 0;
        }
    }

    /** The rest of the definition comes from each {@link Reading}. */
    protected ResumableStream(String name) {
        super(StreamDefinition.named(name));
    }

    /** Whether every good run reads it all, so that the bookmark serves only a broken one. To catalogs, that is FULL_TABLE. */
    protected boolean isFullTable() {
        return false;
    }

    /** Prepares a reading. The bookmark is missing on a first run, and for discovery. */
    protected abstract Reading open(JsonNode bookmark);

    @Override
    protected final Stream<?> records(Slice slice) {
        return open(MissingNode.getInstance()).parts().stream().flatMap(Part::records);
    }
}
