package dev.singer4j.tap;

import static dev.singer4j.Fixtures.file;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.ExternalException;
import dev.singer4j.Fixtures;
import dev.singer4j.Fixtures.Run;
import dev.singer4j.protocol.BatchFiles;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Bounds, windows, concurrency, shards, and streams that fail. */
class PartitionsTest {
    private static final StreamDefinition S = StreamDefinition.named("s");

    @TempDir
    Path folder;

    private String state = "{}";
    private String config = "{}";
    private List<String> flags = List.of();

    private Run run(TapStream... streams) {
        Run run = Fixtures.run(
                Fixtures.tap(context -> List.of(streams)),
                Stream.concat(
                                Stream.of("--state", file(folder, state), "--config", file(folder, config)),
                                flags.stream())
                        .toArray(String[]::new));
        run.messages("STATE").forEach(message -> state = Json.text(message.get("value")));
        return run;
    }

    private static TapStream at(StreamDefinition definition, Object... cursors) {
        return TapStream.of(definition, slice -> Stream.of(cursors).map(at -> Map.of("at", at)));
    }

    private List<String> sync(StreamDefinition definition, Object... cursors) {
        Run run = run(at(definition, cursors));
        assertThat(run.exit()).as(run.err()).isZero();
        return run.messages("RECORD").stream()
                .map(message -> message.at("/record/at").asString())
                .toList();
    }

    @Test
    void aLagCatchesLateRowsAndDoublesNone() {
        sync(S.sortedCursor("at"), 80, 95, 100);
        assertThat(sync(S.sortedCursor("at").lag(10), 80, 95, 100, 120))
                .as("a new lag reaches only as far as rows are remembered")
                .containsExactly("120");
        assertThat(sync(S.sortedCursor("at").lag(10), 105, 112, 120, 120)).containsExactly("112", "120");
        assertThat(sync(S.sortedCursor("at").lag(50), 105, 112, 120, 120, 121)).containsExactly("121");
        assertThat(sync(S.sortedCursor("at").lag(50), 112, 120, 120, 121)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-01T00:30:00.25+05:30, 2026-02-28T23:30:00.25+05:30",
        "2026-03-01 10:00:00, 2026-03-01 09:00:00",
        "2026-03-01, 2026-02-28",
        "7200, 3600"
    })
    void aLagKeepsTheSpellingOfTheBookmark(String bookmark, String start) {
        StreamDefinition lagging = S.cursor("at").lag(Duration.ofHours(1));
        sync(lagging, bookmark);
        assertThat(run(TapStream.of(
                                lagging,
                                slice -> Stream.of(Map.of(
                                        "at",
                                        bookmark,
                                        "from",
                                        slice.start().orElseThrow().text()))))
                        .out())
                .contains("\"from\":\"" + start + "\"");
    }

    @Test
    void aDescendingStreamStopsAtItsBookmarkAndFailsOnDisorder() {
        sync(S.descendingCursor("at"), 5, 4);
        Run run = run(TapStream.of(
                S.descendingCursor("at"),
                slice -> Stream.iterate(7, at -> at - 1).map(at -> Map.of("at", at))));
        assertThat(run.records()).containsExactly("{'at':7}", "{'at':6}");
        assertThat(run(at(S.descendingCursor("at"), 8, 9)).err()).contains("newest first");
    }

    @Test
    void aBackfillLeavesTheBookmarkAloneAndIsNoSnapshot() {
        sync(S.cursor("at"), "2026-03-09");
        String before = state;
        config = "{'start_date':'2026-03-02','end_date':'2026-03-04'}";
        Run run = run(at(S.cursor("at").snapshot(), "2026-03-01", "2026-03-02", "2026-03-04"));
        assertThat(run.records()).containsExactly("{'at':'2026-03-02'}");
        assertThat(run.out()).contains("\"snapshot\":false");
        assertThat(state).isEqualTo(before);
    }

    @Test
    void aFutureEpochMovesNoBookmark() {
        sync(S.cursor("at"), 4_102_444_800L, 1_700_000_000);
        assertThat(sync(S.cursor("at"), 4_102_444_800L, 1_700_000_001)).containsExactly("1700000001");
    }

