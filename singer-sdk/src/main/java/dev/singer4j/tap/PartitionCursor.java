package dev.singer4j.tap;

import dev.singer4j.DataException;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.CursorRule;
import dev.singer4j.state.CursorValue;
import dev.singer4j.state.FormerBookmark;
import dev.singer4j.state.Horizon;
import dev.singer4j.state.Position;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Decides, for one partition, where its read starts and which records are sent, and makes its bookmark. */
final class PartitionCursor {
    private static final String NOTES = "source";

    enum Verdict {
        SEND,
        REPEAT,
        DROP
    }

    private final CursorRule rule;
    private final Rereading rereading;
    private final Optional<Survey> survey;
    private final Optional<FormerBookmark> former;
    private final Horizon horizon;
    private final Cursor cursor;
    private final Optional<CursorValue> start;
    private final boolean late;
    private final boolean onlyLate;
    private final boolean rereads;

    /** Whether rows that were sent before may have changed unseen. */
    private final boolean doubtsEarlier;

    private @Nullable CursorValue reached;

    PartitionCursor(StreamPlan plan, CursorRule rule, JsonNode bookmark, Rereading rereading, Instant runStart) {
        this.rule = rule;
        this.rereading = rereading;
        // Values of another field or type do not line up with the bookmark's.
        boolean realigns = !Position.fieldOf(bookmark).orElse(rule.field()).equals(rule.field())
                || (rereading.changes().retyped().contains(rule.field()) && !bookmark.has(FormerBookmark.KEY));
        Position stored = realigns ? Position.NONE : positionIn(bookmark);
        survey = plan.ownCursor() && !plan.isBackfill()
                ? plan.stream()
                        .survey(new Survey.Resumption(
                                stored,
                                stored.start(rule),
                                rereading.changes(),
                                rereading.takesAll(),
                                realigns ? MissingNode.getInstance() : bookmark.path(NOTES)))
                : Optional.empty();
        Survey.Earlier earlier = survey.map(Survey::earlier).orElse(Survey.Earlier.STAND);
        boolean anew = earlier == Survey.Earlier.IN_DOUBT || earlier == Survey.Earlier.REPLACED;
        if (earlier == Survey.Earlier.IN_DOUBT || (realigns && isTraceable(plan, bookmark))) {
            former = Optional.of(new FormerBookmark(bookmark, rule.field(), rereading.changes()));
        } else {
            former = FormerBookmark.within(bookmark, rule.field(), rereading.changes())
                    .filter(kept -> !anew && !realigns);
        }
        Position position = anew ? Position.NONE : stored;
        horizon = survey.map(Survey::horizon)
                .orElseGet(() -> rule.order() == CursorRule.Order.ANY && !plan.isBackfill()
                        ? Horizon.ofUnsortedRead(position)
                        : Horizon.endless());
        cursor = new Cursor(rule, position, rereading.changes(), horizon, runStart);
        onlyLate = earlier == Survey.Earlier.LATE;
        late = onlyLate || earlier == Survey.Earlier.LATE_AMONG_OTHERS;
        rereads = !rereading.isOver(bookmark);
        doubtsEarlier = rule.keyed() && (late || former.isPresent());
        reached = rereading.reached(bookmark).filter(value -> position.exists()).orElse(null);
        if (late || (rereads && reached == null)) {
            start = rule.earliest();
        } else {
            start = cursor.start().map(value -> value.min(rereads ? reached : null));
        }
    }

    private Position positionIn(JsonNode bookmark) {
        Position position = Position.in(bookmark, rule.field());
        return rule.epoch().map(position::spelledAs).orElse(position);
    }

    /** Whether a bookmark is on a field that the records are sure to have, so that it tells which of them were sent. */
    static boolean isTraceable(StreamPlan plan, JsonNode bookmark) {
        return Position.fieldOf(bookmark)
                .filter(field -> plan.declaredFields().containsKey(field)
                        && Position.in(bookmark, field).exists())
                .isPresent();
    }

    /** The inclusive lower bound to ask the source for. */
    Optional<CursorValue> start() {
        return start;
    }

    Horizon horizon() {
        return horizon;
    }

    Optional<Survey> survey() {
        return survey;
    }

    boolean isBeforeStart(ObjectNode record) {
        return start.flatMap(bound -> CursorValue.placed(Cursor.fieldOf(record, rule.field()))
                        .filter(value -> value.compareTo(bound) < 0))
                .isPresent();
    }

    /** A {@link DataException} completes "Stream X failed: ...". */
    Verdict admit(ObjectNode record) {
        Cursor.Admission admission = cursor.admit(record);
        if (rereads) {
            reached = cursor.previous().map(value -> value.max(reached)).orElse(reached);
        }
        return switch (admission) {
            case NEW -> former.isPresent() && wasSent(record, former.get()) ? again(record) : Verdict.SEND;
            case PASSED -> onlyLate ? Verdict.SEND : isBeforeStart(record) ? Verdict.DROP : again(record);
            case SENT -> rereads && rereading.takes(record) ? Verdict.REPEAT : Verdict.DROP;
            case LIKELY_SENT -> rule.keyed() ? Verdict.REPEAT : Verdict.DROP;
            case OUT_OF_RANGE -> Verdict.DROP;
        };
    }

    private boolean wasSent(ObjectNode record, FormerBookmark bookmark) {
        return bookmark.hasSent(record).orElseGet(() -> {
            if (rule.keyed()) {
                return true;
            }
            throw new DataException("its cursor now holds another kind of value than its bookmark, and without keys"
                    + " nothing tells which rows are new; have the stream refreshed");
        });
    }

    private Verdict again(ObjectNode record) {
        return (rereads && rereading.takes(record)) || doubtsEarlier ? Verdict.REPEAT : Verdict.DROP;
    }

    /** Whether a later run could go on from the last record. Late rows are looked for only once. */
    boolean canMark() {
        return rule.order() == CursorRule.Order.ASCENDING
                && (!late
                        || cursor.previous()
                                .filter(value -> value.compareTo(cursor.start().orElse(value)) >= 0)
                                .isPresent());
    }

    void advanceTo(CursorValue value) {
        cursor.advanceTo(value);
    }

    ObjectNode bookmark(boolean finished) {
        ObjectNode bookmark = finished ? cursor.finish() : cursor.checkpoint();
        former.filter(kept -> !finished).ifPresent(kept -> bookmark.set(FormerBookmark.KEY, kept.toJson()));
        if (!bookmark.isEmpty()) {
            rereading.note(bookmark, finished || !rereads, Optional.ofNullable(reached));
            survey.map(Survey::notes).filter(notes -> !notes.isEmpty()).ifPresent(notes -> bookmark.set(NOTES, notes));
        }
        return bookmark;
    }

    int weight() {
        return cursor.weight();
    }
}
