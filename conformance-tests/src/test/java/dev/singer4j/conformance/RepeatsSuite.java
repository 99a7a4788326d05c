package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.activate;
import static dev.singer4j.conformance.Messages.end;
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
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Appended rows that the stored state does not cover are not appended twice, in any destination. */
abstract class RepeatsSuite extends Suite<Store> {
    private static final String KEYLESS =
            schema("{'n':{'type':'integer'},'tags':{'type':'array','items':{'type':'string'}}}");

    RepeatsSuite(Function<Path, Store> stores) {
        super(stores);
    }

    private static String rows(int... numbers) {
        return records(IntStream.of(numbers).mapToObj(n -> "{'n':" + n + "}").toArray(String[]::new));
    }

    private static String at(int n) {
        return state("{'bookmarks':{'t':{'n':" + n + "}}}");
    }

    private void assertRows(int... numbers) {
        assertThat(store.contents("t").stream().map(row -> Integer.valueOf(row.replaceAll("\\D", ""))))
                .containsExactlyInAnyOrder(IntStream.of(numbers).boxed().toArray(Integer[]::new));
    }

    @Test
    void rowsAfterTheLastStateComeOnceHoweverOftenTheTapDies() {
        store.load(KEYLESS, rows(1), at(1), rows(2, 2, 3, 4));
        store.load(KEYLESS, rows(2));
        store.load(KEYLESS, rows(2, 2), at(2), rows(3));
        store.load(KEYLESS, rows(3, 4, 4, 5), at(5));
        assertRows(1, 2, 2, 3, 4, 4, 5);
        store.load(KEYLESS, rows(4, 5), at(6));
        assertRows(1, 2, 2, 3, 4, 4, 4, 5, 5);
    }

    @Test
    void manyLongRowsAreRememberedToo() {
        String many = records(IntStream.range(0, 5000)
                .mapToObj(n -> "{'n':" + n + ",'v':'" + "x".repeat(2000) + "'}")
                .toArray(String[]::new));
        store.load(KEYLESS, at(0), many);
        store.load(KEYLESS, many, at(1));
        assertThat(store.contents("t")).hasSize(5000);
    }

    @Test
    void aStreamWithoutABookmarkRepeatsOnlyOnceItHasFinished() {
        String run = String.join(
                "\n", KEYLESS, rows(1, 2), ofStream("u", KEYLESS, rows(1)), state("{'bookmarks':{'u':{'n':1}}}"));
        store.tryLoad(run, "cut").failedNaming("line 7");
        assertRows(1, 2);
        store.load(run);
        assertRows(1, 2);
        store.load(run);
        assertRows(1, 1, 2, 2);
    }

    @Test
    void aTapMayDieBeforeItsFirstStateAndAtAStateAmongItsRepeats() {
        String incremental = with(KEYLESS, "{'bookmark_properties':['n']}");
        store.load(incremental, rows(1, 2, 3));
        store.load(incremental, rows(1), at(1));
        store.load(incremental, rows(2, 3, 4), at(4));
        assertRows(1, 2, 3, 4);
    }

    @Test
    void theRowsAtEachPartitionsBookmarkComeOnce() {
        String incremental = with(KEYLESS, "{'bookmark_properties':['n']}");
        String partitions =
                state("{'bookmarks':{'t':{'partitions':[{'context':{'p':1},'n':5},{'context':{'p':2},'n':%d}]}}}");
        store.load(incremental, rows(1, 5, 2, 3), partitions.formatted(3));
        store.load(incremental, rows(5, 3, 4), partitions.formatted(4));
        store.load(incremental, rows(5, 4), partitions.formatted(4));
        assertRows(1, 2, 3, 4, 5);
    }

    @Test
    void theTimeOfExtractionMakesNoOtherRow() {
        store.load(KEYLESS, at(0), record("{'n':1,'_sdc_extracted_at':'2026-03-01T00:00:00Z'}"));
        store.load(KEYLESS, record("{'n':1,'_sdc_extracted_at':'2026-03-02T00:00:00Z'}"), at(1));
        assertThat(store.contents("t")).hasSize(1);
    }

    @Test
    void aTapThatSendsNoStateAppends() {
        store.load(KEYLESS, rows(1));
        store.load(KEYLESS, rows(1));
        assertRows(1, 1);
    }

    @Test
    void theRowsAtAReplicationKeysValueComeOnce() {
        String incremental = with(KEYLESS, "{'bookmark_properties':['n']}");
        store.load(incremental, rows(2, 1), at(2));
        store.load(incremental, rows(2), at(2));
        store.load(incremental, rows(2, 2, 3), at(3));
        store.load(incremental, at(3));
        store.load(incremental, rows(3), at(3));
        assertRows(1, 2, 2, 3);
        store.configure("{'allow_repeats':true}");
        store.load(incremental, rows(3), at(3));
        assertRows(1, 2, 2, 3, 3);
    }

    @Test
    void aBackfillRunTwiceAppendsOnce() {
        String backfill = with(KEYLESS, "{'bookmark_properties':['n'],'x-singer4j':{'tap':'tap-a','backfill':true}}");
        store.load(backfill, rows(1, 1, 2), end("{}"));
        store.load(backfill, rows(3), end("{}"));
        store.load(backfill, rows(1, 1, 1, 2), end("{}"));
        assertRows(1, 1, 1, 2, 3);
    }

    @Test
    void aRowThatOnlyMendsIsNotAppended() {
        store.load(ours(KEYLESS), with(rows(1), "{'x-singer4j':{'repeat':true}}"), rows(2), end("{}"));
        assertRows(2);
    }

    @Test
    void anActivationOfTheSameVersionRepeatsNoRow() {
        String incremental = with(KEYLESS, "{'bookmark_properties':['n']}");
        store.load(incremental, rows(1, 2), activate(5), at(2));
        store.load(incremental, rows(2, 3), activate(5), at(3));
        assertThat(store.contents("t")).hasSize(3);
    }

    @Test
    void anActivationLosesNoRepeatedRow() {
        store.load(KEYLESS, state("{}"), rows(1));
        store.load(KEYLESS, rows(1, 2), activate(5), state("{}"));
        assertThat(store.contents("t").stream()
                        .map(row -> row.replaceAll("\\D", "").charAt(0)))
                .contains('1', '2');
    }
}