    @Test
    void datesThatDoNotSortAsTextAreParsedOrRefused() {
        sync(S.cursor("at").lag(60), "Wed, 02 Sep 2026 10:00:00 +0000");
        assertThat(sync(S.cursor("at").lag(60), "Thu, 03 Sep 2026 10:00:00 GMT"))
                .hasSize(1);
        state = "{}";
        assertThat(run(at(S.cursor("at"), "12/30/2025", "01/01/2026")).err()).contains("ISO 8601");
    }

    @Test
    void aParentsStreamMapHoldsForItsChildren() {
        TapStream users = TapStream.of(
                StreamDefinition.named("users"),
                slice -> Stream.of(Map.of("email", "a@x", "ok", true), Map.of("email", "b@x", "ok", false)));
        StreamDefinition child = S.cursor("at").childOf(users, Map.of("user", "email"));
        config = "{'stream_maps':{'users':{'email':null,'__filter__':'ok'}}}";
        Run run = run(users, at(child, 1));
        assertThat(run.records()).containsExactly("{'at':1}", "{'ok':true}");
        assertThat(run.out()).doesNotContain("@x");
        assertThat(run(users, at(child.inherit("owner", "email"), 1)).err()).contains("give that field a rule too");
    }

    @Test
    void startDateLeavesANumericCursorAlone() {
        config = "{'start_date':'2026-03-02'}";
        assertThat(sync(S.cursor("at").from(2), 1, 2)).containsExactly("2");
    }

    private static TapStream partitioned(
            StreamDefinition definition, int partitions, Function<Slice, Stream<?>> records) {
        return new TapStream(definition) {
            @Override
            protected List<?> partitions() {
                return IntStream.range(0, partitions)
                        .mapToObj(p -> Map.of("p", p))
                        .toList();
            }

            @Override
            protected Stream<?> records(Slice slice) {
                return records.apply(slice);
            }
        };
    }

