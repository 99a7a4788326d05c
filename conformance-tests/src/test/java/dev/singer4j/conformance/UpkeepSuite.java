package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.END;
import static dev.singer4j.conformance.Messages.end;
import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.ofStream;
import static dev.singer4j.conformance.Messages.ours;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.resumed;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.snapshot;
import static dev.singer4j.conformance.Messages.state;
import static dev.singer4j.conformance.Messages.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bookkeeping, and what users do to their tables between loads. */
abstract class UpkeepSuite extends Suite<SqlStore> {
    private static final String KEYED = schema("id:integer v:string", "id");
    private static final String KEYLESS = schema("id:integer v:string");
    private static final String ROW = record("{'id':1,'v':'A','n':1,'l':[1]}");
    private static final String STATE = "{'bookmarks':{'t':{'n':1}}}";

    UpkeepSuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    @Test
    void everyRunHasARowAndRowsNameTheLoadThatWroteThem() {
        store.load(KEYED, ROW, record("{'id':2}"));
        store.tryLoad(KEYED, record("{'id':3}"), "not a message").failedNaming("line 3");
        store.load(KEYED, record("{'id':2}"));
        assertThat(
                        store.rows(
                                "SELECT load_id, status, records FROM _singer_loads WHERE finished_at >= started_at ORDER BY 1"))
                .containsExactly("1|succeeded|2", "2|failed|0", "3|succeeded|1");
        assertThat(store.value("SELECT error FROM _singer_loads WHERE load_id = 2"))
                .contains("line 3");
        assertThat(store.rows("SELECT id, _load_id FROM t ORDER BY id")).containsExactly("1|1", "2|3");
    }

