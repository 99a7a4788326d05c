package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.END;
import static dev.singer4j.conformance.Messages.activate;
import static dev.singer4j.conformance.Messages.ofStream;
import static dev.singer4j.conformance.Messages.ours;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.snapshot;
import static dev.singer4j.conformance.Messages.state;
import static dev.singer4j.conformance.Messages.with;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Snapshots, table versions and deleted records. */
abstract class DeletesSuite extends Suite<SqlStore> {
    private static final String KEYED = schema("id:integer v:string", "id");
    private static final String ONE = record("{'id':1,'v':'A','l':[1]}");
    private static final String BOTH = ONE + "\n" + record("{'id':2,'v':'B','l':[2]}");
    private static final String DELETED = "'_sdc_deleted_at':'2026-03-05T00:00:00Z'";

    DeletesSuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    /** Each row's value, with a minus if it is stamped as deleted. */
    private String rows() {
        return store.query("SELECT * FROM t ORDER BY id, v").stream()
                .map(row -> row.get("v") + (row.get("_sdc_deleted_at") == null ? "" : "-"))
                .collect(joining(" "));
    }

    @Test
    void aFinishedSnapshotStampsAbsentRowsUntilTheyComeBack() {
        store.load(snapshot(KEYED), BOTH, END);
        store.tryLoad(snapshot(KEYED), ONE, state("{}")).failedNaming("stopped early");
        store.load(ours(KEYED), ONE, END);
        assertThat(store.load(snapshot(KEYED), ONE, with(END, "{'x-singer4j':{'end':true}}"))
                        .err())
                .doesNotContain("stamped");
        assertThat(rows()).isEqualTo("A B");
        store.load(snapshot(KEYED), ONE, END);
        String stamp = store.value("SELECT _sdc_deleted_at FROM t WHERE id = 2");
        store.load(snapshot(KEYED), ONE, END);
        assertThat(rows()).isEqualTo("A B-");
        assertThat(store.value("SELECT _sdc_deleted_at FROM t WHERE id = 2")).isEqualTo(stamp);
        store.load(snapshot(KEYED), BOTH, END);
        assertThat(rows()).isEqualTo("A B");
    }

    @Test
    void hardDeleteRemovesAbsentRowsWithTheirChildren() {
        store.configure("{'hard_delete':true}");
        store.load(snapshot(KEYED), BOTH, END);
        store.load(snapshot(KEYED), ONE, END);
        assertThat(rows()).isEqualTo("A");
        assertThat(store.rows("SELECT value FROM t__l")).containsExactly("1");
    }

    @Test
    void aSnapshotWithoutKeysReplaces() {
        store.load(snapshot(schema("id:integer")), BOTH, END);
        store.load(snapshot(schema("id:integer")), ONE, ONE, END);
        assertThat(rows()).isEqualTo("A A");
    }

    @Test
    void staleAndDiscardedRowsCountAsPresent() {
        store.configure("{'dedup_sort':'n','hard_delete':true,'schema_contract':{'columns':'discard_row'}}");
        store.load(
                snapshot(KEYED),
                records("{'id':1,'v':'A','n':5}", "{'id':2,'v':'B','n':5}", "{'id':3,'v':'C','n':5}"),
                END);
        store.load(snapshot(KEYED), records("{'id':1,'v':'stale','n':4}", "{'id':2,'v':'drifted','n':6,'new':1}"), END);
        assertThat(rows()).isEqualTo("A B");
    }

    @Test
    void anActivationAfterTheRecordsRetiresEveryOtherVersion() {
        store.load(KEYED, with(BOTH, "{'version':1700000000000}"), record("{'id':3,'v':'C'}"));
        store.load(KEYED, with(ONE, "{'version':1700000001}"), activate(1700000001));
        assertThat(rows()).isEqualTo("A B- C-");
    }

    @Test
    void anActivationBeforeTheRecordsWaitsForProof() {
        store.load(KEYED, activate(1), with(BOTH, "{'version':1}"));
        Result unproven = store.load(KEYED, activate(2), with(ONE, "{'version':2}"), state("{}"));
        assertThat(rows()).isEqualTo("A B");
        assertThat(unproven.err()).contains("WARNING", "singer run", "trust_end_of_input");
        store.configure("{'trust_end_of_input':true}");
        store.load(KEYED, activate(3), ONE);
        assertThat(rows()).isEqualTo("A B-");
    }

