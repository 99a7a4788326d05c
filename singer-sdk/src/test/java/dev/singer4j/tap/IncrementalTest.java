package dev.singer4j.tap;

import static dev.singer4j.Fixtures.file;
import static dev.singer4j.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.Fixtures;
import dev.singer4j.Fixtures.Run;
import dev.singer4j.protocol.Json;
import dev.singer4j.state.Bookmarks;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class IncrementalTest {
    private static final StreamDefinition KEYLESS = StreamDefinition.named("s").cursor("at");
    private static final StreamDefinition KEYED = KEYLESS.keys("id");

    @TempDir
    Path folder;

    private String state = "{}";

    private Run run(TapStream... streams) {
        return Fixtures.run(
                Fixtures.tap(context -> List.of(streams)),
                "--state",
                file(folder, state),
                "--config",
                file(folder, "{'checkpoint_rows':2}"));
    }

    /** Serves the rows, whatever the bookmark, and returns those that were sent. */
    private List<String> sync(StreamDefinition definition, String... rows) {
        Run run = run(stream(definition, rows));
        state = Json.text(run.state());
        return run.records();
    }

    private static TapStream stream(StreamDefinition definition, String... rows) {
        return TapStream.of(definition, slice -> Arrays.stream(rows).map(Fixtures::json));
    }

    private JsonNode bookmark() {
        return Json.parse(state).at("/bookmarks/s/replication_key_value");
    }

    @Test
    void aBoundaryRowIsSentAgainOnlyWhenItChanges() {
        sync(KEYED, "{'id':1,'at':1}", "{'id':2,'at':2,'v':'A'}");
        assertThat(sync(KEYED, "{'id':1,'at':1}", "{'v':'A','at':2,'id':2,'x':null}"))
                .isEmpty();
        assertThat(sync(KEYED, "{'id':2,'at':2,'v':'B'}", "{'id':3,'at':2}")).hasSize(2);
        assertThat(sync(KEYED, "{'id':2,'at':2,'v':'A'}", "{'id':3,'at':2}"))
                .containsExactly("{'id':2,'at':2,'v':'A'}");
    }

    @Test
    void identicalKeylessRowsAreCounted() {
        assertThat(sync(KEYLESS, "{'at':1}", "{'at':1}")).hasSize(2);
        assertThat(sync(KEYLESS, "{'at':1}")).isEmpty();
        assertThat(sync(KEYLESS, "{'at':1}", "{'at':1}", "{'at':1}")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-01T12:00:00+05:30, 2026-03-01T08:00:00Z",
        "2026-03-01T08:00:00Z, 2026-03-01T08:00:00.500Z",
        "9, 10",
        "a, b"
    })
    void cursorsCompareByType(String earlier, String later) {
        sync(KEYLESS, "{'at':'" + earlier + "'}");
        assertThat(sync(KEYLESS, "{'at':'" + later + "'}", "{'at':'" + earlier + "'}"))
                .hasSize(1);
        assertThat(sync(KEYLESS, "{'at':'" + earlier + "'}")).isEmpty();
        assertThat(bookmark().asString()).isEqualTo(later);
    }

    @Test
    void aRowFromTheFutureIsSentOnceAndMovesNoBookmark() {
        String future = "{'at':'9999-01-01'}";
        assertThat(sync(KEYLESS, "{'at':'2020-01-01'}", future)).hasSize(2);
        assertThat(sync(KEYLESS, future, "{'at':'2020-01-02'}")).containsExactly("{'at':'2020-01-02'}");
        assertThat(bookmark().asString()).isEqualTo("2020-01-02");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"{'at':1}|1 came after 2", "{'id':1}|no text or number", "{'at':'x'}|cannot be compared"})
    void aBadCursorFailsTheRunWithoutAnEndMarker(String second, String cause) {
        Run run = run(stream(KEYLESS.sortedCursor("at"), "{'at':2}", second));
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err()).contains("Stream 's'", cause);
        assertThat(run.messages("STATE")).isEmpty();
    }

    @Test
    void resumingFromAnyStateSendsExactlyTheRecordsAfterIt() {
        String[] rows = IntStream.range(0, 30)
                .mapToObj(i -> "{'at':" + i / 7 + ",'n':" + i % 3 + "}")
                .toArray(String[]::new);
        TapStream[] streams = {
            stream(StreamDefinition.named("whole"), "{'w':1}"),
            stream(StreamDefinition.named("sorted").sortedCursor("at"), rows),
            new TapStream(KEYLESS) {
                @Override
                protected List<?> partitions() {
                    return List.of(Map.of("p", 0), Map.of("p", 1), Map.of("p", 2));
                }

                @Override
                protected Stream<?> records(Slice slice) {
                    return Stream.of(5, 1, 5, 3)
                            .map(at ->
                                    Map.of("at", at + slice.partition().get("p").asInt()));
                }
            }
        };
        Run whole = run(streams);
        assertThat(whole.messages("STATE")).hasSizeGreaterThan(8);
        assertThat(whole.state().at("/bookmarks/s/partitions/2").toString())
                .startsWith("{\"context\":{\"p\":2},\"replication_key\":\"at\",\"replication_key_value\":7,");
        int sent = 0;
        for (JsonNode message : whole.out().lines().map(Json::parse).toList()) {
            sent += message.has("record") ? 1 : 0;
            if (message.has("value") && !message.at("/x-singer4j/end").asBoolean(false)) {
                state = Json.text(message.get("value"));
                assertThat(run(streams).records())
                        .isEqualTo(whole.records().subList(sent, whole.records().size()));
            }
        }
    }

    @Test
    void markersSayWhereTheStreamStartedAndThatItFinished() {
        StreamDefinition definition = KEYED.snapshot().hint("load_method", "scd2");
        Run first = run(stream(definition, "{'id':1,'at':1}"));
        assertThat(first.messages("SCHEMA").get(0).get("x-singer4j"))
                .isEqualTo(json("{'tap':'tap-test','snapshot':true,'load_method':'scd2','inferred':true,'last':true}"));
        assertThat(first.messages("STATE").get(0).get("x-singer4j").properties())
                .containsAll(json("{'finished':['s'],'end':true}").properties());
        state = Json.text(first.state());
        JsonNode marker = run(stream(definition)).messages("SCHEMA").get(0).get("x-singer4j");
        assertThat(marker.get("snapshot").asBoolean()).isFalse();
        assertThat(marker.get("from").stringValueOpt()).isEqualTo(Bookmarks.fingerprint(first.state(), "s"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'bookmarks':{'s':{'replication_key':'at','replication_key_value':2,'progress_markers':{'replication_key_value':9}}}}",
                "{'bookmarks':{'s':{'at':2}},'currently_syncing':'s'}",
                "{'bookmarks':{'s':2}}",
                "{'bookmarks':{'s':{'at':1}}}\n{'bookmarks':{'s':{'at':2}}}\n\n",
                "{'type':'STATE','value':{'bookmarks':{'s':{'at':2}}}}",
                "{'singer_state':{'bookmarks':{'s':{'at':2}}}}",
                "{'completed':{'singer_state':{'bookmarks':{'s':{'at':1}}}},'partial':{'singer_state':{'bookmarks':{'s':{'at':2}}}}}"
            })
    void aMigratingUsersStateIsResumed(String held) {
        state = held;
        assertThat(sync(KEYLESS, "{'at':1}", "{'at':2}", "{'at':3}")).containsExactly("{'at':2}", "{'at':3}");
    }

    @Test
    void aBookmarkOfAnotherFieldIsNotResumedFrom() {
        state = "{'bookmarks':{'s':{'replication_key':'id','replication_key_value':9},'other':{'n':1}}}";
        Run run = run(stream(KEYLESS, "{'at':1}"));
        assertThat(run.records()).hasSize(1);
        assertThat(run.messages("SCHEMA").get(0).at("/x-singer4j/from").isMissingNode())
                .isTrue();
        assertThat(run.state().at("/bookmarks/other")).isEqualTo(json("{'n':1}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \n", "{'bookmarks':{}}\n{'bookma", "[]"})
    void anEmptyOrCutStateIsAnError(String held) {
        state = held;
        Run run = run(stream(KEYLESS, "{'at':1}"));
        assertThat(List.of(run.exit(), run.out())).containsExactly(1, "");
        assertThat(run.err()).contains("state file");
    }
}
