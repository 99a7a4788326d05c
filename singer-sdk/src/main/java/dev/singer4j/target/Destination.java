package dev.singer4j.target;

/**
 * Where one run's records and state are stored, locked against other runs from opening to closing. Calls come from one
 * thread. Nothing is visible or durable until {@link #commit}.
 */
public interface Destination extends AutoCloseable {
    /** What the last commit stored for this run's {@code state_id}. */
    Checkpoint checkpoint();

    /** Called once for each stream, before its records. */
    StreamSink open(StreamHeader header);

    /** Whether a stream that an earlier run loaded is still there. If so, the user hears when its source has gone. */
    default boolean holds(String stream) {
        return true;
    }

    /**
     * Stores every record so far together with the checkpoint, all or nothing. On return they survive a power cut.
     *
     * @param last whether the run has ended well
     */
    void commit(Checkpoint checkpoint, boolean last);

    /** Called before {@link #close} when the run has ended well, after its last state has been printed. */
    default void succeed() {}

    /** Called before {@link #close} when the run has failed, with a reason that holds no secret. */
    default void fail(String reason) {}

    /** Discards whatever has not been committed, and releases the lock. */
    @Override
    void close();
}
