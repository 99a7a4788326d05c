package dev.singer4j.tap;

import dev.singer4j.DataException;
import dev.singer4j.ExternalException;
import dev.singer4j.state.CursorRule;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A window of a partition that is read by a cursor. Its windows share that cursor, and so take their turns on it. */
final class CursorPart implements ResumableStream.Part, StreamRun.Follower {
    private final PartitionedReading reading;
    private final PartitionSource source;
    private final PartitionCursor cursor;
    private final Windows.Window window;
    private final @Nullable CursorPart before;
    private long taken;
    private boolean repeats;
    private volatile boolean skipped;

    CursorPart(
            PartitionedReading reading,
            PartitionSource source,
            PartitionCursor cursor,
            Windows.Window window,
            @Nullable CursorPart before) {
        this.reading = reading;
        this.source = source;
        this.cursor = cursor;
        this.window = window;
        this.before = before;
    }

    @Override
    public Optional<ResumableStream.Part> leader() {
        return Optional.ofNullable(before);
    }

    @Override
    public Stream<?> records() {
        if (before == null) {
            cursor.horizon().begin();
        }
        Stream<ObjectNode> records = source.records(
                window,
                cursor.survey(),
                reason -> {
                    skipped = true;
                    reading.gap(reason);
                },
                before == null ? cursor.horizon()::nextAnswer : () -> {});
        return reading.order() == CursorRule.Order.DESCENDING
                ? records.takeWhile(record -> {
                    try {
                        return !cursor.isBeforeStart(record);
                    } catch (DataException e) {
                        throw source.failure(record, taken + 1, e);
                    }
                })
                : records;
    }

    @Override
    public boolean admit(ObjectNode record) {
        if (before != null && before.skipped) {
            throw new ExternalException(
                    "Stream '" + source.stream()
                            + "' passed over an error in one window and has records in a later one, so its bookmark would skip that window; run again later.");
        }
        taken++;
        try {
            PartitionCursor.Verdict verdict = cursor.admit(record);
            repeats = verdict == PartitionCursor.Verdict.REPEAT;
            return verdict != PartitionCursor.Verdict.DROP;
        } catch (DataException e) {
            throw source.failure(record, taken, e);
        }
    }

    @Override
    public boolean repeats() {
        return repeats;
    }

    @Override
    public boolean canMark() {
        return cursor.canMark();
    }

    @Override
    public boolean canMarkAfterFailure() {
        return canMark();
    }

    @Override
    public Runnable mark(boolean finished) {
        skipped |= before != null && before.skipped;
        if (finished) {
            cursor.horizon().endFirstAnswer();
        }
        if (finished && before != null && taken == 0 && !skipped) {
            // Spares the next run the windows that held nothing.
            before.window.pastStart(reading.runStart()).ifPresent(cursor::advanceTo);
        }
        boolean last = finished && window.last();
        ObjectNode bookmark = cursor.bookmark(last && !skipped);
        return () -> reading.update(source.partition(), bookmark, last);
    }

    @Override
    public int weight() {
        return cursor.weight();
    }
}