    @Test
    void aNewerFormatIsRefused() {
        store.load(KEYED, ROW);
        store.execute("UPDATE _singer_meta SET format_version = 3");
        store.tryLoad(KEYED, ROW).failedNaming("format 3", "upgrade");
        store.run("", "--print-state").failedNaming("format 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "replace", "scd2"})
    void theUsersOwnIndexesViewsAndColumnsSurvive(String method) {
        store.configure("{'load_method':'" + method + "'}");
        store.load(ours(KEYED), ROW, END);
        store.execute(
                "ALTER TABLE t ADD COLUMN note TEXT",
                "UPDATE t SET note = 'mine'",
                "CREATE INDEX by_v ON t (v)",
                "CREATE VIEW report AS SELECT id, v, n FROM t",
                "CREATE TABLE t__extra (x INTEGER)");
        store.load(
                ours(KEYED),
                records("{'id':1,'v':'B','n':2}", "{'id':2,'v':'C','n':0.5,'note':'theirs','extra':[1]}"),
                END);
        assertThat(store.rows("SELECT v FROM report")).contains("B", "C");
        assertThat(store.query("SELECT * FROM t WHERE id = 2").get(0))
                .containsEntry("note_2", "theirs")
                .containsValue("0.5");
        assertThat(store.rows("SELECT note FROM t WHERE note IS NOT NULL")).hasSize(method.equals("replace") ? 0 : 1);
        assertThat(store.tables()).contains("t__extra_2");
        store.execute("DROP INDEX by_v");
    }

    @Test
    void anotherToolsTableIsRefused() {
        store.load(ofStream("u", KEYED));
        store.execute("CREATE TABLE t (id INTEGER)", "INSERT INTO t VALUES (5)");
        store.tryLoad(KEYED, ROW).failedNaming("table t ", "not made by singer4j", "rename");
        assertThat(store.rows("SELECT * FROM t")).containsExactly("5");
    }

    @Test
    void appendCanBecomeMergeAndKeepItsChildren() {
        store.load(KEYLESS, ROW, record("{'id':2,'v':'B','l':[2]}"));
        store.load(KEYED, records("{'id':1,'v':'A2','l':[3,4]}", "{'id':3,'v':'C'}"));
        assertThat(store.rows("SELECT v, value FROM t FULL JOIN t__l ON _parent_id = _row_id ORDER BY 1, 2"))
                .containsExactly("A2|3", "A2|4", "B|2", "C|null");
    }

    @Test
    void otherChangesOfKeyOrMethodAreRefusedWithTheCause() {
        store.load(KEYLESS, ROW, ROW, ofStream("u", KEYED, ROW));
        store.tryLoad(KEYED, ROW).failedNaming("cannot be merged", "share that key");
        store.tryLoad(ofStream("u", schema("v:string", "v"), ROW))
                .failedNaming("one row for each [id]", "one row for each [v]", "u, u__l");
        store.tryLoad(ofStream("u", KEYLESS, ROW)).failedNaming("appended rows");
        store.configure("{'load_method':'scd2'}");
        store.tryLoad(ofStream("u", KEYED, ROW)).failedNaming("scd2 history");
        store.execute("ALTER TABLE u RENAME TO old_u", "DROP TABLE u__l");
        store.load(ofStream("u", KEYED, ROW));
        assertThat(
                        store.value(
                                "SELECT (SELECT count(*) FROM t), (SELECT count(_valid_from) FROM u), (SELECT count(*) FROM old_u)"))
                .isEqualTo("2|1|1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP TABLE t", "DROP TABLE t__l", "DELETE FROM t"})
    void aDroppedOrEmptiedTableIsReloaded(String damage) {
        store.load(ours(KEYED), ROW, ofStream("u", ours(KEYED)), end("{'bookmarks':{'t':{'n':1},'u':{'n':2}}}"));
        store.execute(damage);
        assertThat(store.state()).isEqualTo(json("{'bookmarks':{'u':{'n':2}}}"));
        store.tryLoad(resumed(KEYED, STATE), end(STATE)).failedNaming("'t'", "from its start", "--print-state");
        assertThat(store.load(ours(KEYED), ROW, end(STATE)).err()).contains("loaded afresh");
        assertThat(store.rows("SELECT v, value FROM t FULL JOIN t__l ON _parent_id = id"))
                .containsExactly("A|1");
        assertThat(store.state().path("bookmarks").has("t")).isTrue();
    }

    @Test
    void aNewTableIsNotStartedFromTheBookmarkOfAnotherDatabase() {
        store.tryLoad(resumed(KEYED, STATE), ROW, end(STATE)).failedNaming("'t'", "earlier rows", "allow_repeats");
        assertThat(store.state()).isEqualTo(json("{}"));
        store.configure("{'allow_repeats':true}");
        assertThat(store.load(resumed(KEYED, STATE), ROW, end(STATE)).err()).contains("earlier rows");
        assertThat(store.load(resumed(KEYED, STATE), ROW, end(STATE)).err()).doesNotContain("earlier rows");
    }

    @Test
    void anImportedBookmarkStartsANewTableWithAWarning() {
        store.load(state("{'bookmarks':{'t':{'n':1},'u':{'n':1},'w':{}}}"));
        assertThat(store.load(resumed(KEYED, STATE), ROW, end(STATE)).err()).contains("'t'", "earlier rows");
        assertThat(store.load(ofStream("u", KEYED, ROW)).err()).contains("'u'", "earlier rows");
        assertThat(store.load(ofStream("w", KEYED, ROW)).err()).doesNotContain("earlier rows");
    }

    @Test
    void anotherProjectsTapIsStoppedOnceAfterItsTableWasDropped() {
        store.load(KEYED, ROW, state(STATE));
        store.execute("DROP TABLE t");
        store.tryLoad(KEYED, record("{'id':2}"), state(STATE)).failedNaming("dropped", "--print-state");
        store.load(KEYED, ROW, record("{'id':2}"), state(STATE));
        assertThat(store.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void aReloadClearsTheBookmarksOfEveryPipelineThatSharesTheTable() {
        store.load(ours(KEYED), ROW, end(STATE));
        store.execute("DROP TABLE t");
        store.configure("{'state_id':'other'}");
        store.load(ours(KEYED), ROW, end(STATE));
        store.configure("{}");
        assertThat(store.state()).isEqualTo(json("{'bookmarks':{}}"));
    }

    @Test
    void noStreamNameClashesWithTheEnginesAliasesOrIndexes() {
        store.configure("{'load_method':'scd2'}");
        String end = with(END, "{'x-singer4j':{'finished':['k'],'end':true}}");
        store.load(ofStream("k", snapshot(KEYED), ROW, record("{'id':2}")), ofStream("k__l_pkey", KEYED), end);
        store.load(ofStream("k", snapshot(KEYED), ROW), end);
        assertThat(store.rows("SELECT id FROM k WHERE _valid_to IS NULL")).containsExactly("1");
    }

    @Test
    void anAppendedStreamWithADroppedChildTableIsNotLeftShort() {
        store.load(KEYLESS, ROW);
        store.execute("DROP TABLE t__l");
        store.tryLoad(KEYLESS, ROW).failedNaming("t__l", "dropped");
    }

    @Test
    void aDroppedColumnComesBack() {
        store.load(KEYED, ROW);
        store.execute("ALTER TABLE t DROP COLUMN v");
        assertThat(store.load(KEYED, ROW).err()).contains("added the column v");
        assertThat(store.value("SELECT v, n FROM t")).isEqualTo("A|1");
    }

    @Test
    void twoOfOurTapsCannotShareATableUnderAnyStateId() {
        store.load(ours(KEYED), ROW, END);
        store.configure("{'state_id':'other'}");
        store.tryLoad(with(KEYED, "{'x-singer4j':{'tap':'tap-b'}}"), ROW, END).failedNaming("tap-a", "tap-b");
    }
}
