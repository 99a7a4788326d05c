package dev.singer4j.target;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Counts what a load does to each stream. Only what has been committed can be read. Any thread may use it. */
public final class LoadTally {

    /**
     * What has been done to one stream.
     *
     * @param received the records that were handed to the destination, loaded or not
     * @param changes the changes to its tables, as sentences
     * @param variants the variant columns that were added
     * @param finished whether all of it has been stored
     * @hidden
     */
    public record Counts(
            long received,
            long loaded,
            long deleted,
            long rejected,
            List<String> changes,
            List<String> variants,
            boolean finished) {
        public static final Counts NONE = new Counts(0, 0, 0, 0, List.of(), List.of(), false);

        Counts plus(Counts more) {
            return new Counts(
                    received + more.received,
                    loaded + more.loaded,
                    deleted + more.deleted,
                    rejected + more.rejected,
                    join(changes, more.changes),
                    join(variants, more.variants),
                    finished || more.finished);
        }

        private static List<String> join(List<String> first, List<String> second) {
            return second.isEmpty()
                    ? first
                    : Stream.concat(first.stream(), second.stream()).toList();
        }
    }

    private final Map<String, Counts> pending = new LinkedHashMap<>();
    private final Map<String, Counts> committed = new LinkedHashMap<>();
    private Optional<String> frozen = Optional.empty();

    private synchronized void add(String stream, Counts more) {
        pending.merge(stream, more, Counts::plus);
    }

    /** The count is negative for records that were received and then kept out. */
    public void loaded(String stream, long records, boolean finished) {
        add(stream, new Counts(Math.max(0, records), records, 0, 0, List.of(), List.of(), finished));
    }

    /** Counts rows that were removed, or marked as deleted. */
    public void deleted(String stream, long rows) {
        add(stream, new Counts(0, 0, rows, 0, List.of(), List.of(), false));
    }

    /** Counts a record that was set aside, in whole or in part. */
    public void rejected(String stream) {
        add(stream, new Counts(0, 0, 0, 1, List.of(), List.of(), false));
    }

    /** Notes a change to the stream's tables, for the run's report. */
    public void changed(String stream, String sentence) {
        add(stream, new Counts(0, 0, 0, 0, List.of(sentence), List.of(), false));
    }

    /** Notes a column that was added for values of another type. */
    public void variant(String stream, String column) {
        add(stream, new Counts(0, 0, 0, 0, List.of(), List.of(column), false));
    }

    /**
     * A frozen contract is about to fail the load, because of this stream.
     *
     * @hidden
     */
    public synchronized void frozen(String stream) {
        frozen = Optional.of(stream);
    }

    /**
     * The stream whose frozen contract failed the load.
     *
     * @hidden
     */
    public synchronized Optional<String> frozen() {
        return frozen;
    }

    /**
     * Makes the counts so far readable.
     *
     * @hidden
     */
    public synchronized void commit() {
        pending.forEach((stream, counts) -> committed.merge(stream, counts, Counts::plus));
        pending.clear();
    }

    /**
     * Forgets what has been committed of some streams.
     *
     * @hidden
     */
    public synchronized void forget(Predicate<String> streams) {
        committed.keySet().removeIf(streams);
    }

    /**
     * Forgets what a failed load did after its last commit.
     *
     * @hidden
     */
    public synchronized void rollBack() {
        pending.clear();
        frozen = Optional.empty();
    }

    /**
     * The counts of each stream, as of the last commit.
     *
     * @hidden
     */
    public synchronized Map<String, Counts> committed() {
        return new LinkedHashMap<>(committed);
    }
}
