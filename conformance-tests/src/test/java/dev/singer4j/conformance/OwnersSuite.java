package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.activate;
import static dev.singer4j.conformance.Messages.end;
import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.ofStream;
import static dev.singer4j.conformance.Messages.ours;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.snapshot;
import static dev.singer4j.conformance.Messages.state;
import static dev.singer4j.conformance.Messages.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table has one owner, unless it is shared; and one stream's trouble is its own. */
abstract class OwnersSuite extends Suite<SqlStore> {
    private static final String KEYED = schema("id:integer v:string", "id");

    OwnersSuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    private void as(String stateId, String settings) {
        store.configure("{'state_id':'" + stateId + "'" + settings + "}");
    }

    private static String row(int id) {
        return record("{'id':" + id + ",'v':'x','l':[" + id + "]}");
    }

    private List<String> ids(String table) {
        return store.rows("SELECT id FROM " + table + " ORDER BY id");
    }

    @Test
    void aPrefixLeadsIntoNobodyElsesTable() {
        store.load(ofStream("crm_t", KEYED, row(1)));
        as("default", ",'table_prefix':'crm_'");
        store.tryLoad(KEYED, row(2)).failedNaming("crm_t belongs to");
        assertThat(ids("crm_t")).containsExactly("1");
    }

    @Test
    void aReplayedRowIsThatOfThePipelineThatRejectedIt() {
        as("a", ",'schema_contract':{'columns':'discard_row'}");
        store.load(KEYED, row(1));
        store.load(KEYED, record("{'id':2,'new':1}"));
        as("default", "");
        store.run("", "--replay-rejects").succeeded();
        as("b", ",'shared_table':true,'load_method':'replace'");
        store.load(snapshot(KEYED), row(7), end("{}"));
        assertThat(ids("t")).containsExactly("1", "2", "7");
    }

    @Test
    void historyIsNotStoredWithoutTheStateThatCoversIt() {
        store.configure("{'streams':{'t':{'load_method':'scd2'}}}");
        String changes = records("{'id':1,'v':'new'}", "{'id':1,'v':'paid'}");
        String state = state("{'bookmarks':{'t':{'n':2}}}");
        store.tryLoad(KEYED, ofStream("bad", KEYED, record("{'v':'no key'}")), changes, state)
                .failedNaming("bad");
        store.load(KEYED, ofStream("bad", KEYED, row(1)), changes, state);
        assertThat(store.rows("SELECT v FROM t ORDER BY _valid_from")).containsExactly("new", "paid");
    }

    @Test
    void aSecondPipelineIsRefusedUntilItHasAPrefix() {
        as("a", "");
        store.load(snapshot(KEYED), row(1), end("{'bookmarks':{'t':{'n':1}}}"));
        as("b", "");
        store.tryLoad(snapshot(KEYED), row(1), end("{}"))
                .failedNaming("'a'", "state_id", "table_prefix", "shared_table");
        store.tryLoad(KEYED, row(1)).failedNaming("table_prefix");
        as("a", ",'table_prefix':'B_','on_bad_record':'quarantine'");
        assertThat(store.state()).isEqualTo(json("{}"));
        store.load(snapshot(KEYED), row(2), record("{'v':'no key'}"), end("{}"));
        assertThat(store.run("", "--replay-rejects").succeeded().err()).contains("Replayed 1 records");
        assertThat(store.tables()).containsExactlyInAnyOrder("t", "t__l", "b_t", "b_t__l");
        assertThat(ids("t")).containsExactly("1");
        assertThat(ids("b_t")).containsExactly("2");
    }

