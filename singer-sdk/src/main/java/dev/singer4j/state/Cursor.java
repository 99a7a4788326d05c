package dev.singer4j.state;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.Names;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tracks one partition's bookmark through a run. The lower bound is inclusive, so the rows at or above it are remembered
 * by hash: an unchanged one is not sent again, and an edited one is.
 *
 * @hidden
 */
public final class Cursor {
    private static final String KEY = "replication_key";
    private static final String VALUE = "replication_key_value";
    private static final String BOUNDARY = "boundary";

    /** How far below the bookmark the boundary reaches. A longer look-back would repeat the rows before that. */
    private static final String FLOOR = "boundary_from";

    /** A number under such a name is taken for a time since 1970, which a bookmark must not carry into the future. */
    private static final Pattern TIME_NAME = Pattern.compile(
            "(.*_)?(at|t|ts|time|timestamp|date|epoch|updated|modified|created|changed)(_(on|ms|millis|s|secs|seconds|utc))?");

    private final boolean namesTime;
    private final CursorRule rule;
    private final Instant runStart;
    private final @Nullable CursorValue resumedAt;
    private final @Nullable CursorValue start;
    private final RowCounts remembered;
    private final RecentRows nearBound;
    private final RecentRows afterRunStart;
    private @Nullable CursorValue bound;
    private @Nullable CursorValue previous;

    /** The last row to remember. The bookmark mostly moves past it at once, so its hash is put off. */
    private @Nullable ObjectNode newest;

    private double newestPosition;

    /**
     * Resumes from a bookmark of either Singer family. Meltano's {@code progress_markers} are never a place to resume.
     *
     * @param runStart the bookmark stays at or before this, since later changes may have been missed
     */
    public Cursor(CursorRule rule, JsonNode bookmark, Instant runStart) {
        this.rule = rule;
        namesTime = TIME_NAME.matcher(Names.snakeCase(rule.field())).matches();
        this.runStart = runStart;
        boolean resumes = resumes(rule.field(), bookmark);
        resumedAt = resumes ? valueIn(bookmark, rule.field()).orElse(null) : null;
        bound = resumedAt;
        Optional<CursorValue> lookedBack = Optional.ofNullable(resumedAt)
                .map(value -> latest(
                        lookBack(value), CursorValue.of(bookmark.path(FLOOR)).orElse(value)));
        start = lookedBack
                .map(value -> latest(value, rule.earliest().orElse(null)))
                .or(rule::earliest)
                .orElse(null);
        remembered = RowCounts.decode(resumes ? bookmark.path(BOUNDARY).stringValue("") : "");
        nearBound = new RecentRows(rule.field());
        afterRunStart = new RecentRows(rule.field());
    }

    private CursorValue lookBack(CursorValue value) {
        return rule.lookBack().map(lag -> lag.apply(value)).orElse(value);
    }

    private static CursorValue latest(CursorValue first, @Nullable CursorValue second) {
        return second == null || first.compareTo(second) >= 0 ? first : second;
    }

    /** Whether a bookmark marks a place in this cursor field. */
    public static boolean resumes(String field, JsonNode bookmark) {
        return bookmark.path(KEY).stringValue(field).equals(field)
                && (valueIn(bookmark, field).isPresent() || bookmark.has(BOUNDARY));
    }

    /** The value of a cursor field, which may be a dotted path into the record. */
    public static JsonNode fieldOf(JsonNode record, String field) {
        JsonNode value = record.path(field);
        int dot = value.isMissingNode() ? field.indexOf('.') : -1;
        return dot < 0 ? value : fieldOf(record.path(field.substring(0, dot)), field.substring(dot + 1));
    }

    /** The value in a bookmark of either Singer family. */
    public static Optional<CursorValue> valueIn(JsonNode bookmark, String field) {
        return CursorValue.of(bookmark.isValueNode() ? bookmark : bookmark.path(bookmark.has(VALUE) ? VALUE : field));
    }

    /** The inclusive lower bound of this run. */
    public Optional<CursorValue> start() {
        return Optional.ofNullable(start);
    }

