package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.END;
import static dev.singer4j.conformance.Messages.activate;
import static dev.singer4j.conformance.Messages.ours;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.snapshot;
import static dev.singer4j.conformance.Messages.state;
import static dev.singer4j.conformance.Messages.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The scd2 load method. */
abstract class HistorySuite extends Suite<SqlStore> {
    private static final String KEYED = schema("id:integer v:string at:date-time", "id");

    HistorySuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    @BeforeEach
    void keepHistory() {
        store.configure("{'load_method':'scd2'}");
    }

    /** Each version's value, with a star if it is current. */
    private String versions() {
        return String.join(
                " ",
                store.rows(
                        "SELECT v || CASE WHEN _valid_to IS NULL THEN '*' ELSE '' END FROM t ORDER BY id, _valid_from"));
    }

    @Test
    void anUnchangedRowMakesNoVersionHoweverItIsSpelled() {
        store.load(KEYED, record("{'id':1,'v':'A','n':1,'at':'2026-03-01T10:00:00Z'}"));
        store.load(
                KEYED,
                record(
                        "{'at':'2026-03-01T11:00:00.000+01:00','n':1.0,'extra':null,'l':[],'o':{'x':null},'v':'A','id':1,'_sdc_batched_at':'2026-03-02T00:00:00Z'}"));
        assertThat(versions()).isEqualTo("A*");
    }

    @Test
    void versionsWithinOneLoadAreChained() {
        store.load(KEYED, records("{'id':1,'v':'A'}", "{'id':1,'v':'B'}", "{'id':1,'v':'B'}", "{'id':1,'v':'A'}"));
        store.load(KEYED, records("{'id':1,'v':'C'}", "{'id':1,'v':'D'}"));
        assertThat(versions()).isEqualTo("A B A C D*");
        assertThat(
                        store.value(
                                "SELECT count(*) FROM t a JOIN t b ON a._valid_to = b._valid_from AND a._valid_from < a._valid_to"))
                .isEqualTo("4");
        assertThat(store.value("SELECT count(DISTINCT _row_id) FROM t")).isEqualTo("5");
    }

    @Test
    void childrenBelongToTheirVersion() {
        store.load(KEYED, record("{'id':1,'v':'A','l':[1,2]}"));
        store.load(KEYED, record("{'id':1,'v':'A','l':[2,1]}"));
        assertThat(
                        store.rows(
                                "SELECT t._load_id, value FROM t JOIN t__l ON _parent_id = _row_id ORDER BY _valid_from, _position"))
                .containsExactly("2|1", "2|2", "2|2", "2|1");
        assertThat(versions()).isEqualTo("A A*");
    }

    @Test
    void absentRowsCloseOnlyAfterAFinishedSnapshot() {
        store.load(snapshot(KEYED), records("{'id':1,'v':'A'}", "{'id':2,'v':'B'}"), END);
        store.load(ours(KEYED), record("{'id':1,'v':'A'}"), END);
        store.tryLoad(snapshot(KEYED), record("{'id':1,'v':'A'}"), state("{}")).failedNaming("stopped early");
        assertThat(versions()).isEqualTo("A* B*");
        store.load(snapshot(KEYED), record("{'id':1,'v':'A'}"), END);
        assertThat(versions()).isEqualTo("A* B");
        store.load(snapshot(KEYED), END);
        assertThat(versions()).isEqualTo("A B");
        store.load(snapshot(KEYED), record("{'id':2,'v':'B'}"), END);
        assertThat(versions()).isEqualTo("A B B*");
    }

    @Test
    void activationKeepsUnchangedRowsCurrent() {
        store.load(KEYED, with(records("{'id':1,'v':'A'}", "{'id':2,'v':'B'}"), "{'version':1}"), activate(1));
        store.load(KEYED, with(record("{'id':1,'v':'A'}"), "{'version':2}"), activate(2));
        assertThat(versions()).isEqualTo("A* B");
        store.load(KEYED, record("{'id':1,'v':'A'}"), activate(3));
        assertThat(versions()).isEqualTo("A* B");
    }

    @Test
    void aDeleteClosesTheVersionAndAStaleRecordDoesNotReopenIt() {
        store.configure("{'load_method':'scd2','hard_delete':true,'dedup_sort':'n'}");
        store.load(KEYED, records("{'id':1,'v':'A','n':1}", "{'id':1,'n':3,'_sdc_deleted_at':'2026-03-01T00:00:00Z'}"));
        store.load(KEYED, record("{'id':1,'v':'stale','n':2}"));
        assertThat(versions()).isEqualTo("A");
    }

    @Test
    void timeNeverRunsBackwardsEvenIfTheClockDoes() {
        store.load(KEYED, record("{'id':1,'v':'A'}"));
        store.execute("UPDATE _singer_meta SET last_micros = 4102444800000000");
        store.load(KEYED, record("{'id':1,'v':'B'}"));
        store.load(KEYED, record("{'id':1,'v':'C'}"));
        assertThat(versions()).isEqualTo("A B C*");
        assertThat(store.value("SELECT count(*) FROM t WHERE _valid_to <= _valid_from"))
                .isEqualTo("0");
        assertThat(store.value("SELECT _valid_from FROM t WHERE v = 'C'")).startsWith("2100-01-01");
    }
}