    @Test
    void aDroppedTableIsAnyonesToLoad() {
        as("a", "");
        store.load(KEYED, record("{'id':1}"));
        store.execute("DROP TABLE t");
        as("b", "");
        store.load(KEYED, record("{'id':2}"));
        as("a", "");
        store.tryLoad(KEYED, record("{'id':1}")).failedNaming("'b'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "replace", "scd2"})
    void inASharedTableEachKeepsToItsOwnRows(String method) {
        String shared = ",'shared_table':true,'hard_delete':true,'load_method':'" + method + "'";
        as("a", shared);
        store.load(KEYED, row(1), row(2), activate(1));
        as("b", shared);
        store.load(KEYED, row(3), row(4), activate(7));
        store.load(KEYED, row(3), activate(8));
        store.load(snapshot(KEYED), row(5), end("{}"));
        store.tryLoad(KEYED, row(2), activate(9)).failedNaming("id 2", "shared table");
        String current = method.equals("scd2") ? "t WHERE _valid_to IS NULL" : "t";
        assertThat(ids(current)).containsExactly("1", "2", "5");
        assertThat(store.rows("SELECT value FROM t__l WHERE value < 3")).hasSize(2);
    }

    @Test
    void suggestedKeysAreForANewTableOnly() {
        String suggested = with(KEYED, "{'x-singer4j':{'tap':'tap-a','suggested_keys':true}}");
        store.configure("{'allow_repeats':true}");
        store.load(ours(schema("id:integer")), row(1), row(1), end("{}"));
        store.load(suggested, row(1), ofStream("u", suggested, row(1), row(1)), end("{}"));
        assertThat(ids("t")).hasSize(3);
        assertThat(ids("u")).hasSize(1);
    }

    private static String bookmarks(int a, int bad, int z) {
        return "{'bookmarks':{'a':{'n':" + a + "},'bad':{'n':" + bad + "},'z':{'n':" + z + "}}}";
    }

    /** The rows of the refused stream lie between the others', which are not committed yet. */
    private Result loadAround(String schemaOfBad, String recordOfBad, String lastState) {
        String keyless = schema("id:integer");
        return store.tryLoad(
                ofStream("a", keyless, row(2)),
                ofStream("bad", schemaOfBad, row(2)),
                ofStream("z", KEYED, row(2)),
                ofStream("bad", recordOfBad),
                ofStream("a", row(3)),
                state(lastState));
    }

    private void loadFirst() {
        store.load(
                ofStream("a", schema("id:integer"), row(1)),
                ofStream("bad", KEYED, row(1)),
                ofStream("z", KEYED, row(1)),
                state(bookmarks(1, 1, 1)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"key", "record", "contract", "database"})
    void theOtherStreamsLoadWhenOneIsRefused(String cause) {
        store.configure("{'streams':{'bad':{'schema_contract':{'columns':'freeze'}}}}");
        loadFirst();
        if (cause.equals("database")) {
            store.execute("CREATE UNIQUE INDEX mine ON bad (v)");
        }
        Result result = loadAround(
                cause.equals("key") ? schema("id:integer v:string", "v") : KEYED,
                cause.equals("record")
                        ? record("{'v':'no key'}")
                        : cause.equals("contract") ? record("{'id':3,'w':1}") : row(3),
                bookmarks(2, 2, 2));
        result.failedNaming(cause.equals("database") ? "onstraint" : "bad");
        assertThat(ids("a")).containsExactly("1", "2", "3");
        assertThat(ids("z")).containsExactly("1", "2");
        assertThat(ids("bad")).containsExactly("1");
        assertThat(store.state()).isEqualTo(json(bookmarks(2, 1, 2)));
        assertThat(result.lines()).containsExactly(store.state());
        assertThat(store.rows("SELECT status FROM _singer_loads WHERE load_id > 1"))
                .containsOnly("failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'offset':5}", "{'bookmarks':{'a':{'lsn':5},'bad':{'lsn':5},'z':{'lsn':5}}}"})
    void streamsBehindOnePositionFailTogether(String shared) {
        loadFirst();
        loadAround(KEYED, record("{'v':'no key'}"), shared).failedNaming("bad");
        assertThat(ids("a")).containsExactly("1");
        assertThat(store.state()).isEqualTo(json(bookmarks(1, 1, 1)));
    }

    @Test
    void aParentDoesNotMoveOnWithoutItsRefusedChild() {
        loadFirst();
        String moved = "{'bookmarks':{'a':{'n':2},'bad':{},'z':{'n':2}}}";
        loadAround(KEYED, record("{'v':'no key'}"), moved).failedNaming("bad");
        assertThat(ids("z")).containsExactly("1", "2");
        assertThat(store.state()).isEqualTo(json(bookmarks(1, 1, 1)));
        loadAround(KEYED, row(3), moved).succeeded();
        assertThat(ids("a")).containsExactly("1", "2", "3");
        assertThat(ids("bad")).containsExactly("1", "2", "3");
    }

    @Test
    void aLongInputIsLoadedAgainFromItsLastCommit() {
        String filler = "x".repeat(2000);
        IntFunction<String> rows = from -> ofStream(
                "a",
                records(IntStream.range(from, from + 3000)
                        .mapToObj(i -> "{'id':" + i + ",'v':'" + filler + "'}")
                        .toArray(String[]::new)));
        String keyless = ours(schema("id:integer"));
        Result result = store.tryLoad(
                ofStream("early", keyless, row(1)),
                with(state("{'bookmarks':{'early':{'n':1}}}"), "{'x-singer4j':{'finished':['early']}}"),
                ofStream("a", keyless),
                rows.apply(0),
                ofStream("bad", ours(KEYED), row(1), record("{'v':'no key'}")),
                ofStream("worse", ours(KEYED), record("{'v':'no key'}")),
                rows.apply(3000),
                with(
                        end("{'bookmarks':{'early':{'n':2},'a':{'n':1},'bad':{'n':1}}}"),
                        "{'x-singer4j':{'finished':['a','bad'],'end':true}}"));
        result.failedNaming("'bad' on line 3007", "'worse' on line 3009");
        assertThat(store.value("SELECT count(*), count(DISTINCT id), (SELECT count(*) FROM early) FROM a"))
                .isEqualTo("6000|6000|1");
        assertThat(store.state()).isEqualTo(json("{'bookmarks':{'early':{'n':2},'a':{'n':1}}}"));
    }

    @Test
    void aRereadThatTheUserDidNotAskForRetiresNothing() {
        store.load(snapshot(KEYED), row(1), row(2), end("{'bookmarks':{'t':{'n':2}}}"));
        store.execute("DROP TABLE t__l");
        store.load(snapshot(KEYED), row(2), end("{'bookmarks':{'t':{'n':2}}}"));
        assertThat(ids("t WHERE _sdc_deleted_at IS NULL")).containsExactly("1", "2");
    }
}
