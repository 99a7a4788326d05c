package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.schema;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.WireMock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Selecting from, and checking, streams whose fields only their records tell. */
class SelectIT extends Suite<SqliteStore> {
    private final MockApi api = new MockApi();

    SelectIT() {
        super(SqliteStore::new);
    }

    @AfterEach
    void stopApi() {
        api.close();
    }

    private void serve(String endpoint, String rows) {
        api.stubFor(WireMock.get(WireMock.urlPathEqualTo("/v1/t")).willReturn(MockApi.body(rows)));
        Executables.write(
                store.folder.resolve("tap.yml"),
                "{client: {base_url: '" + api.base() + "'}, resources: [{name: t, primary_key: id, endpoint: {"
                        + endpoint + "}}]}");
    }

    private Result run(String tap, String select) {
        RunnerSuite.project(store, "tap: " + tap + ", tap_config: tap.yml" + select, "{}");
        return store.shell("singer run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tap-rest", "[tap-rest]"})
    void onlyWhatIsExcludedIsDroppedAndTheSourceIsReadOnce(String tap) {
        String cursor = "incremental: {cursor_path: id}";
        String select = ", select: ['!t.*token', '!t.owner.mail']";
        serve(cursor, "[{'id':1,'token':'x'},{'id':2,'owner':{'name':'Ann','mail':'x'}}]");
        run(tap, select).succeeded();
        serve(cursor, "[{'id':3,'size':5,'api_token':'x','owner':{'age':7}}]");
        run(tap, select).succeeded();
        assertThat(store.columns("t")).containsExactlyInAnyOrder("id", "owner__name", "size", "owner__age");
        assertThat(store.rows("SELECT size, owner__age FROM t WHERE id = 3")).containsExactly("5|7");
        assertThat(api.requests("/t")).isEqualTo(2);
    }

    @Test
    void aCommandIsReadOnceWithoutSelectToo() {
        serve("", "[{'id':1,'name':'Ann'}]");
        run("[tap-rest]", "").succeeded();
        assertThat(store.rows("SELECT id, name FROM t")).containsExactly("1|Ann");
        assertThat(api.requests("/t")).isEqualTo(1);
    }

    @Test
    void anExcludedFieldMayBeAbsentForADayButNotMisspelt() {
        serve("", "[{'id':1,'phone':'x'}]");
        run("tap-rest", ", select: ['!t.phone']").succeeded();
        run("tap-rest", ", select: ['!t.phome']").failedNaming("!t.phome");
        serve("", "[{'id':2}]");
        run("tap-rest", ", select: ['!t.phone']").succeeded();
        assertThat(store.rows("SELECT id FROM t")).containsExactly("1", "2");
        assertThat(store.columns("t")).containsExactly("id");
    }

    @Test
    void aListOfFieldsKeepsTheKeyAndLetsNoOtherThrough() {
        serve("", "[{'id':1,'name':'Ann','pin':1,'owner':{'city':'Oslo','pin':1},'cards':[{'pin':1}]}]");
        run("tap-rest", ", select: [t.name, t.owner.city]").succeeded();
        assertThat(store.columns("t")).containsExactly("id", "name", "owner__city");
        assertThat(store.tables()).containsExactly("t");
    }

    @Test
    void soItDoesForFilesWhoseKeyIsFoundInThem() {
        Executables.write(store.folder.resolve("a.csv"), "ID,name,pin\n1,Ann,7\n");
        Executables.write(store.folder.resolve("tap.yml"), "files: [{entity: t, path: a.csv, keys: [id]}]");
        run("tap-csv", ", select: [t.name]").succeeded();
        assertThat(store.columns("t")).containsExactly("id", "name");
    }

    @ParameterizedTest
    @CsvSource({"!t.pim,matches nothing", "!t.id,cannot do without"})
    void aPatternThatCannotHoldStoresNothing(String pattern, String cause) {
        serve("incremental: {cursor_path: id, row_order: asc}", "[{'id':1,'pin':7},{'id':2,'pin':8}]");
        store.shell("sed -i 's/^{/{checkpoint_rows: 1, /' tap.yml").succeeded();
        run("tap-rest", ", select: ['" + pattern + "']").failedNaming(pattern, cause);
        assertThat(store.state()).isEmpty();
    }

    @Test
    void patternsHoldForWhatAnotherProjectsTapDoesNotDeclare() {
        Executables.write(store.folder.resolve("tap.yml"), "{}");
        String declared = schema("id:integer name:string old_token:string", "id");
        Executables.write(
                store.folder.resolve("tap.sh"),
                "case $3 in --discover) echo '{\"streams\":[" + declared + "]}';; *) echo '" + declared + "'; echo '"
                        + record("{'id':1,'name':'Ann','new_token':'x','size':5}") + "';; esac");
        run("[sh, tap.sh], capabilities: [discover, catalog]", ", select: ['!t.*_token']")
                .succeeded();
        assertThat(store.columns("t")).containsExactly("id", "name", "size");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "[]|",
                "[{'id':1,'at':'2026-03-01T10:00:00+0000','log':[{'at':'2026-03-01T10:00:00.5-0330'}]}]|--strict"
            })
    void ourOwnOutputPassesTheCheck(String rows, String flag) {
        serve("", rows);
        store.shell("singer-check tap " + (flag == null ? "" : flag) + " --config tap.yml -- tap-rest >&2")
                .succeeded();
    }
}
