package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.END;
import static dev.singer4j.conformance.Messages.activate;
import static dev.singer4j.conformance.Messages.end;
import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.ofStream;
import static dev.singer4j.conformance.Messages.ours;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.resumed;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static dev.singer4j.conformance.Messages.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Append, merge and replace. */
abstract class MethodsSuite extends Suite<SqlStore> {
    private static final String KEYED = schema("id:integer v:string", "id");
    private static final String KEYLESS = schema("id:integer v:string");
    private static final String FIRST = records("{'id':1,'v':'A'}", "{'id':2,'v':'B'}");
    private static final String SECOND = records("{'id':2,'v':'B2'}", "{'id':3,'v':'C'}");

    MethodsSuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    private String values() {
        return String.join(" ", store.rows("SELECT v FROM t ORDER BY v"));
    }

    @ParameterizedTest
    @CsvSource({
        "replace, B2 C",
        "overwrite, B2 C",
        "append, A B B2 C",
        "append-only, A B B2 C",
        "merge, A B2 C",
        "upsert, A B2 C",
        "scd2, A B B2 C"
    })
    void eachMethodGivesItsRows(String method, String expected) {
        store.configure("{'load_method':'" + method + "'}");
        for (String records : List.of(FIRST, SECOND)) {
            Executables.write(store.folder.resolve("input"), String.join("\n", ours(KEYED), records, END));
            store.shell("$TARGET <input").succeeded();
        }
        assertThat(values()).isEqualTo(expected);
        if (method.equals("scd2")) {
            assertThat(store.rows("SELECT v FROM t WHERE _valid_to IS NULL ORDER BY v"))
                    .containsExactly("A", "B2", "C");
        }
    }

    @Test
    void theStreamsEntryBeatsTheGeneralOneWhichBeatsTheHint() {
        String hinted = with(KEYED, "{'x-singer4j':{'tap':'tap-a','load_method':'append'}}");
        store.load(hinted, FIRST, FIRST, END);
        store.configure("{'load_method':'merge','streams':{'c':{'load_method':'scd2'},'typo':{}}}");
        Result result = store.load(ofStream("b", hinted, FIRST, FIRST), ofStream("c", hinted, FIRST, SECOND), END);
        assertThat(store.value(
                        "SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM b), (SELECT count(_valid_to) FROM c)"))
                .isEqualTo("4|2|1");
        assertThat(result.err()).contains("names 'typo', which the tap did not send");
    }

    @Test
    void theLastArrivalWinsAcrossBatches() {
        String[] records = IntStream.range(0, 30_000)
                .mapToObj(i -> "{'id':" + (i < 10_000 ? i : i * 7919 % 15_000) + ",'n':" + i + "}")
                .toArray(String[]::new);
        store.load(KEYED, records(records));
        Map<Integer, Integer> last = new HashMap<>();
        IntStream.range(0, records.length).forEach(i -> last.put(i < 10_000 ? i : i * 7919 % 15_000, i));
        assertThat(store.value("SELECT count(*), sum(n) FROM t"))
                .isEqualTo(last.size() + "|"
                        + last.values().stream().mapToLong(n -> n).sum());
    }

    @Test
    void keysCanBeOverriddenAndMergeNeedsThem() {
        store.configure("{'load_method':'merge'}");
        store.tryLoad(KEYLESS, FIRST).failedNaming("'t'", "no keys", "streams.t.keys");
        store.configure("{'streams':{'t':{'keys':['v']}}}");
        store.load(KEYED, FIRST, record("{'id':9,'v':'A'}"));
        assertThat(store.rows("SELECT id, v FROM t ORDER BY v")).containsExactly("9|A", "2|B");
    }

    @Test
    void dedupSortKeepsTheHighestAgainstStoredRowsToo() {
        store.configure("{'dedup_sort':'at'}");
        String schema = schema("id:integer v:string at:date-time", "id");
        store.load(
                schema,
                records(
                        "{'id':1,'v':'new','at':'2026-03-01T08:00:00Z','l':[1]}",
                        "{'id':1,'v':'old','at':'2026-03-01T12:00:00+05:30','l':[2,3]}",
                        "{'id':1,'v':'null'}",
                        "{'id':2,'v':'first','at':'2026-03-01T00:00:00Z'}",
                        "{'id':2,'v':'tie','at':'2026-03-01T00:00:00Z'}",
                        "{'id':3,'v':'before','at':'2026-03-01T00:00:00.123456789Z'}"));
        store.load(
                schema,
                records(
                        "{'id':1,'v':'stale','at':'2026-03-01T07:59:59Z','l':[]}",
                        "{'id':3,'v':'older','at':'2026-03-01T00:00:00.123456Z'}"));
        assertThat(store.rows("SELECT v, _load_id, value FROM t LEFT JOIN t__l ON _parent_id = id ORDER BY id"))
                .containsExactly("new|1|1", "tie|1|null", "before|1|null");
    }

