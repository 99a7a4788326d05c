package dev.singer4j.conformance;

import dev.singer4j.config.Setting;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A tap with every kind of stream, slow enough to be killed in the middle of any of them. */
public final class SlowTap extends Tap {
    static final List<String> STREAMS =
            List.of("keyed_sorted", "keyless_sorted", "keyed_unsorted", "keyless_unsorted", "whole");
    private static final int ROWS = 120;
    private static final Setting<Integer> ROW_MILLIS =
            Setting.integer("row_millis", "The time that a row takes.", 0, 1000).withDefault(1);

    private long rowMillis;

    record Row(int id, int day, List<String> tags) {}

    SlowTap() {
        super("tap-slow", "For the crash tests.", List.of(ROW_MILLIS));
    }

    public static void main(String[] args) {
        new SlowTap().launch(args);
    }

    @Override
    protected List<TapStream> streams(TapContext context) {
        rowMillis = context.get(ROW_MILLIS);
        return List.of(
                TapStream.of(define("whole"), slice -> rows(IntStream.range(0, ROWS), 1)),
                TapStream.of(
                        define("keyed_sorted").keys("id").sortedCursor("day"),
                        slice -> rows(IntStream.range(0, ROWS), 1)),
                // Each keyless row occurs three times, so that only counting can tell a repeat from a new one.
                TapStream.of(define("keyless_sorted").sortedCursor("day"), slice -> rows(IntStream.range(0, ROWS), 3)),
                unsorted(define("keyed_unsorted").keys("id"), 1),
                unsorted(define("keyless_unsorted"), 3));
    }

    private static StreamDefinition define(String name) {
        return StreamDefinition.named(name).schema(Row.class);
    }

    private TapStream unsorted(StreamDefinition definition, int copies) {
        return new TapStream(definition.cursor("day")) {
            @Override
            protected List<?> partitions() {
                return IntStream.range(0, 5)
                        .mapToObj(part -> Map.of("part", part))
                        .toList();
            }

            @Override
            protected Stream<?> records(Slice slice) {
                return rows(
                        IntStream.range(0, ROWS)
                                .map(i -> i * 37 % ROWS)
                                .filter(i ->
                                        i % 5 == slice.partition().get("part").asInt()),
                        copies);
            }
        };
    }

    private Stream<Row> rows(IntStream numbers, int copies) {
        return numbers.map(i -> i / copies).mapToObj(id -> {
            LockSupport.parkNanos(rowMillis * 1_000_000);
            return new Row(id, id / 11, Collections.nCopies(id % 3, "tag" + id));
        });
    }
}
