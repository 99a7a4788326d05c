package dev.singer4j.state;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tracks one partition's bookmark through a run. The lower bound is inclusive, so the rows at or above it are remembered
 * by hash: an unchanged one is not sent again, and an edited one is.
 */
public final class Cursor {
    private static final String KEY = "replication_key";
    private static final String VALUE = "replication_key_value";
    private static final String BOUNDARY = "boundary";

    private final String field;
    private final boolean sorted;
    private final boolean keyed;
    private final Instant runStart;
    private final @Nullable CursorValue start;
    private final RowCounts remembered;
    private final Hashes atBound = new Hashes();
    private final Hashes afterRunStart = new Hashes();
    private @Nullable CursorValue bound;
    private @Nullable CursorValue previous;

    /**
     * Resumes from a bookmark of either Singer family. Meltano's {@code progress_markers} are never a place to resume.
     *
     * @param runStart the bookmark stays at or before this, since later changes may have been missed
     */
    public Cursor(String field, boolean sorted, boolean keyed, JsonNode bookmark, Instant runStart) {
        this.field = field;
        this.sorted = sorted;
        this.keyed = keyed;
        this.runStart = runStart;
        boolean resumes = resumes(field, bookmark);
        start = resumes ? valueIn(bookmark, field).orElse(null) : null;
        remembered = RowCounts.decode(resumes ? bookmark.path(BOUNDARY).stringValue("") : "");
        bound = start;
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

    /** Notes a record, and says whether it is to be sent. A {@link DataException} completes "Stream X failed: ...". */
    public boolean admit(ObjectNode record) {
        CursorValue value = valueOf(record);
        if (sorted && previous != null && value.compareTo(previous) < 0) {
            throw new DataException(
                    "it is declared sorted by '" + field + "', but " + value.text() + " came after " + previous.text());
        }
        previous = value;
        if (start != null && value.compareTo(start) < 0) {
            return false;
        }
        long hash = ContentHash.of(record);
        int order = bound == null ? 1 : value.compareTo(bound);
        if (value.isAfter(runStart)) {
            afterRunStart.add(hash);
        } else if (order >= 0) {
            if (order > 0) {
                bound = value;
                atBound.size = 0;
            }
            atBound.add(hash);
        }
        return !remembered.take(hash);
    }

    private CursorValue valueOf(ObjectNode record) {
        JsonNode json = fieldOf(record, field);
        if (previous != null && previous.json().equals(json)) {
            return previous;
        }
        return CursorValue.of(json)
                .orElseThrow(
                        () -> new DataException("a record has no text or number in its cursor field '" + field + "'"));
    }

    /** Roughly how many rows a bookmark would now remember. */
    public int weight() {
        return remembered.size() + atBound.size + afterRunStart.size;
    }

    /** The bookmark that covers the records so far. Valid only for a sorted partition. */
    public ObjectNode checkpoint() {
        return bookmark(remembered.untaken());
    }

    /** The bookmark after the partition's last record. */
    public ObjectNode finish() {
        // A keyed row that did not come back was edited, and must be sent if it changes back. A keyless one may only
        // have been late, and would be doubled if it were forgotten.
        boolean moved = bound != null && (start == null || bound.compareTo(start) > 0);
        boolean keep = !moved && (!keyed || previous == null);
        return bookmark(keep ? remembered.untaken() : LongStream.empty());
    }

    private ObjectNode bookmark(LongStream earlier) {
        String boundary = RowCounts.encode(
                LongStream.concat(earlier, LongStream.concat(atBound.stream(), afterRunStart.stream())));
        ObjectNode bookmark = Json.object();
        if (bound != null || !boundary.isEmpty()) {
            bookmark.put(KEY, field);
        }
        if (bound != null) {
            bookmark.set(VALUE, bound.json());
        }
        return boundary.isEmpty() ? bookmark : bookmark.put(BOUNDARY, boundary);
    }

    private final class Hashes {
        private long[] values = new long[16];
        private int size;

        void add(long hash) {
            if (atBound.size + afterRunStart.size >= RowCounts.MAX_ROWS) {
                throw new DataException("over " + RowCounts.MAX_ROWS + " rows share one value of '" + field
                        + "' or lie in the future, so it needs a finer cursor");
            }
            if (size == values.length) {
                values = Arrays.copyOf(values, 2 * size);
            }
            values[size++] = hash;
        }

        LongStream stream() {
            return Arrays.stream(values, 0, size);
        }
    }
}
