package dev.singer4j.target;

import dev.singer4j.DataException;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;

/** Takes one stream's records for a {@link Destination}. */
public interface StreamSink {
    /** Takes a record, which must stay invisible until {@link Destination#commit}. */
    void write(RecordMessage record);

    /**
     * Takes a record that cannot be loaded. By default that fails the run.
     *
     * @param fault completes "The record ..."
     */
    default void reject(RecordMessage record, String fault) {
        throw new DataException(record.place() + " " + fault + ".");
    }

    /** Whether earlier runs left rows of this stream. */
    boolean hasRows();

    /** How this run's records meet the stored rows. The SDK guards appended streams against repeats. */
    default LoadMethod method() {
        return LoadMethod.APPEND;
    }

    /** The method to expect of the next run. It differs where only this run's snapshot replaces the rows. */
    default LoadMethod usualMethod() {
        return method();
    }

    /** Whether the next run must not resume this stream, because it could then send only a part of something. */
    default boolean needsWholeRead() {
        return false;
    }

    /**
     * Whether stored rows lack values that the tap would give if it sent its earlier rows again.
     *
     * @hidden
     */
    default boolean needsReread() {
        return false;
    }

    /**
     * Called before {@link #finish} if no STATE follows the last records.
     *
     * @hidden
     */
    default void cutShort() {}

    /** Whether it knows which pipelines and how many shards its rows came from, and itself refuses any other. */
    default boolean tracksShards() {
        return false;
    }

    /** A later SCHEMA of this stream. */
    default void describe(SchemaMessage schema) {}

    /**
     * Whether {@link #activate} may retire rows.
     *
     * @hidden
     */
    default boolean honoursActivations() {
        return true;
    }

    /** An ACTIVATE_VERSION of this stream. */
    default void activate(long version) {}

    /** Whether a commit now would show readers, or a later run, only a part of something. */
    default boolean holdsCommits() {
        return false;
    }

    /**
     * No more records will come.
     *
     * @param proven whether the extract is known to be complete, rather than merely over
     */
    default void finish(boolean proven) {}
}
