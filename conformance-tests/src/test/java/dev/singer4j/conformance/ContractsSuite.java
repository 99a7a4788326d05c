package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.END;
import static dev.singer4j.conformance.Messages.activate;
import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.ofStream;
import static dev.singer4j.conformance.Messages.ours;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static dev.singer4j.conformance.Messages.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Schema contracts, quarantine and replay. */
abstract class ContractsSuite extends Suite<SqlStore> {
    private static final String KEYED = schema("id:integer n:integer", "id");
    private static final String FIRST = record("{'id':1,'n':1,'l':[{'a':1},{'a':2,'b':2}]}");

    ContractsSuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    private void contract(String json) {
        store.configure("{'schema_contract':" + json + "}");
    }

    private void replay() {
        store.configure("{}");
        store.run("", "--replay-rejects").succeeded();
    }

    @Test
    void theFirstLoadSetsTheShapeAndLaterChangesAreNamed() {
        contract("{'columns':'freeze'}");
        store.load(KEYED, FIRST, state("{'n':1}"));
        store.tryLoad(KEYED, record("{'id':2,'o':{'channel':'app'}}"), state("{'n':2}"))
                .failedNaming("'t'", "line 2", "'o.channel'", "text", "'columns' frozen");
        store.tryLoad(KEYED, record("{'id':2,'l':[{'c':1}]}")).failedNaming("'l.c'");
        store.tryLoad(KEYED, record("{'id':2,'more':[1]}")).failedNaming("'more'", "a list");
        store.tryLoad(KEYED, record("{'id':2,'n':'two'}")).failedNaming("'n'", "from integer to text");
        store.tryLoad(schema("id:integer extra:date", "id")).failedNaming("SCHEMA", "'extra'", "date");
        store.load(KEYED, record("{'id':3,'unset':null}"));
        assertThat(store.state()).isEqualTo(json("{'n':1}"));
        assertThat(store.columns("t")).containsExactly("id", "n");

        store.configure("{}");
        store.load(KEYED, record("{'id':2,'o':{'channel':'app'}}"), state("{'n':2}"));
        assertThat(store.rows("SELECT id, o__channel FROM t ORDER BY id")).containsExactly("1|null", "2|app", "3|null");
    }

    @Test
    void frozenTypesStopWideningButNotNewColumns() {
        contract("{'data_type':'freeze'}");
        store.load(KEYED, FIRST);
        store.load(KEYED, record("{'id':2,'extra':1}"));
        store.tryLoad(KEYED, record("{'id':3,'n':1.5}")).failedNaming("from integer to number", "'data_type' frozen");
    }

    @Test
    void frozenTablesStopEvenAFirstLoad() {
        store.load(KEYED, FIRST);
        contract("'freeze'");
        store.load(KEYED, FIRST);
        store.tryLoad(ofStream("u", KEYED)).failedNaming("'u'", "'tables' frozen");
        store.configure("{'schema_contract':'freeze','streams':{'u':{'schema_contract':{'tables':'evolve'}}}}");
        store.load(ofStream("u", KEYED, FIRST));
        assertThat(store.tables()).containsExactlyInAnyOrder("t", "t__l", "u", "u__l");
    }

    @Test
    void aFieldThatIsNoLongerDeclaredIsReportedOnce() {
        store.load(KEYED, FIRST);
        assertThat(store.load(schema("id:integer", "id"), record("{'id':2}")).err())
                .contains("no longer declares the column n");
        assertThat(store.load(schema("id:integer", "id"), record("{'id':2}")).err())
                .doesNotContain("no longer");
    }

