package dev.singer4j.spark;

import dev.singer4j.config.Setting;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Eight partitions of numbered rows without keys. It ends its process once, far enough in for rows to have been staged. */
public final class PartitionedTap extends Tap {
    private static final Setting<Integer> ROWS = Setting.integer("rows", "The rows of each partition.", 1, 1_000_000);
    private static final Setting<Path> MARKER = Setting.path("marker", "The file that shows that it has crashed.");

    public record Reading(long part, long number, long pid) {}

    public PartitionedTap() {
        super("tap-partitioned", "For tests.", List.of(ROWS, MARKER));
    }

    @Override
    protected List<TapStream> streams(TapContext context) {
        AtomicInteger sent = new AtomicInteger();
        return List.of(
                new TapStream(
                        StreamDefinition.named("readings").schema(Reading.class).sortedCursor("number")) {
                    @Override
                    protected List<?> partitions() {
                        return IntStream.range(0, 8)
                                .mapToObj(part -> Map.of("part", part))
                                .toList();
                    }

                    @Override
                    protected Stream<?> records(Slice slice) {
                        long part = slice.partition().path("part").longValue();
                        return LongStream.range(0, context.get(ROWS)).mapToObj(number -> {
                            if (sent.incrementAndGet() == 30_000) {
                                Crash.once(context.get(MARKER));
                            }
                            return new Reading(
                                    part, number, ProcessHandle.current().pid());
                        });
                    }
                });
    }
}
