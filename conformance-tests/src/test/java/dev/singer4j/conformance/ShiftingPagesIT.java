package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.extension.ResponseDefinitionTransformerV2;
import com.github.tomakehurst.wiremock.http.QueryParameter;
import com.github.tomakehurst.wiremock.http.ResponseDefinition;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import dev.singer4j.protocol.Json;
import dev.singer4j.rest.RestTap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Paging by position over a list that changes between requests. */
class ShiftingPagesIT {
    private static final int PAGE = 5;
    private static final Map<String, String> PAGINATORS =
            Map.of("offset", "{'type':'offset'}", "page", "{'type':'page_number'}", "link", "{'type':'json_link'}");

    private record Row(int id, int version) {}

    /** A list in the order of its rows' last change. */
    private static final class Source implements ResponseDefinitionTransformerV2 {
        final List<Row> rows = new ArrayList<>();
        final Set<Row> touched = new HashSet<>();
        Runnable beforeAnswer = () -> {};
        boolean newestFirst;
        boolean links;
        boolean justChanged;
        int clock;
        int requests;

        synchronized void reset(int size) {
            rows.clear();
            touched.clear();
            requests = 0;
            IntStream.range(0, size).forEach(i -> add());
        }

        void add() {
            put(++clock);
        }

        Row remove(int index) {
            Row row = rows.remove(index);
            touched.add(row);
            return row;
        }

        void put(int id) {
            rows.add(newestFirst ? 0 : rows.size(), new Row(id, ++clock));
        }

        @Override
        public synchronized ResponseDefinition transform(ServeEvent event) {
            requests++;
            beforeAnswer.run();
            int page = number(event.getRequest().queryParameter("page"));
            int from = page * PAGE + number(event.getRequest().queryParameter("offset"));
            ObjectNode body = Json.object();
            ArrayNode data = body.putArray("data");
            rows.stream()
                    .skip(from)
                    .limit(PAGE)
                    .forEach(row -> data.addObject().put("id", row.id()).put("version", row.version()));
            if (links && from + PAGE < rows.size()) {
                body.put("next", "?page=" + (page + 1));
            }
            return ResponseDefinitionBuilder.responseDefinition()
                    .withBody(Json.text(body))
                    .build();
        }

        private static int number(QueryParameter parameter) {
            return parameter.isPresent() ? Integer.parseInt(parameter.firstValue()) : 0;
        }

        @Override
        public String getName() {
            return "source";
        }
    }

    private final Source source = new Source();
    private final WireMockServer api = new WireMockServer(WireMockConfiguration.options()
            .dynamicPort()
            .bindAddress("127.0.0.1")
            .extensions(source));

    @TempDir
    Path folder;

    @BeforeEach
    void start() {
        api.start();
        api.stubFor(WireMock.any(WireMock.anyUrl()));
    }

    @AfterEach
    void stop() {
        api.stop();
    }

    private Result read(String paginator, String resource, String endpoint) {
        String config = "{'client':{'base_url':'http://127.0.0.1:" + api.port() + "','paginator':" + paginator
                + "},'resources':[{'name':'rows'" + resource + ",'endpoint':{" + endpoint + "}}]}";
        return Result.of(
                new RestTap(),
                "",
                Map.of(),
                "--config",
                Executables.write(folder.resolve("config.json"), config.replace('\'', '"'))
                        .toString());
    }

    private static List<Row> rowsOf(Result result) {
        return result.succeeded().lines().stream()
                .filter(message -> message.has("record"))
                .map(message -> new Row(
                        message.at("/record/id").asInt(),
                        message.at("/record/version").asInt()))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"offset", "page", "link"})
    void everyUnchangedRowComesExactlyOnce(String paging) {
        source.links = paging.equals("link");
        for (int seed = 0; seed < 24; seed++) {
            Random random = new Random(seed);
            source.newestFirst = seed % 2 == 1;
            source.reset(60);
            List<Row> first = List.copyOf(source.rows);
            source.beforeAnswer = () -> {
                // Changes just before and just after one request could cancel out, which no reader can see.
                source.justChanged = !source.justChanged && random.nextInt(3) == 0;
                for (int changes = source.justChanged ? 1 + random.nextInt(7) : 0; changes > 0; changes--) {
                    switch (random.nextInt(3)) {
                        case 0 -> source.add();
                        case 1 -> source.remove(random.nextInt(source.rows.size()));
                        default ->
                            source.put(source.remove(random.nextInt(source.rows.size()))
                                    .id());
                    }
                }
            };
            String order = seed % 4 < 2 ? "" : ",'row_order':'" + (source.newestFirst ? "desc" : "asc") + "'";

            List<Row> sent = rowsOf(read(
                    PAGINATORS.get(paging),
                    ",'primary_key':'id'",
                    "'incremental':{'cursor_path':'version'" + order + "}"));

            assertThat(sent)
                    .as("seed " + seed)
                    .doesNotHaveDuplicates()
                    .containsAll(first.stream()
                            .filter(row -> !source.touched.contains(row))
                            .toList());
        }
    }

    @Test
    void aRowThatMovedIsNoPlaceToGoOnFrom() {
        source.reset(12);
        List<Row> unchanged = List.copyOf(source.rows.subList(7, 12));
        source.beforeAnswer = () -> IntStream.range(0, source.requests == 4 ? 7 : 0)
                .forEach(i -> source.put(source.remove(0).id()));
        assertThat(rowsOf(read(PAGINATORS.get("offset"), ",'primary_key':'id'", "")))
                .doesNotHaveDuplicates()
                .containsAll(unchanged);
    }

    @Test
    void aShiftFailsAStreamWithoutAKey() {
        source.reset(12);
        source.beforeAnswer = () -> {
            if (source.requests == 2) {
                source.remove(0);
            }
        };
        read(PAGINATORS.get("offset"), "", "").failedNaming("skip or repeat rows", "a key", "paginator.steady");
    }

    @Test
    void aStreamWithoutAKeyMayGrowAtItsEnd() {
        source.reset(7);
        source.beforeAnswer = () -> {
            if (source.requests == 4) {
                IntStream.range(0, 6).forEach(i -> source.add());
            }
        };
        assertThat(rowsOf(read(PAGINATORS.get("page"), "", ""))).hasSize(13).isEqualTo(source.rows);
    }

    @Test
    void aListThatNeverHoldsStillFailsTheRun() {
        source.reset(30);
        Random random = new Random(1);
        source.beforeAnswer = () -> Collections.shuffle(source.rows, random);
        read(PAGINATORS.get("page"), ",'primary_key':'id'", "").failedNaming("faster than");
    }

    @Test
    void aSteadySourceIsAskedForEachPageOnce() {
        source.reset(12);
        assertThat(rowsOf(read("{'type':'offset','steady':true}", "", ""))).isEqualTo(source.rows);
        assertThat(source.requests).isEqualTo(4);
    }
}
