package dev.singer4j.tapsql;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.tap.ResumableStream.Part;
import dev.singer4j.tap.ResumableStream.Reading;
import dev.singer4j.tap.StreamDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One pass over a table by its primary key. The bookmark lists the ranges that are left. What a broken run had sent may
 * have changed since, so the next run sends it again, as repeats, unless it is known to be the same or took too long.
 */
final class TablePass implements Reading {
    private static final String KEY = "key";
    private static final String RANGES = "ranges_left";

    /** The sum over the rows that were sent. Only a first pass has one: a later one must also find what was deleted. */
    private static final String DIGEST = "digest";

    /** True once a run has spent this long on the pass. Such a table might never be read in one go. */
    private static final String LONG = "long";

    private static final Duration LONG_PASS = Duration.ofMinutes(10);

    private final Extract extract;
    private final Relation table;
    private final List<Column> key;
    private final Optional<List<KeyRange>> saved;
    private final Map<Part, KeyRange> left = new LinkedHashMap<>();
    private final long began = System.nanoTime();
    private final boolean wasLong;
    private final boolean digests;
    private final boolean whole;
    private long digest;

    TablePass(Extract extract, JsonNode bookmark) {
        this.extract = extract;
        table = extract.relation();
        key = table.primaryKey().stream().map(table::column).toList();
        List<KeyRange> ranges =
                bookmark.path(RANGES).valueStream().map(KeyRange::parse).toList();
        boolean fits = bookmark.path(RANGES).isArray()
                && Json.texts(bookmark.path(KEY)).equals(table.primaryKey())
                && ranges.stream().allMatch(range -> range.fits(table.source(), key));
        saved = fits ? Optional.of(ranges) : Optional.empty();
        boolean midway = fits && !ranges.isEmpty();
        wasLong = midway && bookmark.path(LONG).booleanValue(false);
        digest = ContentHash.of(extract.schema());
        boolean unchanged = midway && !wasLong && bookmark.has(DIGEST) && sumsTo(bookmark.get(DIGEST), ranges);
        digests = bookmark.isMissingNode() || unchanged;
        whole = !wasLong && !unchanged;
    }

    private boolean sumsTo(JsonNode stored, List<KeyRange> ranges) {
        try (Stream<ObjectNode> rows = rows(KeyRange.outside(ranges, table.source(), key), false)) {
            digest += rows.mapToLong(RowDigest::of).sum();
        }
        return stored.stringValue("").equals(HexFormat.of().toHexDigits(digest));
    }

    private Stream<ObjectNode> rows(List<Condition> conditions, boolean sorted) {
        return table.records(
                Stream.concat(extract.share().stream(), conditions.stream()).toList(),
                sorted ? key.stream().map(table.source()::keyOrder).toList() : List.of());
    }

    @Override
    public StreamDefinition definition() {
        return extract.definition();
    }

    @Override
    public boolean resumed() {
        return saved.isPresent();
    }

    @Override
    public boolean isWhole() {
        return whole;
    }

    @Override
    public List<Part> parts() {
        extract.checkKeys();
        saved.orElseGet(() -> KeyRange.split(table, key)).forEach(range -> left.put(new RangePart(range), range));
        List<Part> parts = new ArrayList<>(left.keySet());
        if (wasLong) {
            extract.context()
                    .notice(new Notice(
                            Notice.Kind.INCOMPLETE,
                            table.name(),
                            0,
                            "This run completes a long read that broke off, so it finds no deletes, and no changes to the rows read then.",
                            "The next run reads the whole table."));
        } else if (whole && saved.isPresent() && left.isEmpty()) {
            KeyRange.split(table, key)
                    .forEach(range -> parts.add(new RepeatedPart(range.conditions(table.source(), key))));
        } else if (whole && saved.isPresent()) {
            parts.add(new RepeatedPart(KeyRange.outside(saved.get(), table.source(), key)));
        }
        return parts;
    }

    @Override
    public ObjectNode bookmark() {
        ObjectNode bookmark = Json.object().set(KEY, Json.array(table.primaryKey()));
        bookmark.putArray(RANGES)
                .addAll(left.values().stream().map(KeyRange::toJson).toList());
        if (left.isEmpty()) {
            return bookmark;
        }
        if (wasLong || System.nanoTime() - began > LONG_PASS.toNanos()) {
            return bookmark.put(LONG, true);
        }
        return digests ? bookmark.put(DIGEST, HexFormat.of().toHexDigits(digest)) : bookmark;
    }

    @Override
    public ObjectNode closingBookmark() {
        return Json.object();
    }

    @Override
    public int weight() {
        return 0;
    }

    private final class RangePart implements Part {
        private final KeyRange range;
        private ObjectNode last = Json.object();
        private long unmarkedDigest;

        RangePart(KeyRange range) {
            this.range = range;
        }

        @Override
        public Stream<?> records() {
            return rows(range.conditions(table.source(), key), true).map(this::note);
        }

        private ObjectNode note(ObjectNode record) {
            last = record;
            unmarkedDigest += digests ? RowDigest.of(record) : 0;
            return record;
        }

        @Override
        public boolean canMark() {
            for (Column column : key) {
                if (table.source()
                        .parameter(column.type(), last.path(column.name()))
                        .isEmpty()) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public boolean canMarkAfterFailure() {
            return canMark();
        }

        @Override
        public Runnable mark(boolean finished) {
            KeyRange rest =
                    new KeyRange(table.primaryKey().stream().map(last::path).toList(), range.through());
            long added = unmarkedDigest;
            unmarkedDigest = 0;
            return () -> {
                digest += added;
                if (finished) {
                    left.remove(this);
                } else {
                    left.put(this, rest);
                }
            };
        }
    }

    /** Rows that the broken run had sent. The bookmark covers them already. */
    private final class RepeatedPart implements Part {
        private final List<Condition> conditions;

        RepeatedPart(List<Condition> conditions) {
            this.conditions = conditions;
        }

        @Override
        public Stream<?> records() {
            return rows(conditions, false);
        }

        @Override
        public boolean repeats() {
            return true;
        }

        @Override
        public boolean canMark() {
            return true;
        }

        @Override
        public Runnable mark(boolean finished) {
            return () -> {};
        }
    }
}
