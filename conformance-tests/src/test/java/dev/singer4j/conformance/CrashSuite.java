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
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Real processes that are signalled, or run at the same time. {@link KillDrillIT} kills them at random. */
abstract class CrashSuite extends Suite<Store> {
    private static final String KEYLESS =
            schema("{'n':{'type':'integer'},'tags':{'type':'array','items':{'type':'string'}}}");
    private static final String ONE = "{'bookmarks':{'t':{'n':1}}}";

    CrashSuite(Function<Path, Store> stores) {
        super(stores);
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
