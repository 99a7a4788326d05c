package dev.singer4j.simulation;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * The system properties {@code simulation.*}; docs/contributing.md explains them.
 *
 * @param events finds the names of the events that may happen
 */
record Options(List<Long> seeds, int runs, int parallel, Path executables, Path folder, Predicate<String> events) {
    private static final long FIRST_SEED = 1;
    private static final int HISTORIES = 14;

    static Options fromProperties() {
        Path root = Path.of(System.getProperty("singer4j.root"));
        long first = Long.getLong("simulation.first", FIRST_SEED);
        String chosen = System.getProperty("simulation.seed", "");
        Predicate<String> unwanted =
                Pattern.compile(System.getProperty("simulation.without", "^$")).asPredicate();
        return new Options(
                chosen.isEmpty()
                        ? LongStream.range(first, first + Integer.getInteger("simulation.histories", HISTORIES))
                                .boxed()
                                .toList()
                        : Pattern.compile(",")
                                .splitAsStream(chosen)
                                .map(Long::valueOf)
                                .toList(),
                Integer.getInteger("simulation.runs", 10),
                Integer.getInteger("simulation.parallel", 3),
                root.resolve(System.getProperty("simulation.bin", "dist/bin")),
                root.resolve("conformance-tests/target/simulation"),
                unwanted.negate());
    }
}