    @Test
    void aLeadingActivationThatIsRepeatedForEachParentIsNoProof() {
        store.configure("{'hard_delete':true}");
        store.load(KEYED, activate(1), with(BOTH, "{'version':1}"));
        store.load(KEYED, activate(2), with(ONE, "{'version':2}"), KEYED, activate(2));
        assertThat(rows()).isEqualTo("A B");
        store.load(KEYED, activate(3), with(ONE, "{'version':3}"), activate(3));
        assertThat(rows()).isEqualTo("A");
    }

    @Test
    void rejectsThatCannotBeMatchedHoldBackRetirement() {
        store.configure(
                "{'hard_delete':true,'on_bad_record':'quarantine','schema_contract':{'columns':'discard_row'}}");
        store.load(snapshot(KEYED), BOTH, END);
        store.load(snapshot(KEYED), ONE, record("{'id':'2'}"), END);
        store.load(snapshot(KEYED), record("{'renamed':1}"), END);
        assertThat(rows()).isEqualTo("A B");
        store.load(snapshot(KEYED), ONE, record("{'id':null}"), END);
        assertThat(rows()).isEqualTo("A");

        store.load(ofStream("u", schema("id:integer"), ONE, activate(1)));
        store.load(ofStream("u", schema("id:integer"), record("{'new':1}"), activate(2)));
        assertThat(store.rows("SELECT v FROM u")).containsExactly("A");
    }

    @Test
    void anIncrementalRunsUnchangedVersionRetiresNothing() {
        store.configure("{'trust_end_of_input':true}");
        store.load(KEYED, activate(7), with(BOTH, "{'version':7}"));
        store.load(KEYED, activate(7), with(ONE, "{'version':7}"));
        store.load(KEYED, activate(7));
        assertThat(rows()).isEqualTo("A B");
    }

    @Test
    void anActivationWithoutKeysRemovesTheOldCopies() {
        store.load(schema("id:integer"), with(BOTH, "{'version':1}"), activate(1));
        store.load(schema("id:integer"), with(ONE, "{'version':2}"), activate(2));
        assertThat(rows()).isEqualTo("A");
        assertThat(store.rows("SELECT value FROM t__l")).containsExactly("1");
    }

    @Test
    void aDeleteWithOnlyItsKeyKeepsTheRowsValues() {
        store.load(KEYED, BOTH);
        store.load(
                KEYED,
                records(
                        "{'id':1,'v':null," + DELETED + "}",
                        "{'id':2,'v':'last'," + DELETED + "}",
                        "{'id':3,'v':'C'}",
                        "{'id':3," + DELETED + "}",
                        "{'id':4," + DELETED + "}"));
        assertThat(rows()).isEqualTo("A- last- C- null-");
        assertThat(store.rows("SELECT value FROM t__l")).containsExactly("1");
        store.load(KEYED, ONE);
        assertThat(rows()).startsWith("A last-");
    }

    @Test
    void hardDeletesHonourOrderAndNeedATime() {
        store.configure("{'hard_delete':true}");
        store.load(
                KEYED,
                BOTH,
                records(
                        "{'id':1," + DELETED + "}",
                        "{'id':3," + DELETED + "}",
                        "{'id':3,'v':'C'}",
                        "{'id':7,'v':'G'}",
                        "{'id':7,'_sdc_deleted_at':1767225600}",
                        "{'id':4,'v':'D','_sdc_deleted_at':''}",
                        "{'id':5,'v':'E','_sdc_deleted_at':0}",
                        "{'id':6,'v':'F','_sdc_deleted_at':'false'}"));
        assertThat(rows()).isEqualTo("B C D E F");
        assertThat(store.rows("SELECT value FROM t__l")).containsExactly("2");
    }

    @ParameterizedTest
    @CsvSource({"true, ''", "false, A-"})
    void aStaleUpdateDoesNotUndoADelete(boolean hard, String expected) {
        store.configure("{'dedup_sort':'n','hard_delete':" + hard + "}");
        store.load(KEYED, record("{'id':1,'v':'A','n':1}"));
        store.load(KEYED, record("{'id':1,'n':10," + DELETED + "}"));
        for (int again = 0; again < 2; again++) {
            store.load(KEYED, record("{'id':1,'v':'stale','n':9}"));
            assertThat(rows()).isEqualTo(expected);
        }
        store.load(KEYED, record("{'id':1,'v':'back','n':11}"));
        assertThat(rows()).isEqualTo("back");
    }
}