    private static Stream<?> days(Slice slice, boolean sorted) {
        List<LocalDate> days = new ArrayList<>(IntStream.range(0, 40)
                .mapToObj(i -> LocalDate.of(2026, 3, 1).plusDays(i / 2))
                .toList());
        if (!sorted) {
            Collections.shuffle(days, new Random(1));
        }
        return days.stream()
                .filter(day -> slice.end()
                                .map(end -> day.toString().compareTo(end.text()) <= 0)
                                .orElse(true)
                        && day.toString().compareTo(slice.start().orElseThrow().text()) >= 0)
                .map(day -> Map.of("at", day, "p", slice.partition()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sorted", "unsorted", "windows", "lag"})
    void withConcurrencyResumingFromAnyStateSendsExactlyTheRest(String kind) {
        config = "{'checkpoint_rows':7,'concurrency':4,'start_date':'2026-03-01'}";
        StreamDefinition definition = switch (kind) {
            case "sorted" -> S.sortedCursor("at");
            case "lag" -> S.sortedCursor("at").lag(3);
            case "windows" -> S.cursor("at").windows(Duration.ofDays(6));
            default -> S.cursor("at");
        };
        TapStream stream = partitioned(definition, 5, slice -> days(slice, kind.matches("sorted|lag")));
        Run whole = run(stream);
        assertThat(whole.records()).hasSize(200);
        assertThat(whole.messages("STATE")).hasSizeGreaterThan(4);
        int sent = 0;
        for (JsonNode message : whole.out().lines().map(Json::parse).toList()) {
            sent += message.has("record") ? 1 : 0;
            if (message.has("value")) {
                state = Json.text(message.get("value"));
                assertThat(run(stream).records())
                        .containsExactlyInAnyOrderElementsOf(whole.records().subList(sent, 200));
            }
        }
    }

    @Test
    void partitionsReallyRunAtOnce() {
        config = "{'concurrency':3}";
        java.util.concurrent.Phaser all = new java.util.concurrent.Phaser(3);
        assertThat(run(partitioned(S, 3, slice -> Stream.of(Map.of("phase", all.arriveAndAwaitAdvance()))))
                        .records())
                .hasSize(3);
    }

    @Test
    void aWindowThatTheSourceDoesNotHonourFailsTheRun() {
        assertThat(run(at(S.cursor("at").from("2026-03-01").windows(Duration.ofDays(1)), "2026-04-01"))
                        .err())
                .contains("does not filter by this cursor");
    }

    private static Stream<?> failingAfter(int records) {
        return IntStream.rangeClosed(0, records).mapToObj(i -> {
            if (i == records) {
                throw new ExternalException("The source broke.");
            }
            return Map.of("at", i, "text", "x".repeat(1000));
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStreamThatFailsLeavesNoRecordBehindAndTheOthersFinish(boolean withCursor) {
        Run run = run(
                at(StreamDefinition.named("before").cursor("at"), 1),
                TapStream.of(withCursor ? S.cursor("at") : S, slice -> failingAfter(6000)),
                at(StreamDefinition.named("after"), 2));
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.records()).containsExactly("{'at':1}", "{'at':2}");
        assertThat(run.out().strip())
                .contains("\"x-singer4j\":{\"finished\":[\"before\",\"after\"],")
                .doesNotContain("\"end\"");
        assertThat(run.err()).contains("ERROR tap-test: The source broke.");
    }

    @Test
    void aSortedStreamThatFailsKeepsWhatItsBookmarkCovers() {
        config = "{'checkpoint_rows':4}";
        Run run = run(
                TapStream.of(S.sortedCursor("at"), slice -> failingAfter(10)), at(StreamDefinition.named("after"), -1));
        assertThat(run.records()).hasSize(10 + 1);
        assertThat(Json.parse(state).at("/bookmarks/s/replication_key_value").asInt())
                .isEqualTo(9);
    }

    @Test
    void recordsComeBackFromTheSpoolFileUnchanged() {
        List<Map<String, Object>> rows = IntStream.range(0, 6000)
                .mapToObj(i ->
                        Map.<String, Object>of("n", i % 1000 == 0 ? Double.NaN : i / 8.0, "text", "é\n".repeat(500)))
                .toList();
        List<String> direct = run(TapStream.of(S, slice -> rows.stream()))
                .out()
                .lines()
                .filter(line -> line.contains("RECORD"))
                .toList();
        assertThat(run(TapStream.of(S, slice -> rows.stream()), at(StreamDefinition.named("after")))
                        .out()
                        .lines()
                        .filter(line -> line.contains("RECORD"))
                        .toList()
                        .equals(direct))
                .isTrue();
    }

    @Test
    void shardsShareThePartitionsAndRefuseEachOthersState() {
        TapStream stream = partitioned(
                S.cursor("at").snapshot(),
                20,
                slice -> Stream.of(Map.of("at", slice.partition().get("p"))));
        List<String> records = new ArrayList<>();
        for (int shard = 0; shard < 3; shard++) {
            state = "{}";
            flags = List.of("--shard", shard + "/3");
            Run run = run(stream);
            assertThat(run.out()).contains("RECORD").doesNotContain("\"snapshot\":true");
            records.addAll(run.records());
        }
        assertThat(records).hasSize(20).doesNotHaveDuplicates();
        flags = List.of("--shard", "2/4");
        assertThat(run(stream).err()).contains("belongs to shard 2/3");
    }

    @Test
    void aSnapshotIsActivatedAfterItsBatches() throws IOException {
        config = "{'emit_activate_version_messages':true,'batch_config':{'batch_size':2,'storage':{'root':'"
                + folder.toUri() + "'}}}";
        Run run = run(at(S.snapshot(), 1, 2, 3));
        assertThat(run.out().lines().map(line -> Json.parse(line).get("type").asString()))
                .containsExactly("SCHEMA", "BATCH", "BATCH", "ACTIVATE_VERSION", "STATE");
        List<ObjectNode> records = new ArrayList<>();
        for (JsonNode batch : run.messages("BATCH")) {
            assertThat(batch.get("version"))
                    .isEqualTo(run.messages("ACTIVATE_VERSION").get(0).get("version"));
            BatchFiles.read(BatchFiles.localFile(batch.at("/manifest/0").asString()), 100, records::add);
        }
        assertThat(records).hasToString("[{\"at\":1}, {\"at\":2}, {\"at\":3}]");
    }
}
