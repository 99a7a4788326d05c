package dev.singer4j.state;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.state.UnsettledRows.Row;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tracks one partition's bookmark through a run. The next run starts where rows have settled, and that bound is inclusive.
 * So the rows from there on are remembered by hash: an unchanged one is not sent again, and an edited one is.
 *
 * @hidden
 */
public final class Cursor {
    /**
     * What a record is to this run.
     *
     * @hidden
     */
    public enum Admission {
        NEW,
        /** It lies below the lower bound, which earlier runs have read up to. */
        PASSED,
        /** An earlier run has sent it as it is. */
        SENT,
        /** An earlier run has sent a row that this one stands for, with other fields. */
        LIKELY_SENT,
        /** No run is to send it. */
        OUT_OF_RANGE
    }

    private static final Pattern NUMBERED = Pattern.compile("(.*\\D)[1-9]\\d*");

    private final CursorRule rule;
    private final boolean namesTime;
    private final Instant runStart;
    private final Horizon horizon;
    private final @Nullable CursorValue resumedAt;
    private final @Nullable CursorValue start;
    private final SentRows remembered;
    private final RecentRows nearSettled;
    private final UnsettledRows unsettled;

    /** The rows that have no value, or one in the future. Every run meets them. */
    private final RecentRows unplaced;

    private @Nullable CursorValue settled;
    private @Nullable CursorValue previous;
    private boolean hasRecords;

    /** The last row to remember. The bookmark mostly moves past it at once, so its hash is put off. */
    private @Nullable Row newest;

    /** @param runStart the bookmark stays at or before this, since the rows after it are dated ahead */
    public Cursor(CursorRule rule, Position position, FieldChanges changes, Horizon horizon, Instant runStart) {
        this.rule = rule;
        namesTime = rule.epoch().isPresent() || Epoch.isTimeName(rule.field());
        this.runStart = runStart;
        this.horizon = horizon;
        resumedAt = position.highest().orElse(null);
        settled = position.settled().orElse(null);
        start = position.start(rule).orElse(null);
        remembered = new SentRows(position, changes);
        nearSettled = new RecentRows(rule.field());
        unplaced = new RecentRows(rule.field());

        unsettled = new UnsettledRows(horizon, this::settle);
    }

    private CursorValue lookBack(CursorValue value) {
        return rule.lookBack().map(lag -> lag.apply(value)).orElse(value);
    }

    /** The value of a cursor field, which may be a dotted path into the record. A null on the way is the value. */
    public static JsonNode fieldOf(JsonNode record, String field) {
        JsonNode value = record.isNull() ? record : record.path(field);
        int dot = value.isMissingNode() ? field.indexOf('.') : -1;
        return dot < 0 ? value : fieldOf(record.path(field.substring(0, dot)), field.substring(dot + 1));
    }

    /** The value in a bookmark of either Singer family. */
    public static Optional<CursorValue> valueIn(JsonNode bookmark, String field) {
        return CursorValue.of(
                bookmark.isValueNode()
                        ? bookmark
                        : bookmark.path(bookmark.has(Position.VALUE) ? Position.VALUE : field));
    }

    /** The inclusive lower bound of this run. */
    public Optional<CursorValue> start() {
        return Optional.ofNullable(start);
    }

    /** The value of the last record that had one. */
    public Optional<CursorValue> previous() {
        return Optional.ofNullable(previous);
    }

    /** Notes a record. A {@link DataException} completes "Stream X failed: ...". */
    public Admission admit(ObjectNode record) {
        CursorValue value = valueOf(record);
        hasRecords = true;
        if (value == null) {
            return rule.end().isPresent() ? Admission.OUT_OF_RANGE : admitUnplaced(record, null);
        }
        checkOrder(value);
        previous = value;
        if (start != null && value.compareTo(start) < 0) {
            checkDigits(value, start);
            return rule.earliest().filter(first -> value.compareTo(first) < 0).isPresent()
                    ? Admission.OUT_OF_RANGE
                    : Admission.PASSED;
        }
        if (rule.end().isPresent() && value.compareTo(rule.end().get()) >= 0) {
            return Admission.OUT_OF_RANGE;
        }
        if (value.isAfter(runStart) || (namesTime && Epoch.isAfter(value, runStart))) {
            return admitUnplaced(record, value);
        }
        if (horizon.covers(value, rule)) {
            settle(new Row(value, record));
        } else {
            unsettled.add(new Row(value, record));
        }
        return remembered.match(record, value, resumedAt != null && value.compareTo(resumedAt) == 0);
    }

    private Admission admitUnplaced(ObjectNode record, @Nullable CursorValue value) {
        unplaced.add(ContentHash.of(record), SentRows.hashOf(value), 0, () -> 0);

        return remembered.match(record, value, false);
    }

    /** As a text, {@code INV-10} lies before {@code INV-9}, and would be taken for an old row. */
    private static void checkDigits(CursorValue value, CursorValue bound) {
        if (value.isTime()
                || value.isNumber()
                || value.text().length() <= bound.text().length()) {
            return;
        }
        Matcher own = NUMBERED.matcher(value.text());
        Matcher other = NUMBERED.matcher(bound.text());
        if (own.matches() && other.matches() && own.group(1).equals(other.group(1))) {
            throw new DataException("its cursor is a text, by which " + value.text() + " lies before " + bound.text()
                    + "; choose a number or a time");
        }
    }

