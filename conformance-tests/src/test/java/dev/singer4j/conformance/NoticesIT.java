package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.ofStream;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A doubt reaches the summary, the history, the status, the report and the webhook. */
class NoticesIT extends Suite<SqliteStore> {
    private SqliteStore source;

    NoticesIT() {
        super(SqliteStore::new);
    }

    private void project(String entries) throws IOException {
        source = anotherStore();
        source.execute(
                "CREATE TABLE a (id INTEGER PRIMARY KEY)", "INSERT INTO a VALUES (1), (2), (3)",
                "CREATE TABLE b (id INTEGER PRIMARY KEY, v INTEGER)", "INSERT INTO b VALUES (1, 1)",
                "CREATE TABLE z (id INTEGER PRIMARY KEY)", "INSERT INTO z VALUES (1)");
        RunnerSuite.project(store, "tap: tap-sql, tap_config: {url: 'sqlite:" + source.file() + "'}" + entries, "{}");
        store.shell("singer run && singer status").succeeded();
    }

    @Test
    void anErrorNamesItsRowWithoutALineNumber() throws IOException {
        project("");
        source.execute("INSERT INTO b VALUES (41, 'private')");
        RunnerSuite.project(
                store,
                "tap: tap-sql, tap_config: {url: 'sqlite:" + source.file() + "'}",
                "{'schema_contract':'freeze'}");
        assertThat(store.shell("singer run").failedNaming("stream 'b' (id 41)").err())
                .doesNotContain("private");
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTPError: 401 Client Error", "FATAL:  password authentication failed for user x"})
    void aCommandWhoseLoginIsRefusedIsNotTriedAgain(String complaint) throws IOException {
        Files.writeString(store.folder.resolve("tap.sh"), "echo try >>tries; echo '" + complaint + "' >&2; exit 1");
        RunnerSuite.project(store, "tap: sh tap.sh, capabilities: [state], retries: 2", "{}");
        store.shell("singer run").failedNaming(complaint);
        assertThat(store.folder.resolve("tries")).hasContent("try");
    }

    @Test
    void theRunAfterARefreshRepeatsNoRowAtTheBookmark() throws IOException {
        RunnerSuite.project(store, "tap: sh tap.sh, capabilities: [state]", "{}");
        Files.writeString(
                store.folder.resolve("tap.sh"),
                "echo '" + Messages.with(schema("n:integer"), "{'bookmark_properties':['n']}") + "'\n"
                        + "[ -n \"$4\" ] || echo '" + record("{'n':1}") + "'\necho '" + record("{'n':2}") + "'\necho '"
                        + state("{'bookmarks':{'t':{'n':2}}}") + "'");
        store.shell("singer run && singer run --full-refresh && singer run").succeeded();
        assertThat(store.rows("SELECT n FROM t ORDER BY n")).containsExactly("1", "2");
    }

    private JsonNode lastRun() {
        return Json.parse(
                        store.shell("singer runs --json --limit 1").succeeded().out())
                .get(0);
    }

    @Test
    void aVanishedStreamStandsUntilItIsDismissedOrBack() throws IOException {
        WireMockServer hook =
                new WireMockServer(WireMockConfiguration.options().dynamicPort().bindAddress("127.0.0.1"));
        hook.start();
        try {
            hook.stubFor(WireMock.post("/hook").willReturn(WireMock.ok()));
            project(", webhook: 'http://127.0.0.1:" + hook.port() + "/hook'");
            source.execute("ALTER TABLE b RENAME TO c");
            assertThat(store.shell("singer run").succeeded().out())
                    .contains("Stream 'b': The source no longer offers it");
            assertThat(lastRun().at("/notices/0/kind").asString()).isEqualTo("vanished_stream");
            Result status = store.shell("singer report && singer status");
            assertThat(status.exit()).isEqualTo(1);
            assertThat(status.out()).containsPattern("p +notice").contains("no longer offers");
            assertThat(Files.readString(store.folder.resolve("singer-report.html")))
                    .contains("Standing notices", "no longer offers");
            store.shell("singer status --dismiss p && singer run && singer status")
                    .succeeded();
            assertThat(hook.getAllServeEvents())
                    .singleElement()
                    .satisfies(event ->
                            assertThat(event.getRequest().getBodyAsString()).contains("no longer offers"));
        } finally {
            hook.stop();
        }
        source.execute("CREATE TABLE b (id INTEGER PRIMARY KEY)");
        store.shell("singer run && singer status").succeeded();
        source.execute("DROP TABLE z");
        assertThat(store.shell("singer run; singer status").exit()).isEqualTo(1);
        source.execute("CREATE TABLE z (id INTEGER PRIMARY KEY)");
        store.shell("singer run && singer status").succeeded();
    }

    @Test
    void aNewVariantAndAMassRetirementLeaveTheStatusAlone() throws IOException {
        project("");
        source.execute("DELETE FROM a WHERE id > 1", "UPDATE b SET v = '12 pcs'");
        store.shell("singer run && singer status").succeeded();
        assertThat(lastRun()
                        .get("notices")
                        .valueStream()
                        .map(notice -> notice.get("kind").asString() + " " + notice.get("rows")))
                .containsExactlyInAnyOrder("mostly_retired 2", "new_variant 0");
    }

    @Test
    void streamRunsOnlyThatStream() throws IOException {
        project("");
        source.execute("INSERT INTO a VALUES (4)", "DELETE FROM b");
        store.shell("singer run --stream a && singer status").succeeded();
        assertThat(lastRun().get("streams").findValuesAsString("stream")).containsExactly("a");
        assertThat(store.value("SELECT count(*), (SELECT count(*) FROM b WHERE _sdc_deleted_at IS NULL) FROM a"))
                .isEqualTo("4|1");
        store.shell("singer run --stream aa").failedNaming("no stream 'aa'");
    }

    @Test
    void aRefreshCountsWhatItRemoves() {
        Executables.write(store.folder.resolve("a.csv"), "n\n1\n2\n3\n");
        RunnerSuite.project(store, "tap: tap-csv, tap_config: {files: [{entity: a, path: a.csv}]}", "{}");
        store.shell("singer run && printf 'n\\n3\\n' >a.csv && singer run --refresh a")
                .succeeded();
        assertThat(lastRun().at("/streams/0/deleted").asInt()).isEqualTo(3);
        assertThat(lastRun().at("/notices/0/rows").asInt()).isEqualTo(2);
    }

    @Test
    void aRefusedTableStopsNoOther() throws IOException {
        project("");
        source.execute(
                "DROP TABLE b",
                "CREATE TABLE b (id INTEGER, v INTEGER PRIMARY KEY)",
                "INSERT INTO a VALUES (4)",
                "INSERT INTO z VALUES (2)");
        store.shell("singer run").failedNaming("table b");
        assertThat(store.value("SELECT count(*), (SELECT count(*) FROM z) FROM a"))
                .isEqualTo("4|2");
    }

    @Test
    void aBadRecordOfAnotherProjectsTapStopsNoOtherStreamAndStandsInQuarantine() {
        String keyed = schema("id:integer", "id");
        Executables.write(
                store.folder.resolve("tap.sh"),
                "cat <<'E'\n"
                        + String.join(
                                "\n",
                                ofStream("u", keyed, record("{'id':1}")),
                                keyed,
                                records("{'id':1}", "{'v':2}"),
                                state("{'bookmarks':{'t':{'n':1},'u':{'n':1}}}"))
                        + "\nE\n");
        RunnerSuite.project(store, "tap: sh tap.sh, capabilities: [state]", "{}");
        store.shell("singer run").failedNaming("stream 't'", "key field");
        assertThat(store.tables()).containsExactly("u");
        assertThat(store.shell("singer state get p").out()).contains("\"u\"").doesNotContain("\"t\"");
        RunnerSuite.project(store, "tap: sh tap.sh, capabilities: [state]", "{'on_bad_record':'quarantine'}");
        store.shell("singer run").succeeded();
        assertThat(store.shell("singer status --json").out()).contains("rejected_records", "\"healthy\" : false");
    }
}
