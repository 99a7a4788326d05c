package dev.singer4j.tap;

import static dev.singer4j.Fixtures.file;
import static dev.singer4j.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.Fixtures;
import dev.singer4j.Fixtures.Run;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.protocol.Json;
import dev.singer4j.state.CursorValue;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Cursors on sources that change during a run or between runs, and that count time in numbers. */
class MovingSourceTest {
    private static final StreamDefinition S = StreamDefinition.named("s").cursor("at");
    private static final long MARCH_1 = 1_772_323_200L;
    private static final long DAY = 86_400;

    @TempDir
    Path folder;

    private String state = "{}";
    private String config = "{}";
    private final List<Slice> asked = new ArrayList<>();

    private Run run(TapStream... streams) {
        Run run = Fixtures.run(
                Fixtures.tap(context -> List.of(streams)),
                "--state",
                file(folder, state),
                "--config",
                file(folder, config));
        run.messages("STATE").forEach(message -> state = Json.text(message.get("value")));
        return run;
    }

    /** Serves the rows within a slice's bounds, as far as it can compare them. */
    private TapStream serving(StreamDefinition definition, String... rows) {
        return TapStream.of(definition, slice -> {
            asked.add(slice);
            return Arrays.stream(rows)
                    .map(Fixtures::json)
                    .filter(row -> CursorValue.of(row.path("at"))
                            .map(at -> slice.start()
                                            .filter(start -> at.isComparableTo(start) && at.compareTo(start) < 0)
                                            .isEmpty()
                                    && slice.end()
                                            .filter(end -> at.isComparableTo(end) && at.compareTo(end) > 0)
                                            .isEmpty())
                            .orElse(true));
        });
    }

    private List<Integer> ids(StreamDefinition definition, String... rows) {
        Run run = run(serving(definition, rows));
        assertThat(run.exit()).as(run.err()).isZero();
        return run.messages("RECORD").stream()
                .map(message -> message.at("/record/id").asInt())
                .toList();
    }

    private static String row(int id, Object at) {
        return "{'id':" + id + ",'at':" + (at instanceof Number ? at : "'" + at + "'") + "}";
    }

    private static ObjectNode schema(String fields) {
        return json("{'type':'object','properties':{'id':{'type':'integer'},'at':{'type':'integer'}" + fields + "}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"slow clock", "other zone", "milliseconds", "dates", "counter"})
    void anEditOfARowThatAnUnsortedReadHasPassedArrivesNextTime(String kind) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(600);
        IntFunction<Object> at = tick -> switch (kind) {
            case "slow clock" -> now.plusSeconds(tick);
            case "other zone" -> LocalDateTime.ofInstant(now.plusSeconds(tick), ZoneOffset.ofHours(-5));
            case "milliseconds" -> now.toEpochMilli() + tick;
            case "dates" -> "2026-03-0" + (tick < 0 ? 1 : tick + 2);
            default -> 5000 + tick;
        };
        ids(S, row(1, at.apply(-900)), row(2, at.apply(1)));
        String[] later = {row(1, at.apply(0)), row(2, at.apply(1))};
        assertThat(ids(S, later)).containsExactly(1);
        assertThat(ids(S, later)).isEmpty();
        assertThat(asked.get(2).start().orElseThrow().text())
                .isEqualTo(at.apply(1).toString());
    }

    @Test
    void aLargeUnsortedReadLeavesASmallState() {
        String[] rows = IntStream.range(0, 5000)
                .mapToObj(i -> row(i, MARCH_1 + 10L * i))
                .toArray(String[]::new);
        ids(S, rows);
        assertThat(state).hasSizeLessThan(500);
        assertThat(ids(S, rows)).isEmpty();
    }

    @Test
    void emptyWindowsDoNotCarryTheBookmarkPastASourceInAnotherZone() {
        LocalDateTime there = LocalDateTime.now(ZoneOffset.ofHours(-8)).truncatedTo(ChronoUnit.SECONDS);
        StreamDefinition hourly = S.from(there.minusHours(2).toString()).windows(Duration.ofHours(1));
        ids(hourly, row(1, there.minusMinutes(5)));
        assertThat(ids(hourly, row(1, there.minusMinutes(5)), row(2, there))).containsExactly(2);
    }

    @Test
    void aRowWithoutAValueIsSentByOneWindow() {
        config = "{'start_date':'" + Instant.now().minus(Duration.ofDays(3)) + "'}";
        assertThat(ids(S.windows(Duration.ofDays(1)), "{'id':1,'at':null}")).containsExactly(1);
        assertThat(ids(S.windows(Duration.ofDays(1)), "{'id':1,'at':null}")).isEmpty();
    }

    @Test
    void anErrorNamesItsRecordButNoHiddenKey() {
        TapStream stream = serving(S.keys("id"), row(1, 1), "{'id':77}");
        assertThat(run(stream).err()).contains("the record with id 77");
        config = "{'stream_maps':{'s':{'id':'md5(str(id))'}}}";
        assertThat(run(stream).err()).contains("at record 2").doesNotContain("77");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 1000, 1_000_000})
    void aLagOfAnHourIsAnHourInAnyUnit(long unit) {
        StreamDefinition lagging = S.lag(Duration.ofHours(1));
        ids(lagging, row(1, MARCH_1 * unit));
        assertThat(ids(lagging, row(2, (MARCH_1 - 3500) * unit), row(3, (MARCH_1 - 3700) * unit)))
                .containsExactly(2);
    }