    private void checkOrder(CursorValue value) {
        if (previous != null && rule.order() != CursorRule.Order.ANY) {
            boolean ascending = rule.order() == CursorRule.Order.ASCENDING;
            if (ascending ? value.compareTo(previous) < 0 : value.compareTo(previous) > 0) {
                throw new DataException(
                        "it is declared sorted by '" + rule.field() + (ascending ? "'" : "', newest first") + ", but "
                                + value.text() + " came after " + previous.text());
            }
        }
    }

    private @Nullable CursorValue valueOf(ObjectNode record) {
        JsonNode json = fieldOf(record, rule.field());
        if (previous != null && previous.json().equals(json)) {
            return previous;
        }
        if (!json.isString() && !json.isNumber() && !json.isNull()) {
            throw new DataException("it has no text or number in its cursor field '" + rule.field()
                    + "'; choose a field that every record has, if only as null");
        }
        return CursorValue.placed(json).orElse(null);
    }

    private void settle(Row row) {
        if (settleUpTo(row.value) || rule.lookBack().isPresent()) {
            hashNewest();
            newest = row;
        }
    }

    private void hashNewest() {
        if (newest != null) {
            nearSettled.add(
                    newest.hash(),
                    newest.value.hash(),
                    rule.lookBack().isPresent() ? newest.value.position() : 0,
                    this::floorPosition);
            newest = null;
        }
    }

    /** Says whether the settled value is now this one. */
    private boolean settleUpTo(CursorValue value) {
        int order = settled == null ? 1 : value.compareTo(settled);
        if (order > 0) {
            settled = value;
            if (rule.lookBack().isEmpty()) {
                nearSettled.clear();
                newest = null;
            }
        }
        return order >= 0;
    }

    /** Moves the bookmark up to a value below which everything has been read, and nothing can change any more. */
    public void advanceTo(CursorValue value) {
        horizon.raiseTo(value);
        unsettled.settle();
        settleUpTo(value);
    }

    private double floorPosition() {
        return settled == null || rule.lookBack().isEmpty()
                ? 0
                : lookBack(settled).position();
    }

    /** Roughly how many rows a bookmark would now remember. */
    public int weight() {
        return remembered.size() + nearSettled.size() + unsettled.size() + unplaced.size();
    }

    /** The bookmark that covers the records so far. Valid only if no later one can lie below them. */
    public ObjectNode checkpoint() {
        settleAsFarAs(unsettled.highest());
        return bookmark(remembered.unmatched(), remembered.unmatchedPlaces());
    }

    /** The bookmark after the partition's last record. */
    public ObjectNode finish() {
        settleAsFarAs(highest());
        // A keyed row that did not come back was edited, and must be sent if it changes back. A keyless one may only
        // have been late, and would be doubled if it were forgotten.
        boolean leftBehind =
                settled != null && (resumedAt == null || lookBack(settled).compareTo(resumedAt) > 0);
        boolean keep = !leftBehind && (!rule.keyed() || !hasRecords);
        // The place of a row that has gone must not cancel another's.
        return bookmark(keep ? remembered.unmatched() : LongStream.empty(), LongStream.empty());
    }

    private void settleAsFarAs(@Nullable CursorValue read) {
        unsettled.settle();
        Optional.ofNullable(read).flatMap(horizon::upTo).ifPresent(this::settleUpTo);
    }

    private @Nullable CursorValue highest() {
        return Stream.of(resumedAt, settled, unsettled.highest())
                .flatMap(Stream::ofNullable)
                .reduce(CursorValue::max)
                .orElse(null);
    }

    private ObjectNode bookmark(LongStream earlier, LongStream earlierPlaces) {
        hashNewest();
        String boundary = RowCounts.encode(
                Stream.of(earlier, nearSettled.from(floorPosition()), unsettled.hashes(), unplaced.from(0))
                        .flatMapToLong(hashes -> hashes));
        CursorValue highest = highest();
        ObjectNode bookmark = Json.object();
        if (highest != null || !boundary.isEmpty()) {
            bookmark.put(Position.KEY, rule.field());
        }
        if (highest != null) {
            bookmark.set(Position.VALUE, highest.json());
            if (settled == null) {
                bookmark.put(Position.SETTLED, false);
            } else if (settled.compareTo(highest) < 0) {
                bookmark.set(Position.SETTLED, settled.json());
            }
        }
        if (settled != null && rule.lookBack().isPresent()) {
            bookmark.set(Position.FLOOR, lookBack(settled).max(start).json());
        }
        String values =
                RowCounts.encode(Stream.of(earlierPlaces, nearSettled.places(), unsettled.places(), unplaced.places())
                        .flatMapToLong(places -> places)
                        .filter(place -> highest == null || place != highest.hash()));
        if (!values.isEmpty()) {
            bookmark.put(Position.PLACES, values);
        }
        return boundary.isEmpty() ? bookmark : bookmark.put(Position.BOUNDARY, boundary);
    }
}
