package dev.singer4j.target;

import dev.singer4j.SingerException;
import dev.singer4j.protocol.Notice;
import dev.singer4j.protocol.Notices;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Counts what a load does to each stream. Only what has been committed can be read. Any thread may use it. */
public final class LoadTally {

    /**
     * What has been done to one stream.
     *
     * @param received the records that were handed to the destination, loaded or not
     * @param changes the changes to its tables, as sentences
     * @param drift those of the changes that are not the making of its first tables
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
            List<String> drift,
            List<String> variants,
            boolean finished) {
        public static final Counts NONE = new Counts(0, 0, 0, 0, false);

        private Counts(long received, long loaded, long deleted, long rejected, boolean finished) {
            this(received, loaded, deleted, rejected, List.of(), List.of(), List.of(), finished);
        }

        Counts plus(Counts more) {
            return new Counts(
                    received + more.received,
                    loaded + more.loaded,
                    deleted + more.deleted,
                    rejected + more.rejected,
                    join(changes, more.changes),
                    join(drift, more.drift),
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
    private final Notices pendingNotices = new Notices();
    private final Notices notices = new Notices();
    private final Map<String, SingerException> refusals = new LinkedHashMap<>();
    private boolean needsRerun;
    private Consumer<Notice> listener = notice -> {};

    private synchronized void add(String stream, Counts more) {
        pending.merge(stream, more, Counts::plus);
    }

    /** The count is negative for records that were received and then kept out. */
    public void loaded(String stream, long records, boolean finished) {
        add(stream, new Counts(Math.max(0, records), records, 0, 0, finished));
    }

    /** Counts rows that were removed, or marked as deleted. */
    public void deleted(String stream, long rows) {
        add(stream, new Counts(0, 0, rows, 0, false));
    }

    /** Counts a record that was set aside, in whole or in part. */
    public void rejected(String stream) {
        add(stream, new Counts(0, 0, 0, 1, false));
    }

    /** Notes a change to the stream's tables, for the run's report. */
    public void changed(String stream, String sentence) {
        changed(stream, sentence, true);
    }

    /**
     * As above, for a change that need not be drift.
     *
     * @hidden
     */
    public void changed(String stream, String sentence, boolean drift) {
        add(stream, new Counts(0, 0, 0, 0, List.of(sentence), drift ? List.of(sentence) : List.of(), List.of(), false));
    }

    /** Notes a column that was added for values of another type. */
    public void variant(String stream, String column) {
        add(stream, new Counts(0, 0, 0, 0, List.of(), List.of(), List.of(column), false));
    }

    /**
     * Notes a notice that has been logged. The rows that a tap has skipped count as rejected.
     *
     * @hidden
     */
    public synchronized void notice(Notice notice) {
        listener.accept(notice);
        pendingNotices.add(notice);
        if (notice.kind() == Notice.Kind.SKIPPED_ROWS) {
            add(notice.stream(), new Counts(0, 0, 0, notice.rows(), false));
        }
    }

    /**
     * Has each notice handed on before the commit that it belongs to, so that no kill can lose it.
     *
     * @hidden
     */
    public synchronized void onNotice(Consumer<Notice> action) {
        listener = action;
    }

    /**
     * The notices, as of the last commit.
     *
     * @hidden
     */
    public List<Notice> notices() {
        return notices.all();
    }

    synchronized void refused(String stream, SingerException failure) {
        refusals.put(stream, failure);
    }

    synchronized void askForRerun() {
        needsRerun = true;
    }

    /**
     * The streams that the destination has refused, which a later load with this tally leaves out.
     *
     * @hidden
     */
    public synchronized Map<String, SingerException> refusals() {
        return new LinkedHashMap<>(refusals);
    }

    /**
     * Whether the last load gave up its other streams for a refused one, because it could not read its input again.
     *
     * @hidden
     */
    public synchronized boolean needsRerun() {
        return needsRerun;
    }

    /**
     * Makes the counts so far readable.
     *
     * @hidden
     */
    public synchronized void commit() {
        pending.forEach((stream, counts) -> committed.merge(stream, counts, Counts::plus));
        pending.clear();
        pendingNotices.drain().forEach(notices::add);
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
        pendingNotices.drain();
        needsRerun = false;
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