    /** Whether a record lies below the lower bound. */
    public boolean isBeforeStart(ObjectNode record) {
        return start != null && valueOf(record).compareTo(start) < 0;
    }

    /** Notes a record, and says whether it is to be sent. A {@link DataException} completes "Stream X failed: ...". */
    public boolean admit(ObjectNode record) {
        CursorValue value = valueOf(record);
        if (previous != null && rule.order() != CursorRule.Order.ANY) {
            boolean ascending = rule.order() == CursorRule.Order.ASCENDING;
            if (ascending ? value.compareTo(previous) < 0 : value.compareTo(previous) > 0) {
                throw new DataException(
                        "it is declared sorted by '" + rule.field() + (ascending ? "'" : "', newest first") + ", but "
                                + value.text() + " came after " + previous.text());
            }
        }
        previous = value;
        if ((start != null && value.compareTo(start) < 0)
                || (rule.end().isPresent() && value.compareTo(rule.end().get()) >= 0)) {
            return false;
        }
        if (value.isAfter(runStart) || (namesTime && value.isEpochAfter(runStart))) {
            afterRunStart.add(ContentHash.of(record), 0, () -> 0);
        } else if (advanceTo(value) || rule.lookBack().isPresent()) {
            hashNewest();
            newest = record;
            newestPosition = rule.lookBack().isPresent() ? value.position() : 0;
        }
        return remembered.isUsedUp() || !remembered.take(ContentHash.of(record));
    }

    private void hashNewest() {
        if (newest != null) {
            nearBound.add(ContentHash.of(newest), newestPosition, this::floorPosition);
            newest = null;
        }
    }

    /** Moves the bookmark up to a value below which everything has been seen, and says whether it now stands there. */
    public boolean advanceTo(CursorValue value) {
        int order = bound == null ? 1 : value.compareTo(bound);
        if (order > 0) {
            bound = value;
            if (rule.lookBack().isEmpty()) {
                nearBound.clear();
                newest = null;
            }
        }
        return order >= 0;
    }

    private double floorPosition() {
        return bound == null || rule.lookBack().isEmpty() ? 0 : lookBack(bound).position();
    }

    /** A {@link DataException} completes "Stream X failed: ...". */
    private CursorValue valueOf(ObjectNode record) {
        JsonNode json = fieldOf(record, rule.field());
        if (previous != null && previous.json().equals(json)) {
            return previous;
        }
        return CursorValue.of(json)
                .orElseThrow(() ->
                        new DataException("a record has no text or number in its cursor field '" + rule.field() + "'"));
    }

    /** Roughly how many rows a bookmark would now remember. */
    public int weight() {
        return remembered.size() + nearBound.size() + afterRunStart.size();
    }

    /** The bookmark that covers the records so far. Valid only if no later one can lie below them. */
    public ObjectNode checkpoint() {
        return bookmark(remembered.untaken());
    }

    /** The bookmark after the partition's last record. */
    public ObjectNode finish() {
        // A keyed row that did not come back was edited, and must be sent if it changes back. A keyless one may only
        // have been late, and would be doubled if it were forgotten.
        boolean leftBehind =
                bound != null && (resumedAt == null || lookBack(bound).compareTo(resumedAt) > 0);
        boolean keep = !leftBehind && (!rule.keyed() || previous == null);
        return bookmark(keep ? remembered.untaken() : LongStream.empty());
    }

    private ObjectNode bookmark(LongStream earlier) {
        hashNewest();
        String boundary = RowCounts.encode(
                LongStream.concat(earlier, LongStream.concat(nearBound.from(floorPosition()), afterRunStart.from(0))));
        ObjectNode bookmark = Json.object();
        if (bound != null || !boundary.isEmpty()) {
            bookmark.put(KEY, rule.field());
        }
        if (bound != null) {
            bookmark.set(VALUE, bound.json());
            if (rule.lookBack().isPresent()) {
                bookmark.set(FLOOR, latest(lookBack(bound), start).json());
            }
        }
        return boundary.isEmpty() ? bookmark : bookmark.put(BOUNDARY, boundary);
    }
}
