package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.ofStream;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.client.WireMock;
import dev.singer4j.DataException;
import dev.singer4j.duckdb.DuckDbTarget;
import dev.singer4j.pipeline.Pipeline;
import dev.singer4j.pipeline.RunReport;
import dev.singer4j.protocol.Json;
import dev.singer4j.sqlite.SqliteTarget;
import dev.singer4j.tap.StreamDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The singer executable, and the library under it. {@link RunnerSuite} has what depends on the database. */
class RunnerIT extends Suite<SqliteStore> {
    private static final String SCHEMA = schema("{'id':{'type':'integer'},'email':{'type':'string'}}");

    RunnerIT() {
        super(SqliteStore::new);
    }

    private void write(String name, String text) {
        Executables.write(store.folder.resolve(name), text);
    }

    private void project(String entries) {
        RunnerSuite.project(store, entries, "{}");
    }

    private static String print(String... messages) {
        return "cat <<'E'\n" + String.join("\n", messages) + "\nE\n";
    }

    private void assertNothingIsLeft() throws IOException {
        assertThat(Files.readAllLines(store.folder.resolve("pids")))
                .isNotEmpty()
                .noneMatch(pid -> ProcessHandle.of(Long.parseLong(pid))
                        .flatMap(process -> process.info().command())
                        .isPresent());
    }

    @Test
    void theFirstStepsWork() {
        assertThat(store.shell(
                                "singer init && singer run && singer discover && singer status && singer report && singer usage --price 1000")
                        .succeeded()
                        .out())
                .containsPattern("orders +120 +120 +0 +0 +2026-03-03")
                .containsPattern("orders +order_id +integer +key +yes")
                .containsPattern("orders +ok")
                .containsPattern("orders +180 +1[78]\\d +0.18");
        store.shell("singer init").failedNaming("singer.yml");
        assertThat(store.shell(
                                "source <(singer completion); COMP_WORDS=(singer run or) COMP_CWORD=2; _singer; echo $COMPREPLY")
                        .succeeded()
                        .out())
                .isEqualTo("orders\n");
    }