    @Test
    void aMergeKeyReplacesWholeGroups() {
        store.configure("{'merge_key':'day'}");
        store.load(KEYLESS, records("{'day':1,'v':'a','l':[1]}", "{'day':1,'v':'b'}", "{'day':2,'v':'c','l':[2]}"));
        store.load(
                KEYLESS,
                record("{'day':1,'v':'d'}"),
                state("{'n':1}"),
                records("{'day':1,'v':'d'}", "{'day':3,'v':'e'}"),
                state("{'n':1}"));
        assertThat(values()).isEqualTo("c d d e");
        assertThat(store.rows("SELECT value FROM t__l")).containsExactly("2");
        store.tryLoad(KEYLESS, record("{'day':2,'v':'half'}"), state("{'n':2}"), "cut")
                .failedNaming("line 4");
        assertThat(values()).isEqualTo("c d d e");
    }

    @Test
    void aGroupThatMayBeIncompleteIsReadAgain() {
        store.configure("{'merge_key':'day'}");
        String state = "{'bookmarks':{'t':{'n':1}}}";
        assertThat(store.load(KEYLESS, record("{'day':1}"), state(state)).err()).contains("trust_end_of_input");
        assertThat(store.state()).isEqualTo(json("{'bookmarks':{}}"));
        store.load(ours(KEYLESS), record("{'day':1}"), end(state));
        assertThat(store.state()).isEqualTo(json(state));

        String byCursor = with(KEYLESS, "{'bookmark_properties':['at']}");
        store.tryLoad(resumed(byCursor, state), record("{'day':1}"), end(state))
                .failedNaming("merge_key", "--print-state");
        store.load(ours(byCursor), record("{'day':1}"), end(state));
        assertThat(store.state()).isEqualTo(json("{'bookmarks':{}}"));
    }

    @Test
    void dedupSortDoesNotDependOnTheMachinesZone() {
        store.configure("{'dedup_sort':'at'}");
        String schema = schema("id:integer v:string at:date-time", "id");
        store.load(
                schema,
                records(
                        "{'id':1,'v':'A','at':'2026-11-01T04:45:00Z'}",
                        "{'id':2,'v':'old','at':'0001-01-01T00:00:00Z'}"));
        Executables.write(
                store.folder.resolve("input"),
                schema + "\n"
                        + records(
                                "{'id':1,'v':'old','at':'2026-11-01T04:40:00Z'}",
                                "{'id':2,'v':'B','at':'2026-01-01T00:00:00Z'}"));
        store.shell("$TARGET <input").succeeded();
        assertThat(values()).isEqualTo("A B");
    }

    @Test
    void aStateThatMixesReplacedAndAppendedStreamsIsRefused() {
        store.configure("{'streams':{'t':{'load_method':'replace'}}}");
        store.tryLoad(KEYLESS, FIRST, ofStream("u", KEYLESS, FIRST), state("{'since':5}"))
                .failedNaming("'t'", "'u'", "state_id");
    }

    @Test
    void aGroupThatNoStateFollowsReplacesNothing() {
        store.configure("{'merge_key':'day'}");
        store.load(KEYLESS, records("{'day':1,'v':'a'}", "{'day':1,'v':'b'}"));
        store.tryLoad(KEYLESS, state("{}"), record("{'day':1,'v':'half'}"))
                .failedNaming("merge_key", "keeps its old rows");
        assertThat(values()).isEqualTo("a b");
        store.load(KEYLESS, record("{'day':2,'v':'c'}"));
        assertThat(values()).isEqualTo("a b c");
    }

    @Test
    void withAKeyAndAMergeKeyEitherMatchReplaces() {
        store.configure("{'merge_key':['day']}");
        store.load(KEYED, records("{'id':1,'day':1,'v':'a'}", "{'id':2,'day':2,'v':'b'}", "{'id':3,'day':2,'v':'c'}"));
        store.load(KEYED, record("{'id':2,'day':1,'v':'moved'}"), state("{}"));
        assertThat(values()).isEqualTo("c moved");
    }

