package dev.singer4j.tapsql;

import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.protocol.Json;
import dev.singer4j.tap.ResumableStream;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.TapStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a whole table in the order of its primary key. The bookmark lists the ranges that are left, so that a broken run
 * is resumed. A finished run clears it, and the next one reads the table anew.
 */
final class KeyRangeStream extends ResumableStream {
    private static final String KEY = "key";
    private static final String RANGES = "ranges_left";

    private final Extract extract;
    private final Relation table;
    private final List<Column> key;

    KeyRangeStream(Extract extract) {
        super(extract.relation().name());
        this.extract = extract;
        table = extract.relation();
        key = table.primaryKey().stream().map(table::column).toList();
    }

    @Override
    protected TapStream chosenBy(CatalogEntry entry) {
        return extract.chosenBy(entry).stream();
    }

    @Override
    protected boolean isFullTable() {
        return true;
    }

    @Override
    protected Reading open(JsonNode bookmark) {
        List<KeyRange> left =
                bookmark.path(RANGES).valueStream().map(KeyRange::parse).toList();
        boolean resumed = bookmark.path(RANGES).isArray()
                && Json.texts(bookmark.path(KEY)).equals(table.primaryKey())
                && left.stream().allMatch(range -> range.fits(table.source(), key));
        return new TableReading(resumed ? Optional.of(left) : Optional.empty());
    }

    private final class TableReading implements Reading {
        private final Optional<List<KeyRange>> saved;
        private final Map<Part, KeyRange> left = new LinkedHashMap<>();

        TableReading(Optional<List<KeyRange>> saved) {
            this.saved = saved;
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
        public List<Part> parts() {
            saved.orElseGet(() -> KeyRange.split(table, key))
                    .forEach(range -> left.put(new RangePart(range, left), range));
            return List.copyOf(left.keySet());
        }

        @Override
        public ObjectNode bookmark() {
            ObjectNode bookmark = Json.object().set(KEY, Json.array(table.primaryKey()));
            bookmark.putArray(RANGES)
                    .addAll(left.values().stream().map(KeyRange::toJson).toList());
            return bookmark;
        }

        @Override
        public ObjectNode closingBookmark() {
            return Json.object();
        }

        @Override
        public int weight() {
            return 0;
        }
    }

    private final class RangePart implements Part {
        private final KeyRange range;
        private final Map<Part, KeyRange> left;
        private ObjectNode last = Json.object();

        RangePart(KeyRange range, Map<Part, KeyRange> left) {
            this.range = range;
            this.left = left;
        }

        @Override
        public Stream<?> records() {
            List<Condition> conditions = new ArrayList<>(extract.share());
            conditions.addAll(range.conditions(table.source(), key));
            return table.records(
                            conditions,
                            key.stream().map(table.source()::keyOrder).toList())
                    .map(this::noteLast);
        }

        private ObjectNode noteLast(ObjectNode record) {
            last = record;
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
        public Runnable mark(boolean finished) {
            if (finished) {
                return () -> left.remove(this);
            }
            KeyRange rest =
                    new KeyRange(table.primaryKey().stream().map(last::path).toList(), range.through());
            return () -> left.put(this, rest);
        }
    }
}