    @ParameterizedTest
    @CsvSource({"1, true, false", "1000, true, true", "1000, false, false", "1, false, true"})
    void datesBoundACursorThatCountsFrom1970(long unit, boolean declared, boolean windows) {
        config = "{'start_date':'2026-03-02','end_date':'2026-03-04'}";
        StreamDefinition definition = declared ? S.schema(schema("")) : S;
        String[] rows = IntStream.range(0, 5)
                .mapToObj(i -> row(i + 1, (MARCH_1 + i * DAY) * unit))
                .toArray(String[]::new);
        assertThat(ids(windows ? definition.windows(Duration.ofDays(1)) : definition, rows))
                .containsExactly(2, 3);
        assertThat(asked.get(1).start().orElseThrow().json().longValue()).isEqualTo((MARCH_1 + DAY) * unit);
        assertThat(state).doesNotContain("replication_key");
    }

    @Test
    void aCounterUnderTheNameOfATimeIsLeftAlone() {
        config = "{'start_date':'2026-03-02'}";
        assertThat(ids(S.schema(schema("")), row(1, 7))).containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSortedStreamGetsThroughADailyQuota(boolean last) {
        TapStream limited = TapStream.of(S.sortedCursor("at"), slice -> {
            int first = slice.start().map(start -> start.json().asInt()).orElse(0);
            return IntStream.range(first, 10).mapToObj(i -> {
                if (i == first + 6) {
                    throw new ExternalException("The quota is used up.");
                }
                return Map.of("at", i);
            });
        });
        TapStream[] streams = last
                ? new TapStream[] {limited}
                : new TapStream[] {limited, TapStream.of(StreamDefinition.named("after"), slice -> Stream.empty())};
        Run first = run(streams);
        assertThat(first.exit()).isEqualTo(1);
        assertThat(first.records()).hasSize(6);
        assertThat(run(streams).records()).containsExactly("{'at':6}", "{'at':7}", "{'at':8}", "{'at':9}");
    }

    @Test
    void aFieldThatComesBackBringsEveryRowAgain() {
        StreamDefinition keyed = S.keys("id");
        String note = ",'note':{'type':['string','null']}";
        String[] rows = {row(1, 1), row(2, 2)};
        ids(keyed.schema(schema(note)), rows);
        ids(keyed.schema(schema("")), rows);
        assertThat(ids(keyed.schema(schema("")), rows)).isEmpty();
        assertThat(ids(keyed.schema(schema(note)), rows)).containsExactly(1, 2);
        assertThat(ids(keyed.schema(schema(note)), rows)).isEmpty();
    }

    @Test
    void theTargetCanAskForARereadWhichOutlastsAFailure() {
        StreamDefinition newestFirst = S.descendingCursor("at").keys("id").snapshot();
        String[] rows = {row(2, 2), row(1, 1)};
        ids(newestFirst, rows);
        state = state.replace("\"replication_key\":", "\"reread\":true,\"replication_key\":");
        run(
                TapStream.of(newestFirst, slice -> Stream.of(json(rows[0]), json("{}"))),
                serving(StreamDefinition.named("t")));
        Run run = run(serving(newestFirst, row(3, 3), rows[0], rows[1]));
        assertThat(run.messages("RECORD"))
                .map(record -> record.toString().contains("repeat"))
                .containsExactly(false, true, true);
        JsonNode marker = run.messages("SCHEMA").get(0).get("x-singer4j");
        assertThat(marker.propertyNames()).contains("from", "rereads");
        assertThat(marker.get("snapshot").asBoolean()).isFalse();
        assertThat(state).doesNotContain("reread");
    }

    @Test
    void aBookmarkWithoutAValueMakesNoSnapshot() {
        state = "{'bookmarks':{'s':{'version':1}}}";
        assertThat(run(serving(S.snapshot(), row(1, 1))).out()).contains("\"snapshot\":false");
    }

    @Test
    void severalFailuresAreNotWorthARetryIfOneIsARefusal() {
        Tap tap = Fixtures.tap(context -> List.of(
                TapStream.of(StreamDefinition.named("a"), slice -> {
                    throw new ConfigException("The password is refused.");
                }),
                TapStream.of(StreamDefinition.named("b"), slice -> {
                    throw new ExternalException("The source broke.");
                })));
        assertThatThrownBy(() -> tap.sync(
                        Config.of(tap.settings(), Json.object()),
                        Optional.empty(),
                        Json.object(),
                        Shard.WHOLE,
                        message -> {},
                        new Log("test", new PrintStream(OutputStream.nullOutputStream()), false)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("a, b");
    }
}