    @Test
    void replaceNeedsProofAndKeepsTheOldRowsWithoutIt() {
        store.configure("{'load_method':'replace'}");
        store.load(KEYED, FIRST);
        store.tryLoad(KEYED, SECOND, state("{'n':1}")).failedNaming("singer run", "trust_end_of_input");
        store.tryLoad(ours(KEYED), SECOND, state("{'n':1}")).failedNaming("stopped early");
        store.tryLoad(ours(KEYED), SECOND, record("{'v':'no key'}"), END).failedNaming("line 4");
        assertThat(values()).isEqualTo("A B");
        store.load(KEYED, with(SECOND, "{'version':2}"), activate(2));
        assertThat(values()).isEqualTo("B2 C");
        store.configure("{'load_method':'replace','trust_end_of_input':true}");
        store.load(KEYED, FIRST);
        assertThat(values()).isEqualTo("A B");
    }

    @Test
    void aFinishedEmptyExtractEmptiesTheTableAndItsChildren() {
        store.configure("{'load_method':'replace'}");
        store.load(ours(KEYED), record("{'id':1,'l':[1]}"), END);
        assertThat(store.value("SELECT count(*) FROM t JOIN t__l ON _parent_id = _row_id"))
                .isEqualTo("1");
        store.load(ours(KEYED), END);
        assertThat(store.value("SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM t__l)"))
                .isEqualTo("0|0");
    }

    @Test
    void aReplacedStreamIsAlwaysReadWhole() {
        String state = "{'bookmarks':{'t':{'n':1},'u':{'n':2}}}";
        store.load(ours(KEYED), FIRST, ofStream("u", ours(KEYED)), end(state));
        store.configure("{'streams':{'t':{'load_method':'replace'}}}");
        assertThat(store.state()).isEqualTo(json("{'bookmarks':{'u':{'n':2}}}"));
        store.tryLoad(resumed(KEYED, state), SECOND, END).failedNaming("resumed", "--print-state");
        assertThat(values()).isEqualTo("A B");
        assertThat(store.load(ours(KEYED), SECOND, end(state)).lines())
                .containsExactly(json("{'bookmarks':{'u':{'n':2}}}"));
    }

    @Test
    void aReplacedStreamsPositionIsLeftOutUnderAnyKey() {
        store.configure("{'load_method':'replace','trust_end_of_input':true}");
        store.load(KEYED, FIRST, state("{'bookmarks':{'db-public-t':{'n':1}},'since':5}"));
        assertThat(store.state()).isEqualTo(json("{'bookmarks':{}}"));
    }

    @Test
    void batchFilesFollowTheSameRules() throws IOException {
        Path plain = Files.writeString(
                store.folder.resolve("a b.jsonl"), "{\"id\":1,\"v\":\"old\"}\n\n{\"id\":2,\"v\":\"B\",\"l\":[1]}\n");
        Path gzipped = store.folder.resolve("b.json.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(gzipped))) {
            out.write("{\"id\":1,\"v\":\"A\"}\n".getBytes(UTF_8));
        }
        Function<String, String> batch = urls -> Json.text(
                json("{'type':'BATCH','stream':'t','encoding':{'format':'jsonl','compression':'none'},'manifest':["
                        + urls + "]}"));
        store.load(KEYED, batch.apply("'" + plain.toUri() + "','file://" + gzipped + "'"));
        assertThat(store.rows("SELECT v, value FROM t LEFT JOIN t__l ON _parent_id = id ORDER BY id"))
                .containsExactly("A|null", "B|1");

        Files.write(gzipped, Arrays.copyOf(Files.readAllBytes(gzipped), 20));
        store.tryLoad(KEYED, batch.apply("'" + plain.toUri() + "','" + gzipped + "'"))
                .failedNaming("b.json.gz");
        store.tryLoad(KEYED, batch.apply("'s3://bucket/a'")).failedNaming("line 2", "remote");
        Files.writeString(plain, "\n".repeat(300_000) + "{\"id\":1}\n[]");
        store.tryLoad(KEYED, batch.apply("'" + plain + "'")).failedNaming("Line 300002 of the BATCH file");
        Files.writeString(plain, "{\"v\":\"no key\"}");
        store.tryLoad(KEYED, batch.apply("'" + plain + "'")).failedNaming("line 2", "'id'");
        assertThat(values()).isEqualTo("A B");
    }
}