    @Test
    void discardedRowsAreCountedKeptAndReplayed() {
        contract("{'columns':'discard_row','data_type':'discard_row'}");
        store.load(KEYED, FIRST);
        Result result = store.load(
                KEYED,
                records(
                        "{'id':2,'n':2,'extra':NaN,'l':[{'a':5}]}",
                        "{'id':3,'n':'x'}",
                        "{'id':4,'l':[{'a':6,'c':1},{'a':7}]}"));
        assertThat(result.err()).contains("3 discard_row", "_singer_rejects");
        assertThat(store.rows("SELECT id, _position, a FROM t LEFT JOIN t__l ON _parent_id = id WHERE id > 1"))
                .containsExactly("4|1|7");
        assertThat(store.rows("SELECT line, action FROM _singer_rejects ORDER BY reject_id"))
                .containsExactly("2|discard_row", "3|discard_row", "4|discard_row");
        assertThat(store.value("SELECT records, rejected FROM _singer_loads WHERE load_id = 2"))
                .isEqualTo("3|3");

        store.run("", "--replay-rejects").succeeded();
        assertThat(store.value("SELECT count(*) FROM _singer_rejects")).isEqualTo("3");
        replay();
        assertThat(
                        store.rows(
                                "SELECT id, n__v_text, a, c FROM t LEFT JOIN t__l ON _parent_id = id WHERE id > 1 ORDER BY id, a"))
                .containsExactly("2|null|5|null", "3|x|null|null", "4|null|6|1", "4|null|7|null");
        assertThat(store.value("SELECT count(*) FROM _singer_rejects")).isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", ""})
    void discardedValuesAreReplayedWithoutDoublingTheirRows(String key) {
        String schema = key.isEmpty() ? schema("id:integer n:integer") : KEYED;
        store.load(schema, FIRST);
        contract("'discard_value'");
        store.load(schema, record("{'id':2,'n':'two','extra':5,'more':[1],'l':[{'a':3,'c':1}]}"));
        assertThat(store.columns("t")).containsExactly("id", "n");
        assertThat(store.value("SELECT count(*), count(n), (SELECT sum(a) FROM t__l) FROM t"))
                .isEqualTo("2|1|6");
        replay();
        assertThat(
                        store.value(
                                "SELECT count(*), max(n__v_text), max(extra), (SELECT sum(a) FROM t__l), (SELECT count(*) FROM t__more) FROM t"))
                .isEqualTo("2|two|5|6|1");
    }

    @Test
    void aReplayNeverOverwritesALaterRecord() {
        store.load(KEYED, FIRST);
        contract("{'columns':'discard_row'}");
        store.load(
                KEYED,
                records(
                        "{'id':2,'n':1,'x':1}",
                        "{'id':2,'n':2}",
                        "{'id':3,'n':1,'x':1}",
                        "{'id':4,'n':1}",
                        "{'id':4,'n':2,'x':1}"));
        store.load(KEYED, record("{'id':3,'n':2}"));
        replay();
        assertThat(store.rows("SELECT id, n, x FROM t WHERE id > 1 ORDER BY id"))
                .containsExactly("2|2|null", "3|2|null", "4|2|1");
    }

    @Test
    void aReplayFollowsTheRulesThatTheRecordCameUnder() {
        String schema =
                with(schema("orderId:integer seenAt:integer"), "{'x-singer4j':{'tap':'tap-a','dedup_sort':'seen_at'}}");
        store.configure("{'keys':'order_id','schema_contract':{'columns':'discard_row'}}");
        store.load(schema, record("{'orderId':1,'seenAt':1}"), END);
        store.load(schema, records("{'orderId':1,'seenAt':2,'x':1}", "{'orderId':1,'seenAt':3}"), END);
        store.configure("{'keys':'order_id'}");
        store.run("", "--replay-rejects").succeeded();
        assertThat(store.rows("SELECT seen_at FROM t")).containsExactly("3");
    }

    @Test
    void aReplayBringsBackNothingThatALaterExtractOutdated() {
        String keyless = schema("id:integer");
        store.load(ofStream("u", keyless, record("{'id':0}"), activate(1)));
        contract("{'tables':'discard_row','columns':'discard_row'}");
        for (int version = 2; version <= 3; version++) {
            store.load(
                    KEYED,
                    record("{'id':1,'n':1}"),
                    ofStream("u", keyless, records("{'id':0}", "{'id':1,'x':1}"), activate(version)));
        }
        store.configure("{}");
        store.load(KEYED, record("{'id':1,'n':2}"));
        replay();
        assertThat(store.value("SELECT n, (SELECT count(*) FROM u) FROM t")).isEqualTo("2|2");
    }

    @Test
    void theRecordsOfADiscardedTableCanBeReplayed() {
        contract("{'tables':'discard_row'}");
        store.load(KEYED, FIRST, record("{'id':1,'n':2}"));
        assertThat(store.tables()).isEmpty();
        replay();
        assertThat(store.rows("SELECT id, n FROM t")).containsExactly("1|2");
    }

    @Test
    void replacingWithEveryRowDiscardedFails() {
        store.configure("{'load_method':'replace','schema_contract':{'columns':'discard_row'}}");
        store.load(ours(KEYED), FIRST, END);
        store.tryLoad(ours(KEYED), record("{'id':2,'x':1}"), END).failedNaming("Every record", "keeps its old rows");
        store.tryLoad(KEYED, record("{'id':2,'x':1}"), activate(1), state("{}")).failedNaming("Every record");
        assertThat(store.rows("SELECT id FROM t")).containsExactly("1");
    }

    @Test
    void aRecordWithoutItsKeyFailsOrIsQuarantined() {
        String input = records("{'id':1}", "{'id':null,'n':2}", "{'n':3}", "{'id':4}");
        store.tryLoad(KEYED, input).failedNaming("'t'", "'id'", "line 3");
        store.configure("{'on_bad_record':'quarantine'}");
        store.load(KEYED, input);
        assertThat(store.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "4");
        replay();
        assertThat(store.rows("SELECT action, record FROM _singer_rejects ORDER BY reject_id"))
                .containsExactly("bad_key|{\"id\":null,\"n\":2}", "bad_key|{\"n\":3}");
    }
}