    @Test
    void flagsTakeThePlaceOfAFile() {
        store.shell(
                        "singer run --tap tap-orders-sim --tap-config <(echo '{\"days\": 1}') --target target-sqlite --target-config target.json && singer status")
                .succeeded();
        assertThat(store.value("SELECT state_id || count(*) FROM _singer_state, orders"))
                .isEqualTo("tap-orders-sim-to-target-sqlite40");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "tap_config: {dayz: 1}|did you mean 'days'",
                "tap_config: {days: '${NO_SUCH}'}|NO_SUCH",
                "selct: [orders]|did you mean 'select'",
                "select: ['!orders.custmer']|matches nothing",
                "select: ['!orders.order_id']|cannot do without",
                "stream_maps: {orders: {v: 'fake.name()'}}|not supported",
                "timeout: soon|such as 90s",
                "metadata: {orders: {custmer: {selected: false}}}|did you mean 'customer'",
                "metadata: {orders: {replicaton-key: x}}|did you mean 'replication-key'",
                "tap: tap-csv|repeats a key"
            })
    void aMistakeIsReportedWithItsLine(String line, String cause) {
        write("singer.yml", "pipelines:\n  p:\n    tap: tap-orders-sim\n    " + line + "\n    target: target-jsonl\n");
        store.shell("singer run").failedNaming("line 4", cause);
    }

    @Test
    void anEnvironmentOverridesSettingsAndSelectionLeavesFieldsOut() {
        write("singer.yml", """
                pipelines:
                  p:
                    tap: tap-orders-sim
                    tap_config: {days: 3, orders_per_day: 10}
                    target: target-sqlite
                    target_config: target.json
                    select: ["orders.*", "!orders.customer"]
                environments:
                  small: {pipelines: {p: {tap_config: {days: "${DAYS}"}}}}
                """);
        store.shell("DAYS=1 singer run --env small").succeeded();
        assertThat(store.tables()).containsExactlyInAnyOrder("orders", "orders__items");
        assertThat(store.columns("orders")).containsExactly("order_id", "updated_at", "amount_cents");
        assertThat(store.value("SELECT count(*) FROM orders")).isEqualTo("10");
    }

    @Test
    void aFrozenStreamFailsTheRunAndTheOthersLoad() {
        RunnerSuite.project(store, "tap: tap-orders-sim, tap_config: {days: 1, drift: true, deletes_per_day: 1}", "{}");
        store.shell("singer run").succeeded();
        RunnerSuite.project(
                store,
                "tap: tap-orders-sim, tap_config: {days: 3, drift: true, deletes_per_day: 1}",
                "{'schema_contract':'freeze'}");
        store.shell("singer run").failedNaming("orders", "frozen");
        assertThat(store.value("SELECT count(_sdc_deleted_at) FROM customers")).isEqualTo("2");
        RunnerSuite.project(store, "tap: tap-orders-sim, tap_config: {days: 3, drift: true, deletes_per_day: 1}", "{}");
        store.shell("singer run").succeeded();
        assertThat(store.value("SELECT count(*) FROM orders")).isEqualTo("120");
    }

    @Test
    void aFullRefreshDoublesNoAppendedRow() {
        write("a.csv", "n\n1\n1\n");
        project("tap: tap-csv, tap_config: {files: [{entity: a, path: a.csv}, {entity: b, path: a.csv}]}");
        assertThat(store.shell("singer run >&2 && singer run --refresh a")
                        .succeeded()
                        .out())
                .containsPattern("a +2 +2")
                .containsPattern("b +0 +0");
        store.shell("singer run --full-refresh && echo 2 >>a.csv && singer run").succeeded();
        assertThat(store.value("SELECT (SELECT count(*) FROM a), count(*) FROM b"))
                .isEqualTo("3|3");
        store.shell("singer run --refresh c").failedNaming("no bookmark for 'c'");
        store.shell("sed -i 's/ p:/ renamed:/' singer.yml && singer run")
                .failedNaming("belongs to", "set the target's state_id to 'p'");
    }

    @Test
    void pipelinesThatShareATableKeepEachOthersRows() {
        for (int id : List.of(1, 2)) {
            SqliteStore source = new SqliteStore(store.folder.resolve("source" + id));
            source.folder.toFile().mkdir();
            source.execute(
                    "CREATE TABLE t (id INTEGER PRIMARY KEY, u INTEGER)",
                    "INSERT INTO t VALUES (" + id + ", 1)",
                    "CREATE TABLE k (n)",
                    "INSERT INTO k VALUES (1)");
        }
        String pipeline = "%s: {tap: tap-sql, tap_config: {url: 'sqlite:source%d/"
                + store.file().getFileName() + "'}, target: target-sqlite, target_config: {database: "
                + store.file().getFileName() + ", shared_table: true}, %s}\n";
        write(
                "singer.yml",
                "pipelines:\n  "
                        + String.join(
                                "  ",
                                pipeline.formatted("a", 1, "select: [t]"),
                                pipeline.formatted("b", 2, "select: [t]"),
                                pipeline.formatted("c", 1, "select: [k], metadata: {k: {replication-key: n}}"),
                                pipeline.formatted("d", 1, "select: [k], metadata: {k: {replication-key: n}}")));
        store.shell("singer run && singer run a b").succeeded();
        assertThat(store.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
        assertThat(store.shell("singer runs --json").out()).doesNotContainPattern("\"deleted\" : [^0]");

        store.shell("singer run d --full-refresh").succeeded();
        assertThat(store.value("SELECT count(*) FROM k")).isEqualTo("2");
    }

    @Test
    void noRetryOrShardDoublesRows() {
        write("tap.sh", print(SCHEMA, record("{'id':1}"), ofStream("u", SCHEMA), state("{'u':1}")) + "sleep 1; exit 1");
        project("tap: sh tap.sh, capabilities: [state], retries: 1");
        assertThat(store.shell("singer run").failedNaming("exited 1").err()).contains("Trying again");
        store.shell("singer run --shard 0/2").failedNaming("every shard");
        assertThat(store.value("SELECT count(*) FROM t")).isEqualTo("1");
    }

    @Test
    void aCommandGetsItsCatalogAndStateAndIsHeldToTheChoices() {
        write(
                "tap.sh",
                """
                case $* in
                  *--help*) echo 'usage: tap [--properties FILE]' ;;
                  *--discover*) echo '{"streams": [{"tap_stream_id": "t", "stream": "t", "schema": {"properties": {"id": {}, "email": {}}}}]}' ;;
                  *) echo "$*" >arguments; cp "$4" catalog.json; stat -c %a "${2%/*}" >mode; [ -z "$6" ] || cp "$6" state.json; sed -i s/first-token/rotated-token/ "$2"; cat "$2" >&2; cp "$2" config.json
                """ + print(SCHEMA, record("{'id':1,'email':'a@b'}"), state("{'bookmarks':{'t':{'id':1}}}")) + "esac");
        project(
                "tap: sh tap.sh, tap_config: {refresh_token: first-token}, select: ['!t.email'], metadata: {t: {replication-key: id}}, stream_maps: {t: {__alias__: u}}");
        Result result = store.shell(
                        "mkdir tmp; export TMPDIR=$PWD/tmp; singer run && sed -i 's/; sed -i [^;]*//' tap.sh && singer run && cat arguments mode state.json config.json catalog.json; ls tmp")
                .succeeded();
        assertThat(result.out())
                .contains(
                        "--properties",
                        "700\n{\"bookmarks\":{\"t\":{\"id\":1}}}{\"refresh_token\":\"rotated-token\"}",
                        "\"replication_method\":\"INCREMENTAL\"",
                        "\"selected\":false")
                .endsWith("}");
        assertThat(result.err()).doesNotContain("first-token");
        assertThat(store.columns("u")).containsExactly("id");
    }

    @Test
    void anotherProjectsTargetHasItsStateKeptInTheProject() {
        write("target.sh", "tee -a lines | sed -n 's/^{\"type\":\"STATE\",\"value\":\\(.*\\),\"x-singer4j.*/\\1/p'");
        write(
                "singer.yml",
                "pipelines: {p: {tap: tap-orders-sim, target: sh target.sh, select: [orders]}, q: {tap: tap-orders-sim, target: sh target.sh}}");
        assertThat(store.shell("singer run p p >&2 && grep -c RECORD lines")
                        .succeeded()
                        .out())
                .isEqualTo("120\n");
        store.shell(
                        "singer run q && singer run q --full-refresh --select customers && singer state get q | grep -q 2026-03-03")
                .succeeded();
        store.shell("singer run q --shard 0/2").failedNaming("another number of shards");
        write(
                "meltano.json",
                "{\"completed\": {\"singer_state\": {\"bookmarks\": {\"a\": 1, \"b\": 1}}}, \"partial\": {\"singer_state\": {\"bookmarks\": {\"b\": 2}}}}");
        assertThat(store.shell("""
                set -e; singer state import q meltano.json; singer state export >all.json; singer state clear q --stream a; singer state get q
                singer state set q '{"x": 1}'; singer state get q; singer state clear p; singer state get p; singer state import all.json; singer state get q
                """).succeeded().out().lines())
                .containsExactly("{\"bookmarks\":{\"b\":2}}", "{\"x\":1}", "{}", "{\"bookmarks\":{\"a\":1,\"b\":2}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exit 3", "exit 0"})
    void whenTheTargetEndsTheTapIsStopped(String ending) throws IOException {
        write("tap.sh", "echo $$ >>pids; " + print(SCHEMA) + "trap '' TERM PIPE; sleep 600 & echo $! >>pids; wait");
        write(
                "singer.yml",
                "pipelines: {p: {tap: sh tap.sh, capabilities: [], target: [sh, -c, 'read line; " + ending + "']}}");
        store.shell("singer run").failedNaming("sh " + ending.replace("exit", "exited"));
        assertNothingIsLeft();
    }

    @Test
    void aTapThatExitsZeroAtTheTimeLimitHasNotFinished() throws IOException {
        write(
                "tap.sh",
                "echo $$ >>pids; trap 'exit 0' TERM; " + print(SCHEMA, record("{'id':1}"))
                        + "sleep 600 & echo $! >>pids; wait");
        project("tap: sh tap.sh, capabilities: [], timeout: 2s");
        store.shell("singer run").failedNaming("time limit");
        assertThat(store.tables()).isEmpty();
        assertNothingIsLeft();
    }

    @Test
    void aPipelineRunsOnceAtATimeAndASignalIsRecorded() throws IOException {
        write("tap.sh", "echo $$ >>pids; echo >started; exec sleep 600");
        project("tap: sh tap.sh, capabilities: []");
        Result result = store.shell(
                "mkfifo started; singer run & read <started; singer status; singer run; kill $!; wait $!; echo exit $?; singer runs");
        assertThat(result.out()).contains("running", "exit 143", "Stopped by a signal");
        assertThat(result.err()).contains("already running");
        assertNothingIsLeft();
    }

    @Test
    void aKilledRunnerLeavesNeitherItsTapNorItsConfig() throws IOException {
        write("tap.sh", "echo $$ >>pids; echo >started; exec sleep 600");
        project("tap: sh tap.sh, capabilities: []");
        store.shell("""
                mkdir tmp; mkfifo started; TMPDIR=$PWD/tmp singer run & read <started
                until grep -qsa "singer-[g]uard.$(cat pids)" /proc/[0-9]*/cmdline; do sleep 0.05; done
                kill -9 $!; until [ -z "$(ls tmp)" ]; do sleep 0.05; done; sleep 0.2
                """).succeeded();
        assertNothingIsLeft();
    }

    @Test
    void aRetryResumesFromTheStoredState() {
        write(
                "tap.sh",
                print(SCHEMA) + "if [ -z \"$4\" ]; then "
                        + print(record("{'id':1}"), state("{'id':1}"), record("{'id':2}")) + "exit 1; fi\n"
                        + print(record("{'id':2}"), state("{'id':2}")));
        project("tap: sh tap.sh, capabilities: [state], retries: 1");
        assertThat(store.shell("singer run").succeeded().out()).containsPattern("t +2 +2");
        assertThat(store.rows("SELECT id FROM t")).containsExactly("1", "2");
    }

    @Test
    void aDryRunThatStartsOverCountsEachRecordOnce() {
        write(
                "tap.sh",
                print(SCHEMA, record("{'id':1}"), state("{'id':1}"))
                        + "if [ ! -e tried ]; then touch tried; exit 1; fi\n"
                        + print(record("{'id':2}"), state("{'id':2}")));
        project("tap: sh tap.sh, capabilities: [state], retries: 1");
        String out = store.shell("singer run --dry-run").succeeded().out();
        assertThat(out).containsPattern("t +2 +2");
        assertThat(out.lines()).doesNotHaveDuplicates();
    }

    @Test
    void theWebhookHearsOfFailuresDriftAndRejectsButNoSecret() {
        try (MockApi slack = new MockApi()) {
            slack.serveInTurn("/hook", WireMock.ok());
            RunnerSuite.project(
                    store,
                    "tap: sh tap.sh, capabilities: [], tap_config: {password: hunter2-x}, webhook: '" + slack.base()
                            + "/hook'",
                    "{'keys':'id','on_bad_record':'quarantine'}");
            for (String script : List.of(
                    print(SCHEMA, record("{'id':1}")),
                    print(SCHEMA, record("{'id':2,'new':1}"), record("{'id':null}")),
                    "echo '<!here> bad hunter2-x' >&2; exit 1")) {
                write("tap.sh", script);
                store.shell("singer run");
            }
            assertThat(slack.findAll(WireMock.postRequestedFor(WireMock.anyUrl())).stream()
                            .map(request -> Json.parse(request.getBodyAsString())
                                    .get("text")
                                    .asString()))
                    .satisfiesExactly(
                            text -> assertThat(text).contains("added the column new", "1 rejected"),
                            text -> assertThat(text).contains("failed", "&lt;!here&gt; bad ***"));
            assertThat(store.shell("singer report >&2; cat singer-report.html; ! grep -r hunter2 .singer")
                            .succeeded()
                            .out())
                    .contains("1 of 1 pipelines needs", "&lt;!here&gt;", "added the column new");
        }
    }

    @Test
    void aPipelineIsStaleAfterItsFreshness() {
        project("tap: tap-orders-sim, freshness: 0s");
        Result result = store.shell("singer status; singer run >&2; singer status");
        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out()).containsSubsequence("never run", "stale");
    }

    @Test
    void theArchiveRunsTheMainJobElsewhereWithoutRoot(@TempDir Path open) throws IOException {
        Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
        Result result = Executables.shell(open, """
                mkdir 'a b' && cp -r '%s'/{bin,lib,libexec} 'a b'
                as=; [ "$(id -u)" = 0 ] && as='setpriv --reuid=65534 --regid=65534 --clear-groups'
                $as sh -c '"a b/bin/singer" init && "a b/bin/singer" run'
                """.formatted(Executables.ROOT.resolve("dist")));
        assertThat(result.succeeded().out()).contains("orders: succeeded");
    }

    record Order(long id, Instant updatedAt, double weight, List<String> tags) {}

    @Test
    void anIterableLoadsIncrementallyFromJava() {
        StreamDefinition orders = StreamDefinition.named("orders").keys("id").cursor("updated_at");
        List<Object> rows = new ArrayList<>(List.of(new Order(1, Instant.EPOCH, 0.1, List.of("a"))));
        DuckDbStore duck = new DuckDbStore(store.folder);
        assertThat(Pipeline.load(
                                orders,
                                rows,
                                new DuckDbTarget(),
                                Map.of("path", duck.file().toString()))
                        .loaded())
                .isEqualTo(1);
        rows.add(Map.of("id", 1, "updated_at", "2026-03-01T00:00:00Z", "weight", 0.25f));
        RunReport report = Pipeline.load(orders, rows, new DuckDbTarget(), Map.of("path", duck.file()));
        assertThat(List.of(
                        report.loaded(),
                        report.streams()
                                .get(0)
                                .bookmark()
                                .path("replication_key_value")
                                .asString()))
                .containsExactly(1L, "2026-03-01T00:00:00Z");
        assertThat(duck.rows("SELECT id, weight FROM orders")).containsExactly("1|0.25");
        assertThatThrownBy(() -> Pipeline.load(
                        orders.hint("load_method", "scd2"),
                        List.of(Map.of("updated_at", 1)),
                        new SqliteTarget(),
                        Map.of("database", store.file())))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("'id'");
    }
}
