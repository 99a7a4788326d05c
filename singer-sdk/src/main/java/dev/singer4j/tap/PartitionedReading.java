package dev.singer4j.tap;

import dev.singer4j.DataException;
import dev.singer4j.ExternalException;
import dev.singer4j.protocol.Json;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.CursorRule;
import dev.singer4j.state.CursorValue;
import dev.singer4j.state.StreamState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads an ordinary stream: each partition whole, or by its cursor from its own bookmark. */
final class PartitionedReading implements ResumableStream.Reading {
    private final StreamPlan plan;
    private final TapStream stream;
    private final Optional<CursorRule> rule;
    private final StreamState bookmarks;
    private final List<Partition> partitions;
    private final Instant runStart;
    private final Consumer<String> gaps;
    private final boolean resumed;

    PartitionedReading(
            StreamPlan plan, JsonNode bookmark, TapContext context, Instant runStart, Consumer<String> gaps) {
        this.plan = plan;
        this.stream = plan.stream();
        this.runStart = runStart;
        this.gaps = gaps;
        rule = plan.rule();
        bookmarks = new StreamState(bookmark);
        try (Stream<Partition> all = Partition.of(stream, plan.config(), gaps)) {
            partitions = all.filter(partition ->
                            stream.definition().shardsItself || context.shard().owns(plan.id(), partition.context()))
                    .toList();
        }
        boolean held = rule.isPresent() && !Json.isAbsent(bookmark) && !bookmark.equals(Json.object());
        resumed = held
                && bookmarks.all().anyMatch(entry -> Cursor.resumes(rule.get().field(), entry));
        if (held && !resumed) {
            context.log()
                    .warn("Stream '" + plan.name() + "': its bookmark holds no value of '"
                            + rule.get().field() + "', so it is read from the start.");
        }
    }

    @Override
    public StreamDefinition definition() {
        return stream.definition();
    }

    @Override
    public boolean resumed() {
        return resumed;
    }

    @Override
    public ObjectNode bookmark() {
        return bookmarks.toJson() instanceof ObjectNode object ? object : Json.object();
    }

    @Override
    public int weight() {
        return bookmarks.partitionCount();
    }

    @Override
    public List<ResumableStream.Part> parts() {
        List<ResumableStream.Part> parts = new ArrayList<>();
        for (Partition partition : partitions) {
            StreamDefinition own = definition();
            if (rule.isEmpty()) {
                Windows.ofAll(own, plan.config(), own.end, runStart)
                        .forEach(window -> parts.add(new WholePart(partition, window)));
                continue;
            }
            Cursor cursor = naming(() -> new Cursor(rule.get(), bookmarks.bookmark(partition.key()), runStart));
            List<Windows.Window> windows = plan.ownCursor()
                    ? Windows.of(own, cursor.start(), rule.get().end(), runStart)
                    : List.of(new Windows.Window(own.earliest, own.end, true));
            CursorPart before = null;
            for (Windows.Window window : windows) {
                before = new CursorPart(partition, cursor, window, before);
                parts.add(before);
            }
        }
        return parts;
    }

    private <T> T naming(Supplier<T> step) {
        try {
            return step.get();
        } catch (DataException e) {
            throw new DataException("Stream '" + plan.id() + "' failed: " + e.getMessage() + ".", e);
        }
    }

    /** The records of a window, without those that its neighbours send. */
    private Stream<ObjectNode> records(Partition partition, Windows.Window window, Consumer<String> onGap) {
        Stream<ObjectNode> records = partition.records(stream, window.start(), window.end(), onGap);
        return definition().window.isEmpty()
                ? records
                : records.filter(record -> naming(() -> CursorValue.of(
                                Cursor.fieldOf(record, definition().cursor.orElse("")))
                        .map(window::takes)
                        .orElse(true)));
    }

    private final class WholePart implements ResumableStream.Part {
        private final Partition partition;
        private final Windows.Window window;

        WholePart(Partition partition, Windows.Window window) {
            this.partition = partition;
            this.window = window;
        }

        @Override
        public Stream<?> records() {
            return PartitionedReading.this.records(partition, window, gaps);
        }

        @Override
        public boolean canMark() {
            return false;
        }

        @Override
        public Runnable mark(boolean finished) {
            return () -> {};
        }
    }

    /** A window of a partition. Its windows share a cursor, and so take their turns on it. */
    final class CursorPart implements ResumableStream.Part, StreamRun.Follower {
        private final Partition partition;
        private final Cursor cursor;
        private final Windows.Window window;
        private final @Nullable CursorPart before;
        private final CursorRule.Order order = rule.orElseThrow().order();
        private boolean taken;
        private volatile boolean skipped;

        CursorPart(Partition partition, Cursor cursor, Windows.Window window, @Nullable CursorPart before) {
            this.partition = partition;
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
            Stream<ObjectNode> records = PartitionedReading.this.records(partition, window, reason -> {
                skipped = true;
                gaps.accept(reason);
            });
            return order == CursorRule.Order.DESCENDING
                    ? records.takeWhile(record -> !naming(() -> cursor.isBeforeStart(record)))
                    : records;
        }

        @Override
        public boolean admit(ObjectNode record) {
            if (before != null && before.skipped) {
                throw new ExternalException(
                        "Stream '" + plan.id()
                                + "' passed over an error in one window and has records in a later one, so its bookmark would skip that window; run again later.");
            }
            taken = true;
            return naming(() -> cursor.admit(record));
        }

        @Override
        public boolean canMark() {
            return order == CursorRule.Order.ASCENDING;
        }

        @Override
        public Runnable mark(boolean finished) {
            skipped |= before != null && before.skipped;
            if (finished && before != null && !taken && !skipped) {
                // Spares the next run the windows that held nothing.
                before.window.start().ifPresent(cursor::advanceTo);
            }
            ObjectNode bookmark = finished && window.last() ? cursor.finish() : cursor.checkpoint();
            return () -> bookmarks.update(partition.key(), bookmark);
        }

        @Override
        public int weight() {
            return cursor.weight();
        }
    }
}
