package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.END;
import static dev.singer4j.conformance.Messages.end;
import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.ofStream;
import static dev.singer4j.conformance.Messages.ours;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.resumed;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static dev.singer4j.conformance.Messages.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stored rows and stored state agree, in any destination. */
abstract class StateSuite extends Suite<Store> {
    private static final String KEYLESS =
            schema("{'n':{'type':'integer'},'tags':{'type':'array','items':{'type':'string'}}}");
    private static final String ROW = record("{'n':1}");
    private static final String ONE = "{'bookmarks':{'t':{'n':1}}}";
    private static final String TWO = "{'bookmarks':{'t':{'n':2}}}";

    StateSuite(Function<Path, Store> stores) {
        super(stores);
    }

    @Test
    void theStateIsStoredExactlyUnderItsIdAndPrinted() {
        assertThat(store.state()).isEqualTo(json("{}"));
        assertThat(store.folder.toFile().list()).containsExactly("target.json");
        String state = "{'bookmarks':{'t':{'n':0.1000000000000000000001}},'note':'é\\u0000'}";
        assertThat(store.load(KEYLESS, ROW, state(state), ROW).lines()).containsExactly(json(state));
        assertThat(store.load(KEYLESS, record("{'n':2}")).out()).isEmpty();
        assertThat(store.state()).isEqualTo(json(state));
        assertThat(store.contents("t")).hasSize(3);
        store.configure("{'state_id':'other'}");
        assertThat(store.state()).isEqualTo(json("{}"));
    }

    @Test
    void aTapThatStopsEarlyLeavesOnlyWhatItsLastStateCovers() {
        Result result = store.tryLoad(ours(KEYLESS), ROW, state(ONE), ROW).failedNaming("stopped early");
        assertThat(result.lines()).containsExactly(json(ONE));
        assertThat(store.state()).isEqualTo(json(ONE));
        assertThat(store.contents("t")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"type\":\"RECORD\",\"stream\":\"t\",\"rec",
                "Starting sync...",
                "{\"type\":\"RECORD\",\"stream\":\"t\"}",
                "[1]"
            })
    void aBadLineRollsBackToTheLastState(String line) {
        store.run(String.join("\n", KEYLESS, ROW, state(ONE), "", ROW, line)).failedNaming("line 6");
        assertThat(store.state()).isEqualTo(json(ONE));
        assertThat(store.contents("t")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'bookmarks':{'t':{'n':1}},'currently_syncing':'t'}",
                "{'bookmarks':{'t':{'n':1,'starting_replication_value':1},'u':{'n':9}}}",
                "{'bookmarks':{'t':{'n':1,'progress_markers':{'replication_key_value':5}}}}"
            })
    void appendedRowsAreNotCommittedWithAStateThatCannotResume(String state) {
        store.load(KEYLESS, ROW, state(ONE));
        assertThat(store.tryLoad(KEYLESS, ROW, state(state), "cut")
                        .failedNaming("line 4")
                        .out())
                .isEmpty();
        assertThat(store.contents("t")).hasSize(1);
    }

    @Test
    void severalTapsKeepEachOthersBookmarks() {
        store.load(ours(KEYLESS), ROW, end(TWO));
        store.load(ofStream("u", ours(KEYLESS)), end("{'bookmarks':{'t':{'n':1},'u':{'n':5}}}"));
        store.load(ofStream("w", KEYLESS), state("{'bookmarks':{'t':{'n':0},'db-w':{'n':6}}}"));
        store.load(ofStream("w", KEYLESS), state("{'bookmarks':{'db-w':{'n':7}}}"));
        assertThat(store.state()).isEqualTo(json("{'bookmarks':{'t':{'n':2},'u':{'n':5},'db-w':{'n':7}}}"));
    }

    @Test
    void aPositionOutsideTheBookmarksSurvivesOtherTapsButNotItsOwn() {
        store.load(KEYLESS, state("{'since':1,'offset':5}"));
        store.load(ofStream("u", KEYLESS), state("{'u':2}"), state("null"));
        assertThat(store.state()).isEqualTo(json("{'since':1,'offset':5,'u':2}"));
        store.load(KEYLESS, state("{'since':3}"));
        assertThat(store.state()).isEqualTo(json("{'since':3,'u':2}"));
    }

    @Test
    void appendingFromAnyOtherBookmarkIsRefused() {
        store.load(ours(KEYLESS), ROW, end(ONE));
        store.load(resumed(KEYLESS, ONE), ROW, end(TWO));
        for (String start : List.of(resumed(KEYLESS, ONE), ours(KEYLESS))) {
            assertThat(store.tryLoad(start, ROW, end(TWO))
                            .failedNaming("'t'", "--print-state", "allow_repeats")
                            .lines())
                    .containsExactly(json(TWO));
        }
        assertThat(store.contents("t")).hasSize(2);
        store.configure("{'allow_repeats':true}");
        store.load(ours(KEYLESS), ROW, end(TWO));
        assertThat(store.contents("t")).hasSize(3);
    }

    @Test
    void aSecondTapIsRefused() {
        store.load(ours(KEYLESS), ROW, end(ONE));
        store.tryLoad(with(KEYLESS, "{'x-singer4j':{'tap':'tap-b'}}"), ROW, END).failedNaming("tap-a", "tap-b");
        assertThat(store.contents("t")).hasSize(1);
    }

    @Test
    void twoRunsInOneInputAreTwoLoads() {
        assertThat(store.load(ours(KEYLESS), ROW, end(ONE), resumed(KEYLESS, ONE), ROW, end(TWO))
                        .lines())
                .containsExactly(json(ONE), json(TWO));
        assertThat(store.contents("t")).hasSize(2);
    }

    @Test
    void aMistypedSettingIsRefusedBeforeAnythingIsWritten() {
        store.configure("{'stateId':'x','lock_timeout':'soon'}");
        store.tryLoad(KEYLESS, ROW)
                .failedNaming("'stateId'", "did you mean 'state_id'", "'lock_timeout' must be a whole number");
        assertThat(store.folder.toFile().list()).containsExactly("target.json");
    }
}
