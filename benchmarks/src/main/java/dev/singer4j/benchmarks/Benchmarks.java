package dev.singer4j.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Times whole processes, taking turns with the yardstick, and prints the medians. Usage: {@code benchmarks/run [PATTERN
 * [RECORDS [ROUNDS]]]}, where the pattern is a regular expression for the names of the cases.
 */
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] args) throws Exception {
        Pattern names = Pattern.compile(args.length > 0 ? args[0] : ".*-(flat|nested|copy)");
        int records = args.length > 1 ? Integer.parseInt(args[1]) : 1_000_000;
        int rounds = args.length > 2 ? Integer.parseInt(args[2]) : 5;
        Path root = Path.of(System.getProperty("singer4j.root"));
        Path data = Files.createDirectories(root.resolve("benchmarks/target/data"));
        Shell shell = new Shell(root, Files.createDirectories(data.resolve("scratch")));
        List<Cases.Case> cases = new Cases(data, records).matching(names);

        Map<String, List<Shell.Measurement>> results = new LinkedHashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (Cases.Case timed : cases) {
                results.computeIfAbsent(timed.name(), name -> new ArrayList<>()).add(measure(shell, timed));
            }
        }
        shell.run("rm -rf out");
        print(results);
        // The API server's threads would keep the JVM alive.
        System.exit(0);
    }

    private static Shell.Measurement measure(Shell shell, Cases.Case timed) throws IOException, InterruptedException {
        shell.run("set -e; rm -rf out; mkdir out\n" + timed.setUp() + "\nsync");
        Shell.Measurement measurement = shell.time(timed.command());
        if (!timed.count().isEmpty()
                && shell.run(timed.count()).lines().mapToLong(Long::parseLong).sum() != timed.expectedRows()) {
            throw new IllegalStateException(timed.name() + " did not store " + timed.expectedRows() + " rows");
        }
        System.err.printf(
                Locale.ROOT,
                "%s: %.2f s, %.2f s of CPU, %d MB%n",
                timed.name(),
                measurement.seconds(),
                measurement.cpuSeconds(),
                measurement.megabytes());
        return measurement;
    }

    private static void print(Map<String, List<Shell.Measurement>> results) {
        double[] reference = seconds(requireNonNull(results.get(Cases.YARDSTICK)));
        System.out.println("| Case | Median | Range | In Y | CPU | Peak memory |\n|---|---|---|---|---|---|");
        results.forEach((name, runs) -> {
            double[] seconds = seconds(runs);
            double median = seconds[seconds.length / 2];
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.2f s | %.2f to %.2f s | %.2f | %.2f s | %d MB |%n",
                    name,
                    median,
                    seconds[0],
                    seconds[seconds.length - 1],
                    median / reference[reference.length / 2],
                    runs.stream()
                            .mapToDouble(Shell.Measurement::cpuSeconds)
                            .sorted()
                            .toArray()[runs.size() / 2],
                    runs.stream().mapToLong(Shell.Measurement::megabytes).max().orElseThrow());
        });
    }

    private static double[] seconds(List<Shell.Measurement> runs) {
        return runs.stream().mapToDouble(Shell.Measurement::seconds).sorted().toArray();
    }
}
