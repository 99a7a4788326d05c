package dev.singer4j.tap;

import dev.singer4j.ExternalException;
import dev.singer4j.state.CursorValue;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Without a schema or a bookmark, only the source's answers tell that a cursor is a number, and its dates were spelled wrongly. */
final class SpellingCheck {
    /** Ends such a read. Nothing has been sent then. */
    static final class Misspelled extends RuntimeException {
        final transient CursorValue sample;

        Misspelled(CursorValue sample) {
            super(null, null, false, false);
            this.sample = sample;
        }
    }

    private final CursorBounds bounds;
    private volatile boolean sure;
    private boolean mayAsk;
    private Optional<CursorValue> unbounded = Optional.empty();

    SpellingCheck(StreamPlan plan) {
        bounds = plan.bounds();
        sure = !plan.hasRange() || !bounds.sendsTextDates();
        mayAsk = !sure && bounds.isGuessed();
    }

    /** A source may refuse a bound that it cannot read, find nothing within it, or ignore it. */
    Stream<ObjectNode> watch(Supplier<Stream<ObjectNode>> read) {
        if (sure) {
            return read.get();
        }
        Stream<ObjectNode> records;
        try {
            records = read.get();
        } catch (ExternalException e) {
            askWithoutBounds();
            throw e;
        }
        return Stream.concat(records.map(this::judge), Stream.of(this).flatMap(end -> {
            askWithoutBounds();
            return Stream.<ObjectNode>empty();
        }));
    }

    private ObjectNode judge(ObjectNode record) {
        if (!sure) {
            bounds.valueIn(record).ifPresent(this::judge);
        }
        return record;
    }

    private void judge(CursorValue value) {
        if (value.isNumber()) {
            throw new Misspelled(value);
        }
        sure = true;
    }

    private synchronized void askWithoutBounds() {
        if (mayAsk && !sure) {
            mayAsk = false;
            try {
                unbounded = bounds.probe(Optional.empty());
            } catch (RuntimeException e) {
                // A source that needs its bounds tells nothing, so the read stands as it was.
                return;
            }
        }
        unbounded.ifPresent(this::judge);
    }
}
