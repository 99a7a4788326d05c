package dev.singer4j.tap;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import dev.singer4j.state.CursorRule;
import dev.singer4j.state.FormerBookmark;
import dev.singer4j.state.Position;
import dev.singer4j.state.StreamState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads an ordinary stream: each partition whole, or by its cursor from its own bookmark. */
final class PartitionedReading implements ResumableStream.Reading {
    private final StreamPlan plan;
    private final Optional<CursorRule> rule;
    private final StreamState bookmarks;
    private final List<Partition> partitions;
    private final Instant runStart;
    private final Consumer<String> gaps;
    private final Rereading rereading;
    private final boolean first;
    private final boolean resumed;
    private int unfinished;
    private volatile boolean hasGaps;

    PartitionedReading(
            StreamPlan plan, JsonNode bookmark, TapContext context, Instant runStart, Consumer<String> gaps) {
        this.plan = plan;
        this.runStart = runStart;
        this.gaps = gaps;
        rule = plan.rule();
        bookmarks = new StreamState(bookmark);
        try (Stream<Partition> all = Partition.of(plan.stream(), plan.config(), this::gap)) {
            partitions = all.filter(partition -> plan.stream().definition().shardsItself
                            || context.shard().owns(plan.id(), partition.context()))
                    .toList();
        }
        unfinished = partitions.size();
        first = rule.isEmpty()
                || Json.isAbsent(bookmark)
                || (bookmark.isObject() && Rereading.KEYS.containsAll(bookmark.propertyNames()));
        boolean goesOn = !first
                && bookmarks
                        .all()
                        .anyMatch(entry -> entry.has(FormerBookmark.KEY)
                                || Position.in(entry, rule.orElseThrow().field())
                                        .exists());
        resumed = goesOn || (!first && bookmarks.all().anyMatch(entry -> PartitionCursor.isTraceable(plan, entry)));
        rereading = new Rereading(plan, bookmark, resumed, context::notice);
        if (!first && !goesOn) {
            context.notice(new Notice(
                    Notice.Kind.REREAD,
                    plan.name(),
                    0,
                    "Its bookmark holds no value of '" + rule.orElseThrow().field()
                            + "', so it is read from the start.",
                    resumed || !plan.keys().isEmpty()
                            ? ""
                            : "Nothing tells which of its rows were sent before, so have it refreshed."));
        }
    }

    @Override
    public StreamDefinition definition() {
        return rereading.isDue()
                ? plan.stream().definition().rereading()
                : plan.stream().definition();
    }

    @Override
    public boolean resumed() {
        return resumed;
    }

    /** A read from the start that the user did not ask for retires nothing. */
    @Override
    public boolean isWhole() {
        return first;
    }

    @Override
    public ObjectNode bookmark() {
        boolean finished = unfinished == 0 && !(hasGaps && rereading.isDue());
        if (finished) {
            bookmarks.remove(Rereading.PROGRESS);
        }
        return bookmarks.toJson() instanceof ObjectNode entry ? rereading.addTo(entry, finished) : Json.object();
    }

    @Override
    public int weight() {
        return bookmarks.partitionCount();
    }

    @Override
    public List<ResumableStream.Part> parts() {
        StreamDefinition own = plan.stream().definition();
        SpellingCheck spellingCheck = new SpellingCheck(plan);
        List<ResumableStream.Part> parts = new ArrayList<>();
        for (Partition partition : partitions) {
            PartitionSource source = new PartitionSource(plan, partition, spellingCheck);
            if (rule.isEmpty()) {
                plan.bounds()
                        .windowsOfAll(own.end, runStart)
                        .forEach(window -> parts.add(new WholePart(source, window)));
                continue;
            }
            PartitionCursor cursor = cursorOf(partition, rule.get());
            List<Windows.Window> windows = plan.ownCursor()
                    ? Windows.of(own, cursor.start(), rule.get().end(), runStart)
                    : List.of(new Windows.Window(own.earliest, own.end, true));
            CursorPart before = null;
            for (Windows.Window window : windows) {
                before = new CursorPart(this, source, cursor, window, before);
                parts.add(before);
            }
        }
        return parts;
    }

    private PartitionCursor cursorOf(Partition partition, CursorRule cursorRule) {
        try {
            return new PartitionCursor(plan, cursorRule, bookmarks.bookmark(partition.key()), rereading, runStart);
        } catch (DataException e) {
            throw new DataException("Stream '" + plan.id() + "' failed: " + e.getMessage() + ".", e);
        }
    }

    CursorRule.Order order() {
        return rule.orElseThrow().order();
    }

    Instant runStart() {
        return runStart;
    }

    void gap(String reason) {
        hasGaps = true;
        gaps.accept(reason);
    }

    void update(Partition partition, ObjectNode bookmark, boolean finished) {
        bookmarks.update(partition.key(), bookmark);
        unfinished -= finished ? 1 : 0;
    }

    private final class WholePart implements ResumableStream.Part {
        private final PartitionSource source;
        private final Windows.Window window;

        WholePart(PartitionSource source, Windows.Window window) {
            this.source = source;
            this.window = window;
        }

        @Override
        public Stream<?> records() {
            return source.records(window, Optional.empty(), gaps, () -> {});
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
}
