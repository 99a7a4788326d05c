package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cursor that does not behave as its config says loses no row. */
class RestCursorsIT extends Suite<SqliteStore> {
    @AutoClose
    private final ScriptedApi api = new ScriptedApi();

    RestCursorsIT() {
        super(SqliteStore::new);
    }

    private Result sync(String incremental) {
        api.config(
                store.folder,
                "",
                "{'name':'t','primary_key':'id','endpoint':{'incremental':{'cursor_path':'at'" + incremental + "}}}");
        return store.shell("tap-rest --config tap.json --state <($TARGET --print-state) | $TARGET");
    }

    @Test
    void anOldRowOnTopOfADescendingListHidesNoNewOne() {
        api.answerInTurn("[{'id':2,'at':2},{'id':1,'at':1}]");
        sync(",'row_order':'desc'").succeeded();
        api.answerInTurn("[{'id':1,'at':1},{'id':3,'at':3},{'id':2,'at':2}]");
        assertThat(sync(",'row_order':'desc'").err()).contains("newest first, but 3 came after 1");
        sync("").succeeded();
        assertThat(store.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3");
    }

    @Test
    void aTextWhoseNumberGainsADigitIsNotTakenForOld() {
        api.answerInTurn("[{'id':1,'at':'INV-9'}]");
        sync("").succeeded();
        api.answerInTurn("[{'id':2,'at':'INV-10'}]");
        Result result = sync("");
        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("INV-10 lies before INV-9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"400 {}", "[]"})
    void aSourceThatCannotReadADateGetsANumber(String toText) {
        api.answer(call -> call.query("since").orElse("0").matches("\\d+")
                ? "[{'id':1,'at':1767225599000},{'id':2,'at':1767225600000}]"
                : toText);
        sync(",'start_param':'since','initial_value':'2026-01-01T00:00:00Z'").succeeded();
        assertThat(store.rows("SELECT id FROM t")).containsExactly("2");
        assertThat(api.calls.get(api.calls.size() - 1).query("since")).hasValue("1767225600000");
    }
}
