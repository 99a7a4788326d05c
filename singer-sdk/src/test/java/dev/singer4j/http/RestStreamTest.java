package dev.singer4j.http;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.absent;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.temporaryRedirect;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.http.Fault;
import com.github.tomakehurst.wiremock.stubbing.Scenario;
import dev.singer4j.Fixtures;
import dev.singer4j.Fixtures.Run;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestStreamTest {
    private static final WireMockServer API =
            new WireMockServer(options().dynamicPort().bindAddress("127.0.0.1"));
    private static final Endpoint BY_CURSOR =
            Endpoint.get("/items").recordsAt("data").paginatedBy(Paginator.cursor("next", "after"));

    private Authenticator credentials = Authenticator.header("X-Key", "hush-hush");

    @BeforeAll
    static void start() {
        API.start();
    }

    @AfterAll
    static void stop() {
        API.stop();
    }

    @BeforeEach
    void reset() {
        API.resetAll();
    }

    private static ResponseDefinitionBuilder body(String json) {
        return okJson(json.replace('\'', '"'));
    }

    private static void serve(String url, String json) {
        API.stubFor(get("/v1" + url).willReturn(body(json)));
    }

    private static void serveInTurn(ResponseDefinitionBuilder... answers) {
        for (int i = 0; i < answers.length; i++) {
            API.stubFor(get(anyUrl())
                    .inScenario("turns")
                    .whenScenarioStateIs(i == 0 ? Scenario.STARTED : "" + i)
                    .willSetStateTo(i + 1 < answers.length ? "" + (i + 1) : null)
                    .willReturn(answers[i]));
        }
    }

    private RestClient client(TapContext context) {
        return RestClient.of("http://127.0.0.1:" + API.port() + "/v1", context)
                .with(credentials)
                .with(new RetryPolicy(6, Duration.ofMillis(1), Duration.ofSeconds(5)));
    }

    private Run read(Endpoint endpoint) {
        return Fixtures.run(
                Fixtures.tap(
                        context -> List.of(new RestStream(StreamDefinition.named("s"), client(context), endpoint))),
                "--debug");
    }

    private void assertFails(Endpoint endpoint, String cause) {
        Run run = read(endpoint);
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err()).contains(cause).doesNotContain("hush");
        assertThat(run.messages("STATE")).isEmpty();
    }

    @Test
    void pagingGoesOnPastAnEmptyPage() {
        serve("/items", "{'data':[{'n':1}],'next':'a b'}");
        serve("/items?after=a%20b", "{'data':[],'next':7}");
        serve("/items?after=7", "{'data':[{'n':2}],'next':null}");
        assertThat(read(BY_CURSOR).records()).containsExactly("{'n':1}", "{'n':2}");
    }

    @Test
    void aNextLinkIsUsedAsGiven() {
        serve("/items?limit=5", "{'data':[{'n':1}],'paging':{'next':'/v1/items?page=2'}}");
        serve("/items?page=2", "{'data':[{'n':2}]}");
        assertThat(read(BY_CURSOR.query("limit", 5).paginatedBy(Paginator.nextLink("paging.next")))
                        .records())
                .hasSize(2);
    }

    @Test
    void anOffsetAdvancesByTheRecordsReceived() {
        serve("/items?limit=5", "[{'n':1},{'n':2}]");
        serve("/items?limit=5&offset=2", "[{'n':3}]");
        serve("/items?limit=5&offset=3", "[]");
        assertThat(read(Endpoint.get("items").query("limit", 5).paginatedBy(Paginator.offset("offset")))
                        .records())
                .hasSize(3);
    }

    @Test
    void anIncompleteOrEndlessListingFails() {
        serveInTurn(body("{'data':[{'n':1}],'more':true,'total':2,'again':'same'}"));
        assertFails(BY_CURSOR.paginatedBy(BY_CURSOR.paginator().withHasMore("more")), "names no next page");
        assertFails(BY_CURSOR.paginatedBy(BY_CURSOR.paginator().withTotal("total")), "1 of 2 records");
        assertFails(BY_CURSOR.paginatedBy(Paginator.cursor("again", "after")), "read already");
        assertFails(BY_CURSOR.recordsAt("results"), "no records at 'results'");
    }

    @Test
    void passingFaultsAreRetriedAndNoRowIsSentTwice() {
        String past = DateTimeFormatter.RFC_1123_DATE_TIME.format(Instant.EPOCH.atOffset(ZoneOffset.UTC));
        serveInTurn(
                aResponse().withStatus(429).withHeader("Retry-After", "1"),
                aResponse().withStatus(503).withHeader("Retry-After", past),
                body("{'data':[{'n':1},{'n'"),
                aResponse().withFault(Fault.MALFORMED_RESPONSE_CHUNK),
                body("{'data':[{'n':1},{'n':2}]}"));
        Run run = read(BY_CURSOR);
        assertThat(run.records()).containsExactly("{'n':1}", "{'n':2}");
        assertThat(run.err()).contains("HTTP 429; trying again in 1000 ms");
    }

    @ParameterizedTest
    @CsvSource({"500, 6", "404, 1", "401, 1"})
    void retriesAreBoundedAndAnEchoedSecretIsMasked(int status, int requests) {
        serveInTurn(aResponse().withStatus(status).withBody("bad key hush-hush"));
        assertFails(BY_CURSOR, "HTTP " + status);
        assertThat(API.getAllServeEvents()).hasSize(requests);
    }

    @Test
    void anExpiredTokenIsRefreshedOnce() {
        Iterator<String> tokens = List.of("hush-2", "hush-3").iterator();
        credentials = Authenticator.bearer("hush-1", tokens::next);
        API.stubFor(get(anyUrl()).willReturn(aResponse().withStatus(401)));
        API.stubFor(get("/v1/items")
                .withHeader("Authorization", equalTo("Bearer hush-2"))
                .willReturn(body("{'data':[{'n':1}],'next':'x'}")));
        assertFails(BY_CURSOR, "HTTP 401");
        assertThat(API.getAllServeEvents()).hasSize(4);
    }

    @Test
    void credentialsGoToNoOtherOrigin() {
        WireMockServer other = new WireMockServer(options().dynamicPort().bindAddress("127.0.0.1"));
        other.start();
        try {
            String elsewhere = "http://127.0.0.1:" + other.port();
            API.stubFor(get(anyUrl())
                    .withHeader("X-Key", equalTo("hush-hush"))
                    .willReturn(temporaryRedirect(elsewhere + "/1")));
            other.stubFor(get("/1").withHeader("X-Key", absent()).willReturn(body("{'data':[{'n':1}],'next':'/2'}")));
            other.stubFor(get("/2").withHeader("X-Key", absent()).willReturn(body("{'data':[{'n':2}]}")));
            assertThat(read(BY_CURSOR.paginatedBy(Paginator.nextLink("next"))).records())
                    .hasSize(2);
        } finally {
            other.stop();
        }
    }

    @Test
    void eachPartitionHasItsOwnPathAndBookmark(@TempDir Path folder) {
        serve("/shops/a%2Fb/items?since=2026-03-01T10%3A00%3A00%2B02%3A00", "[{'at':'2026-03-02T00:00:00Z'}]");
        serve("/shops/c/items", "[{'at':'2020-01-01T00:00:00Z'}]");
        Tap tap = Fixtures.tap(context -> List.of(
                new RestStream(
                        StreamDefinition.named("s").cursor("at"),
                        client(context),
                        Endpoint.get("shops/{shop}/items").startingAt("since")) {
                    @Override
                    protected List<?> partitions() {
                        return List.of(Map.of("shop", "a/b"), Map.of("shop", "c"));
                    }
                }));
        String state =
                "{'bookmarks':{'s':{'partitions':[{'context':{'shop':'a/b'},'replication_key':'at','replication_key_value':'2026-03-01T10:00:00+02:00'}]}}}";
        assertThat(Fixtures.run(tap, "--state", Fixtures.file(folder, state))
                        .state()
                        .findValuesAsString("replication_key_value"))
                .containsExactly("2026-03-02T00:00:00Z", "2020-01-01T00:00:00Z");
    }
}
