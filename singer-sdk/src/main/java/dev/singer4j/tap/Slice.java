package dev.singer4j.tap;

import dev.singer4j.state.CursorValue;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** The part of a stream to read. */
public final class Slice {
    static final String UNCHANGED = "the source did not send an unchanged part again";

    private final ObjectNode partition;
    private final Optional<CursorValue> start;
    private final Optional<CursorValue> end;
    private final Consumer<String> gaps;
    private final Runnable answers;

    Slice(
            ObjectNode partition,
            Optional<CursorValue> start,
            Optional<CursorValue> end,
            Consumer<String> gaps,
            Runnable answers) {
        this.answers = answers;
        this.partition = partition;
        this.start = start;
        this.end = end;
        this.gaps = gaps;
    }

    /** One of the stream's partitions, or the fields taken from a parent. Empty if the stream has neither. */
    public ObjectNode partition() {
        return partition;
    }

    /**
     * The inclusive lower bound of the cursor. Passing it to the source only saves work: the SDK drops records below it,
     * and those that it has sent before.
     */
    public Optional<CursorValue> start() {
        return start;
    }

    /** The exclusive upper bound of the cursor, in a backfill or a window. The SDK drops records from it on. */
    public Optional<CursorValue> end() {
        return end;
    }

    /** Says that an error was passed over, so that the stream does not count as finished and no row is deleted for its absence. */
    public void skipped(String reason) {
        gaps.accept(reason);
    }

    /** Says that the source sent nothing because nothing has changed. The stream does not count as finished, and that is no doubt. */
    public void unchanged() {
        gaps.accept(UNCHANGED);
    }

    /**
     * Says that the records from here on come from one more answer of the source, which shows it at one moment. An unsorted
     * read of a single answer can have missed no edit, so the next run need not look back.
     *
     * @hidden
     */
    public void nextAnswer() {
        answers.run();
    }
}
