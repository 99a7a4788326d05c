package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.check.Launch;
import dev.singer4j.protocol.Json;
import dev.singer4j.sql.SqlTable;
import dev.singer4j.tap.Shard;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Running pipelines into each database. */
abstract class RunnerSuite extends Suite<SqlStore> {
    RunnerSuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    /** Writes a project with the one pipeline {@code p}, whose other settings are given as YAML's flow entries. */
    static void project(Store into, String entries, String targetSettings) {
        Executables.write(
                into.folder.resolve("singer.yml"),
                "pipelines:\n  p: {target: " + into.executable() + ", target_config: "
                        + Json.text(into.location().setAll((ObjectNode) Messages.json(targetSettings))) + ", " + entries
                        + "}\n");
    }

    private static Map<String, List<String>> everything(SqlStore of) {
        return of.tables().stream()
                .collect(Collectors.toMap(
                        table -> table,
                        table -> Stream.concat(
                                        of
                                                .rows(
                                                        "SELECT column_name, type FROM _singer_columns WHERE table_name = '"
                                                                + table + "'")
                                                .stream(),
                                        of
                                                .rows("SELECT "
                                                        + SqlTable.quote(of.columns(table).stream()
                                                                .filter(column -> !column.startsWith("_sdc"))
                                                                .toList())
                                                        + " FROM " + table)
                                                .stream())
                                .sorted()
                                .toList()));
    }

    @Test
    void thePipeAndTheRunnerGiveIdenticalTables() throws IOException {
        SqlStore piped = anotherStore();
        for (int days : List.of(2, 4)) {
            String config = "{\"days\": " + days + ", \"drift\": true, \"deletes_per_day\": 2}";
            piped.shell("tap-orders-sim --config <(echo '" + config + "') --state <($TARGET --print-state) | $TARGET")
                    .succeeded();
            project(store, "tap: tap-orders-sim, tap_config: " + config, "{}");
            store.shell("singer run").succeeded();
        }
        assertThat(everything(store))
                .containsOnlyKeys("orders", "orders__items", "customers")
                .isEqualTo(everything(piped));
        assertThat(Json.parse(store.shell("singer state get p").succeeded().out()))
                .isEqualTo(piped.state());
        JsonNode streams =
                Json.parse(store.shell("singer runs --json").succeeded().out()).at("/0/streams");
        assertThat(streams.at("/0/variant_columns")).hasToString("[\"amount_cents__v_text\"]");
        assertThat(streams.at("/0/bookmark").asString()).isEqualTo("2026-03-04");
        assertThat(streams.at("/1/deleted").asString())
                .isEqualTo("4")
                .isEqualTo(store.value("SELECT count(_sdc_deleted_at) FROM customers"));
    }

    @Test
    void aDryRunShowsTheChangesAndStoresNothing() {
        project(store, "tap: tap-orders-sim, tap_config: {days: 2, drift: true}", "{}");
        assertThat(store.shell("singer run --dry-run").succeeded().out()).contains("Created the table orders.");
        assertThat(store.folder.toFile().list()).containsExactlyInAnyOrder("singer.yml", "target.json");
        store.shell("singer run").succeeded();
        Map<String, List<String>> before = everything(store);
        project(store, "tap: tap-orders-sim, tap_config: {days: 3, drift: true}", "{}");
        assertThat(store.shell("singer run --dry-run").succeeded().out())
                .contains("added the column channel", "amount_cents__v_text");
        assertThat(everything(store)).isEqualTo(before);
        assertThat(store.value("SELECT count(*) FROM _singer_loads")).isEqualTo("1");
    }

    @Test
    void aCommandThatDiesHalfwayUnderReplaceLeavesTheOldTable() {
        project(store, "tap: [sh, tap.sh]", "{'load_method':'replace'}");
        String start = schema("{'id':{'type':'integer'}}") + "\n";
        Executables.write(
                store.folder.resolve("tap.sh"), "cat <<'E'\n" + start + records("{'id':1}", "{'id':2}") + "\nE");
        store.shell("singer run && singer run").succeeded();
        Executables.write(
                store.folder.resolve("tap.sh"),
                "cat <<'E'\n" + start + record("{'id':3}") + "\n" + state("{'at':3}")
                        + "\nE\necho 'ERROR: the API went away' >&2; exit 1");
        store.shell("singer run").failedNaming("sh exited 1", "the API went away");
        assertThat(store.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
        Result status = store.shell("singer status");
        assertThat(status.exit()).isEqualTo(1);
        assertThat(status.out()).contains("failed", "the API went away");
    }

    static String slowTap() {
        return Json.text(Json.array(Launch.of(SlowTap.class).command()));
    }

    private void assertHoldsWhatOneUnbrokenRunLoads() throws IOException {
        SqlStore unbroken = anotherStore();
        project(unbroken, "tap: " + slowTap() + ", capabilities: [state]", "{}");
        unbroken.shell("singer run").succeeded();
        for (String stream : SlowTap.STREAMS) {
            assertThat(store.contents(stream))
                    .as(stream)
                    .hasSizeGreaterThanOrEqualTo(120)
                    .isEqualTo(unbroken.contents(stream));
        }
    }

    private Process start(String... arguments) throws IOException {
        return Executables.command(
                        store.folder,
                        Stream.concat(
                                        Stream.of(
                                                Executables.BIN
                                                        .resolve("singer")
                                                        .toString(),
                                                "run"),
                                        Stream.of(arguments))
                                .toArray(String[]::new))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** Kills the run when it has logged these words. */
    private static void killAfter(Process run, String words) {
        assertThat(run.errorReader(UTF_8).lines().anyMatch(line -> line.contains(words)))
                .isTrue();
        run.toHandle().destroyForcibly();
        Executables.exitOf(run);
    }

    @Test
    void fourShardsOneOfThemKilledLeaveTheSameTablesAsOneRun() throws Exception {
        project(
                store,
                "tap: " + slowTap() + ", capabilities: [state], tap_config: {checkpoint_rows: 17, row_millis: 25}",
                "{}");
        int victim = IntStream.range(0, 4)
                .filter(index -> new Shard(index, 4).owns("keyless_sorted", Json.object()))
                .findFirst()
                .orElseThrow();
        List<Process> shards = new ArrayList<>();
        for (int index = 0; index < 4; index++) {
            shards.add(start("--shard", index + "/4"));
        }
        killAfter(shards.remove(victim), store.executable() + ": Loaded");
        assertThat(store.shell("singer status").out()).containsPattern("p#" + victim + "/4 +failed");
        assertThat(store.shell("singer runs").out()).contains("Killed before it could finish");
        shards.add(start("--shard", victim + "/4"));
        for (Process shard : shards) {
            String log = new String(shard.getErrorStream().readAllBytes(), UTF_8);
            assertThat(Executables.exitOf(shard)).as(log).isZero();
        }
        assertHoldsWhatOneUnbrokenRunLoads();
        store.shell("singer run").failedNaming("another number of shards");
    }
}
