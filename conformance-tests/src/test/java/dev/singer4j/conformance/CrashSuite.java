package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.end;
import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.ours;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Real processes that are killed, signalled, or run at the same time. */
abstract class CrashSuite extends Suite<Store> {
    private static final String KEYLESS =
            schema("{'n':{'type':'integer'},'tags':{'type':'array','items':{'type':'string'}}}");
    private static final String ONE = "{'bookmarks':{'t':{'n':1}}}";

    CrashSuite(Function<Path, Store> stores) {
        super(stores);
    }

    /** Starts the tap from the stored state, piped into the target. */
    private static List<Process> startPipe(Store into) throws IOException {
        Executables.write(
                into.folder.resolve("state.json"),
                into.shell("$TARGET --print-state").succeeded().out());
        Executables.write(into.folder.resolve("tap.json"), "{\"checkpoint_rows\": 17}");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder tap = Executables.command(
                into.folder,
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                SlowTap.class.getName(),
                "--config",
                "tap.json",
                "--state",
                "state.json");
        return ProcessBuilder.startPipeline(
                List.of(tap.redirectError(ProcessBuilder.Redirect.DISCARD), into.process()));
    }

    private static boolean isComplete(Store loaded) {
        return loaded.state().path("bookmarks").has("whole");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void killingEitherSideAtAnyMomentLosesAndDoublesNothing(long seed) throws Exception {
        Store unbroken = anotherStore();
        Process reference = startPipe(unbroken).get(1);
        reference.getInputStream().readAllBytes();
        assertThat(Executables.exitOf(reference)).isZero();

        Random random = new Random(seed);
        Set<JsonNode> statesLeftByKills = new HashSet<>();
        for (int round = 0; round < 12 && !isComplete(store); round++) {
            List<Process> pipe = startPipe(store);
            BufferedReader states = pipe.get(1).inputReader(UTF_8);
            int awaited = round == 0 ? 0 : 1 + random.nextInt(2);
            for (int seen = 0; seen < awaited; seen++) {
                states.readLine();
            }
            Thread.sleep(random.nextInt(round == 0 ? 400 : 30));
            pipe.get(random.nextInt(2)).toHandle().destroyForcibly();
            states.lines().forEach(line -> {});
            pipe.forEach(Executables::exitOf);
            statesLeftByKills.add(store.state());
        }
        if (!isComplete(store)) {
            Process last = startPipe(store).get(1);
            last.getInputStream().readAllBytes();
            assertThat(Executables.exitOf(last))
                    .as(Files.readString(store.folder.resolve("target.log")))
                    .isZero();
        }

        assertThat(statesLeftByKills).hasSizeGreaterThan(1);
        assertThat(store.state()).isEqualTo(unbroken.state());
        for (String stream : SlowTap.STREAMS) {
            assertThat(store.contents(stream))
                    .as(stream)
                    .hasSizeGreaterThanOrEqualTo(120)
                    .isEqualTo(unbroken.contents(stream));
        }
    }

    /** A target that has committed one row and a state, holds a second row, and waits for more. */
    private Process startWaitingLoad() throws IOException {
        Process load = store.process().start();
        load.getOutputStream()
                .write(String.join("\n", KEYLESS, record("{'n':1}"), state(ONE), record("{'n':2}"), "")
                        .getBytes(UTF_8));
        load.getOutputStream().flush();
        assertThat(Json.parse(load.inputReader(UTF_8).readLine())).isEqualTo(json(ONE));
        return load;
    }

    @Test
    void aSignalRollsBackAndExitsNonZero() throws IOException {
        Process load = startWaitingLoad();
        load.toHandle().destroy();
        assertThat(Executables.exitOf(load)).isNotZero();
        assertThat(store.folder.resolve("target.log")).content().contains("Stopped by a signal");
        assertThat(store.contents("t")).hasSize(1);
        assertThat(store.state()).isEqualTo(json(ONE));
    }

    @Test
    void aSecondLoadWaitsForTheFirstUpToItsTimeout() throws IOException {
        Process first = startWaitingLoad();
        Executables.write(store.folder.resolve("input"), KEYLESS + "\n" + record("{'n':3}"));
        store.configure("{'lock_timeout':0}");
        store.shell("$TARGET <input").failedNaming("locked by another load", "lock_timeout");

        store.configure("{}");
        Process second = store.process()
                .redirectError(ProcessBuilder.Redirect.PIPE)
                .redirectInput(store.folder.resolve("input").toFile())
                .start();
        assertThat(second.errorReader(UTF_8).readLine()).contains("Waiting up to 60 s");
        first.getOutputStream().close();
        assertThat(List.of(Executables.exitOf(first), Executables.exitOf(second)))
                .containsOnly(0);
        assertThat(store.contents("t")).hasSize(3);
    }

    @Test
    void ofSeveralOverlappingRunsExactlyOneAppends() {
        Executables.write(store.folder.resolve("input"), String.join("\n", ours(KEYLESS), record("{'n':1}"), end(ONE)));
        Result result = store.shell("for i in 1 2 3; do ($TARGET <input >/dev/null; echo $?) & done; wait");
        assertThat(result.out().lines()).as(result.err()).containsExactlyInAnyOrder("0", "1", "1");
        assertThat(store.contents("t")).hasSize(1);
    }

    @Test
    void theDocumentedPipeSyncsTheShopDayByDay() {
        String sync =
                "tap-orders-sim --config <(echo '{\"days\": %d, \"faults\": {\"token_expires_after\": 1}}') --state <($TARGET --print-state) | $TARGET";
        assertThat(store.shell(sync.formatted(3)).succeeded().err())
                .contains("Loaded 180 records (orders 120, customers 60)");
        assertThat(store.shell(sync.formatted(4)).succeeded().err())
                .contains("Loaded 106 records (orders 46, customers 60)");
        assertThat(store.shell(sync.formatted(4)).succeeded().err()).contains("(orders 0, customers 60)");
    }
}
