package dev.singer4j.state;

import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The value of a cursor up to which a read misses no change. The next run reads again from there. It only ever rises.
 *
 * @hidden
 */
public final class Horizon {
    /** The servers behind one API differ a little in their clocks. */
    private static final long SKEW_SECONDS = 60;

    private static final int MOST_ROWS_BEYOND = 100_000;

    /** Nothing tells how fast a counter grows, so this many of the newest rows stand for the changes during a read. */
    private static final int MOST_COUNTER_ROWS = 1000;

    private enum Kind {
        ENDLESS,
        FIXED,
        INFERRED
    }

    private final Kind kind;
    private @Nullable CursorValue limit;
    private boolean timed;
    private long began = System.nanoTime();
    private int answers;
    private boolean hasRows;

    private Horizon(Kind kind, Optional<CursorValue> limit) {
        this.kind = kind;
        this.limit = limit.orElse(null);
    }

    /** For a source in which a change always gets a value above those that have been read. */
    public static Horizon endless() {
        return new Horizon(Kind.ENDLESS, Optional.empty());
    }

    /** For a source that names the value. Without one, any row may still turn up. */
    public static Horizon at(Optional<CursorValue> limit) {
        return new Horizon(Kind.FIXED, limit);
    }

    /**
     * For a read in no order, which misses an edit of a row that it has passed. Such an edit comes after whatever an
     * earlier run or the first answer showed. Its time is also at least that of any row, less the length of the read.
     * None of that depends on the source's clock or zone.
     */
    public static Horizon ofUnsortedRead(Position resumed) {
        return new Horizon(Kind.INFERRED, resumed.highest());
    }

    /** Called before the source is first asked. */
    public void begin() {
        began = System.nanoTime();
    }

    /** Called before the records of each answer. Where it is not, every record counts as an answer. */
    public void nextAnswer() {
        answers++;
    }

    /** Says that the first answer is over, even if it had no record. */
    public void endFirstAnswer() {
        answers = 2;
    }

    /** Notes a row's value, and says whether it lies within the horizon. */
    boolean covers(CursorValue value, CursorRule rule) {
        if (kind == Kind.INFERRED) {
            if (answers == 1 || (answers == 0 && !hasRows)) {
                raiseTo(value);
            }
            timed = hasRows ? timed : rule.isTime(value);
            hasRows = true;
        }
        return covers(value);
    }

    boolean covers(CursorValue value) {
        return kind == Kind.ENDLESS || (limit != null && value.compareTo(limit) <= 0);
    }

    void raiseTo(CursorValue value) {
        limit = value.max(limit);
    }

    /** Draws what follows from the source having shown this value by now. */
    void reckonFrom(CursorValue highest) {
        if (timed) {
            raiseTo(highest.plusSeconds(-SKEW_SECONDS - TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began)));
        }
    }

    /** As much of the way up to a value as the horizon covers. */
    Optional<CursorValue> upTo(CursorValue value) {
        return covers(value) ? Optional.of(value) : Optional.ofNullable(limit);
    }

    /** With more rows beyond it than this, the horizon is moved up, so that states stay small. */
    int mostRowsBeyond() {
        return kind == Kind.INFERRED && !timed ? MOST_COUNTER_ROWS : MOST_ROWS_BEYOND;
    }
}
