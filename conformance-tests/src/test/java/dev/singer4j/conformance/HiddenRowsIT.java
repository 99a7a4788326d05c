package dev.singer4j.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Paging by position through a server that caps its pages, or hides rows after it has cut them. */
class HiddenRowsIT {
    private static final int ROWS = 9;

    @AutoClose
    private final ScriptedApi api = new ScriptedApi();

    @TempDir
    Path folder;

    private void serve(List<Integer> visible, int cap, String envelope) {
        api.answer(call -> {
            int size = Math.min(cap, call.query("limit").map(Integer::parseInt).orElse(3));
            int from = call.number("offset") + call.number("page") * size;
            return visible.stream()
                    .filter(id -> id > from && id <= from + size)
                    .map(id -> "{'id':" + id + "}")
                    .collect(joining(
                            ",", "{'data':[", "]" + envelope.replace("MORE", "" + (from + size < ROWS)) + "}"));
        });
    }

    private Result read(String paginator, String resource) {
        return api.read(folder, ",'paginator':{" + paginator + "}", "{'name':'rows'" + resource + "}");
    }

    private static List<Integer> visible(int hiddenBits) {
        return IntStream.rangeClosed(1, ROWS)
                .filter(id -> (hiddenBits >> (id - 1) & 1) == 0)
                .boxed()
                .toList();
    }

    /** A spread of the ways to hide rows, in turn with and without a key and a second reading. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'type':'offset','limit':3                               | 3 | ,'has_more':MORE
            'type':'offset','limit':5                               | 2 | ,'has_more':MORE
            'type':'offset','limit':3,'has_more_path':'again'       | 3 | ,'again':MORE
            'type':'offset','limit':3,'stop_after_empty_page':false | 3 | ``
            'type':'offset','limit':3                               | 3 | ,'total':VISIBLE
            'type':'page_number','stop_after_empty_page':false      | 3 | ``
            """)
    void everyVisibleRowComesOnce(String paginator, int cap, String envelope) {
        for (int hidden = 0; hidden < 1 << ROWS; hidden += 13) {
            List<Integer> visible = visible(hidden);
            serve(visible, cap, envelope.replace("VISIBLE", "" + visible.size()));
            Result result =
                    read(paginator + ",'steady':" + (hidden % 4 < 2), hidden % 2 == 0 ? "" : ",'primary_key':'id'");
            assertThat(result.exit()).as(visible + result.err()).isZero();
            assertThat(ScriptedApi.ids(result)).isEqualTo(visible);
        }
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {"``", "`,'total':9`"})
    void aShortPageIsNeitherTheEndNorReadTwice(String envelope) {
        for (int hidden : List.of(0b1110, 0b10, 0b11110, 0b1011, 0b100000010)) {
            serve(visible(hidden), 3, envelope);
            assertThat(ScriptedApi.ids(read("'type':'offset','limit':3", ""))).isEqualTo(visible(hidden));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"'type':'offset','limit':3", "'type':'page_number'"})
    void aTotalThatCountsOnePageIsNoEnd(String paginator) {
        List<Integer> rows = IntStream.rangeClosed(1, 12).boxed().toList();
        serve(rows, 3, ",'total':3");
        assertThat(ScriptedApi.ids(read(paginator, ""))).isEqualTo(rows);
    }

    @Test
    void aServerThatStopsServingDeepPagesFailsTheRun() {
        serve(List.of(1, 2, 3, 4), 3, ",'total':9");
        read("'type':'offset','limit':3", "").failedNaming("4 of 9");
    }

    @Test
    void equalRowsOnBothSidesOfACappedPageAreTwo() {
        List<Integer> rows = List.of(1, 2, 2, 2, 2, 2, 3);
        api.answer(call -> rows.stream()
                .skip(call.number("offset"))
                .limit(2)
                .map(id -> "{'id':" + id + "}")
                .collect(joining(",", "[", "]")));
        assertThat(ScriptedApi.ids(read("'type':'offset','limit':5", ""))).isEqualTo(rows);
    }

    @Test
    void aServerThatIgnoresTheOffsetFailsTheRun() {
        api.answerInTurn("[{'id':1},{'id':2}]");
        read("'type':'offset','limit':100", "").failedNaming("same records");
        assertThat(api.calls).hasSizeLessThan(6);
    }

    @Test
    void aQuotaThatTheSecondReadingsUseUpNamesTheSetting() {
        api.answer(call -> api.calls.size() > 5 ? "429 <Retry-After=86400>" : "[{'id':" + call.number("offset") + "}]");
        read("'type':'offset'", "").failedNaming("HTTP 429", "run again after", "paginator.steady");
    }
}
