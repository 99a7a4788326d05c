package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import dev.singer4j.tap.Tap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills real runs at random moments, runs them again, and compares all that they stored with an undisturbed run. The
 * properties {@code drill.kills} and {@code drill.seed} set its length and its choices.
 */
class KillDrillIT {
    private static final int KILLS = Integer.getInteger("drill.kills", 12);
    private static final long SEED = Long.getLong("drill.seed", 1);
    private static final List<String> METHODS = List.of("append", "merge", "replace", "scd2");

    /** In a short drill, fewer kills for each day leave room for more cases. */
    private static final int KILLS_A_DAY = KILLS < 100 ? 2 : 4;

    private final Map<String, Integer> tally = new TreeMap<>();
    private int kills;

    @TempDir
    Path scratch;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void killsLoseAndDoubleNothing() throws Exception {
        Random random = new Random(SEED);
        List<String> targets = new ArrayList<>(List.of("jsonl", "sqlite", "duckdb"));
        if (System.getenv(PostgresStore.VARIABLE) != null) {
            targets.add("postgres");
        }
        Iterator<String> taps = shuffled(DrillSource.KINDS, random);
        Iterator<String> destinations = shuffled(targets, random);
        Iterator<String> methods = shuffled(METHODS, random);
        Iterator<DrillRun.Carrier> carriers = shuffled(List.of(DrillRun.Carrier.values()), random);
        try (MockApi api = new MockApi()) {
            for (int number = 1; kills < KILLS; number++) {
                Path folder = Files.createDirectory(scratch.resolve("case" + number));
                String tap = taps.next();
                String target = destinations.next();
                boolean nested = tap.equals("orders-sim") || (random.nextBoolean() && !tap.equals("sql"));
                DrillSource source =
                        new DrillSource(tap, target.equals("jsonl") ? "append" : methods.next(), nested, folder, api);
                try (Store drilled = Store.of(target, folder);
                        Store undisturbed = Store.of(target, Files.createDirectory(folder.resolve("undisturbed")))) {
                    drill(source, carriers.next(), drilled, undisturbed, new Random(random.nextLong()));
                }
                System.out.println("Seed " + SEED + ", " + number + " cases, " + kills + " kills: " + tally);
            }
        }
        assertThat(tally.getOrDefault("between commits", 0)).isGreaterThan(KILLS < 100 ? 0 : kills / 4);
    }

    /** All the choices in some order, again and again, so that a short drill meets each. */
    private static <T> Iterator<T> shuffled(List<T> choices, Random random) {
        return Stream.generate(() -> new ArrayList<>(choices))
                .flatMap(round -> {
                    Collections.shuffle(round, random);
                    return round.stream();
                })
                .iterator();
    }

    private void drill(DrillSource source, DrillRun.Carrier carrier, Store drilled, Store undisturbed, Random random)
            throws Exception {
        String tap = source.tap().name();
        List<String> labels = List.of(
                tap, drilled.executable(), source.method(), source.nested() ? "nested" : "flat", carrier.name());
        for (Store store : List.of(drilled, undisturbed)) {
            store.configure(
                    store instanceof JsonlStore
                            ? "{'state_id':'p'}"
                            : "{'state_id':'p','load_method':'" + source.method() + "'}");
        }
        List<String> yesterday = List.of();
        for (int day = 1; day <= 2; day++) {
            Path config = Executables.write(drilled.folder.resolve("tap.json"), Json.text(source.on(day)));
            List<String> expected = sync(source.tap(), config, undisturbed);
            assertThat(expected).as("%s", labels).hasSizeGreaterThan(200).isNotEqualTo(yesterday);
            yesterday = expected;

            StringBuilder story = new StringBuilder("Seed " + SEED + ", " + labels + ", day " + day + "\n");
            boolean complete = false;
            for (int round = 0; !complete; round++) {
                DrillRun run = new DrillRun(carrier, tap, drilled);
                Optional<String> kill = round < KILLS_A_DAY ? run.kill(random) : Optional.empty();
                List<Integer> exits = run.exits();
                story.append("---- ")
                        .append(kill.orElse("No kill"))
                        .append(", exits ")
                        .append(exits)
                        .append('\n')
                        .append(run.log());
                assertThat(run.log()).as("%s", story).doesNotContain("unexpectedly", "Exception in thread");
                if (kill.isPresent()) {
                    kills++;
                    Stream.concat(labels.stream(), Stream.of(kill.get(), run.stage()))
                            .forEach(label -> tally.merge(label, 1, Integer::sum));
                    // A kill can come after the last commit and before it is logged.
                    complete = source.repeats()
                            && !drilled.state().isEmpty()
                            && drilled.everything().equals(expected);
                } else {
                    assertThat(exits).as("%s", story).containsOnly(0);
                    complete = true;
                }
            }
            assertThat(drilled.everything()).as("%s", story).isEqualTo(expected);
        }
    }

    private static List<String> sync(Tap tap, Path config, Store into) {
        Path state = Executables.write(into.folder.resolve("state.json"), Json.text(into.state()));
        into.run(Result.of(tap, "", Map.of(), "--config", config.toString(), "--state", state.toString())
                        .succeeded()
                        .out())
                .succeeded();
        return into.everything();
    }
}
