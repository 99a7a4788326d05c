package dev.singer4j.conformance;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.absent;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.equalToJson;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.getRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.notFound;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.temporaryRedirect;
import static com.github.tomakehurst.wiremock.client.WireMock.unauthorized;
import static dev.singer4j.conformance.MockApi.body;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.http.Fault;
import dev.singer4j.http.Authenticator;
import dev.singer4j.http.Endpoint;
import dev.singer4j.http.OAuth2;
import dev.singer4j.http.Paginator;
import dev.singer4j.http.Parameter;
import dev.singer4j.http.ResponseRule;
import dev.singer4j.http.RestClient;
import dev.singer4j.http.RestStream;
import dev.singer4j.http.RetryPolicy;
import dev.singer4j.protocol.Json;
import dev.singer4j.rest.RestTap;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a REST tap does with each kind of API. Every case is given twice: in Java, and as tap-rest's config. */
abstract class RestSuite {
    private static final MockApi API = new MockApi();
    private static final StreamDefinition ITEMS = StreamDefinition.named("items");
    private static final Endpoint PLAIN = Endpoint.get("items");
    private static final Endpoint BY_CURSOR = PLAIN.paginatedBy(Paginator.cursor("next", "after"));
    private static final String CURSOR = "'paginator':{'type':'cursor','cursor_path':'next','cursor_param':'after'}";
    private static final Endpoint BY_LINK = PLAIN.paginatedBy(Paginator.nextLink("paging.next"));
    private static final String LINK = "'paginator':{'type':'json_link','next_url_path':'paging.next'}";

    private final boolean declarative;
    private Function<TapContext, Authenticator> credentials = context -> Authenticator.header("X-Key", "hush-hush");
    private String auth = "{'type':'api_key','name':'X-Key','api_key':'${KEY}'}";
    private String state = "{}";
    private String settings = "";

    @TempDir
    Path folder;

    RestSuite(boolean declarative) {
        this.declarative = declarative;
    }

    @BeforeEach
    void reset() {
        API.resetAll();
    }

    private Result read(Endpoint endpoint, String json) {
        return read(ITEMS, endpoint, json);
    }

    private Result read(StreamDefinition definition, Endpoint endpoint, String json) {
        return readAll(
                client -> List.of(new RestStream(definition, client, endpoint)),
                "{'name':'items','endpoint':{" + json + "}}");
    }

    private Result readAll(Function<RestClient, List<TapStream>> streams, String resources) {
        Tap tap = declarative
                ? new RestTap()
                : new Tap("tap-java", "A test.", List.of()) {
                    @Override
                    protected List<TapStream> streams(TapContext context) {
                        return streams.apply(RestClient.of(API.base(), context)
                                .with(credentials.apply(context))
                                .with(new RetryPolicy(5, Duration.ofMillis(1), Duration.ofSeconds(5))));
                    }
                };
        String config = "{" + settings
                + (declarative
                        ? "'client':{'base_url':'" + API.base() + "','max_attempts':5,'auth':" + auth
                                + "},'resources':[" + resources + "]"
                        : "")
                + "}";
        Result result = Result.of(
                tap,
                "",
                Map.of("KEY", "hush-hush"),
                "--config",
                Executables.write(folder.resolve("config.json"), config.replace('\'', '"'))
                        .toString(),
                "--state",
                Executables.write(folder.resolve("state.json"), state).toString());
        result.lines().stream()
                .filter(message -> message.has("value"))
                .forEach(message -> state = Json.text(message.get("value")));
        assertThat(result.out() + result.err()).doesNotContain("hush");
        return result;
    }

    private static List<Integer> numbers(Result result) {
        return result.succeeded().lines().stream()
                .filter(message -> message.has("record"))
                .map(message -> message.at("/record/n").asInt())
                .toList();
    }

    @Test
    void pagingGoesOnPastAnEmptyPage() {
        API.serve("/items", "{'data':[{'n':1}],'next':'a b'}");
        API.serve("/items?after=a%20b", "{'data':[],'next':7}");
        API.serve("/items?after=7", "{'data':[{'n':2}],'next':null}");
        assertThat(numbers(read(BY_CURSOR, CURSOR))).containsExactly(1, 2);
    }

    @Test
    void aNextLinkIsUsedAsGiven() {
        API.serve("/items?limit=5", "{'data':[{'n':1}],'paging':{'next':'/v1/items?page=2'}}");
        API.serve("/items?page=2", "{'data':[{'n':2}]}");
        assertThat(numbers(read(BY_LINK.query("limit", 5), LINK + ",'params':{'limit':5}")))
                .containsExactly(1, 2);
        assertThat(numbers(read(PLAIN.query("limit", 5), "'params':{'limit':5}")))
                .as("detected")
                .containsExactly(1, 2);
    }

    @Test
    void aTokenIsSentOnceEvenBesideANumber() {
        API.serve("/items?start=7", "{'data':[{'n':1}],'paging':{'next':'?start=7&p=x'}}");
        API.serve("/items?start=7&p=x", "{'data':[{'n':2}],'paging':{'next':'?page=3&scroll_id=y'}}");
        API.serve("/items?page=3&scroll_id=y", "{'data':[{'n':3}]}");
        assertThat(numbers(read(BY_LINK.query("start", 7), LINK + ",'params':{'start':7}")))
                .containsExactly(1, 2, 3);
        assertThat(API.requests("/items")).isEqualTo(3);
    }

    @Test
    void aServerMayCapThePageSize() {
        API.serve("/items?limit=5&offset=0", "[{'n':1},{'n':2}]");
        API.serve("/items?limit=5&offset=2", "[{'n':3}]");
        API.serve("/items?limit=5&offset=3", "[]");
        assertThat(numbers(read(
                        PLAIN.query("limit", 5).paginatedBy(Paginator.offset(Parameter.query("offset"), 0)),
                        "'paginator':{'type':'offset','limit':5}")))
                .containsExactly(1, 2, 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'has_more':true",
                "'meta':{'totalCount':2}",
                "'next_cursor':'renamed'",
                "'total_pages':2",
                "'offset':'itr7'",
                "'count':50"
            })
    void aLastPageThatSaysThereIsMoreFailsTheRun(String sign) {
        API.serve("/items", "{'data':[{'n':1}]," + sign + "}");
        read(BY_LINK, LINK).failedNaming("no next page");
        assertThat(state).isEqualTo("{}");
        assertThat(numbers(read(BY_LINK.unchecked(), LINK.replace("}", ",'total_path':null}"))))
                .containsExactly(1);
    }

    @Test
    void signsOfMorePagesAreSeenBesideNestedRecords() {
        API.serve("/items", "{'data':{'r':{'edges':[{'node':{'n':1}}],'pageInfo':{'hasNextPage':true}}}}");
        read(PLAIN.recordsAt("data.r.edges[*].node"), "'data_selector':'data.r.edges[*].node'")
                .failedNaming("hasNextPage");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'data':{'items':[{'n':1}]},'errors':[]}|surely",
                "{'id':1,'tags':[{'n':1}]}|surely",
                "{'status':'error','data':[]}|with an error"
            })
    void aBodyThatMayNotBeTheListingFailsTheRun(String json, String cause) {
        API.serve("/items", json);
        read(PLAIN, "").failedNaming(cause);
    }

    @Test
    void numberedPagesEndAtTheOneThatSaysSo() {
        List.of(1, 2)
                .forEach(page -> API.serve("/items?page=" + page, "{'data':[{'n':" + page + "}],'total_pages':2}"));
        Endpoint numbered = PLAIN.paginatedBy(Paginator.pageNumber(Parameter.query("page"), 1));
        assertThat(numbers(read(numbered, "'paginator':{'type':'page_number','page':1,'total_path':'total_pages'}")))
                .containsExactly(1, 2);
        assertThat(numbers(read(numbered, "'paginator':{'type':'page_number','base_page':1}")))
                .containsExactly(1, 2);
    }

    @Test
    void aDeclaredFlagOrTotalIsHeldAgainstTheListing() {
        API.serve("/items", "{'data':[{'n':1}],'again':true,'all':2}");
        read(
                        PLAIN.paginatedBy(Paginator.cursor("next", "after").withHasMore("again")),
                        CURSOR.replace("}", ",'has_more_path':'again'}"))
                .failedNaming("'again' is true");
        read(
                        PLAIN.paginatedBy(Paginator.cursor("next", "after").withTotal("all")),
                        CURSOR.replace("}", ",'total_path':'all'}"))
                .failedNaming("1 of 2 records");
    }

    @Test
    void aTokenLinkOrPageThatComesTwiceFailsTheRun() {
        API.serveInTurn("/items", body("{'data':[{'n':1}],'next':'same','paging':{'next':'?p=2'}}"));
        read(BY_CURSOR, CURSOR).failedNaming("read already");
        read(BY_LINK, LINK).failedNaming("read already");
        read(PLAIN.paginatedBy(Paginator.pageNumber(Parameter.query("page"), 0)), "'paginator':'page_number'")
                .failedNaming("same records");
    }

    @Test
    void recordsThatCannotBeFoundFailTheRun() {
        API.serve("/items", "{'data':[{'n':1}],'included':[]}");
        read(PLAIN.recordsAt("results"), "'data_selector':'results'").failedNaming("no records at 'results'");
        read(PLAIN.recordsAt("data[*].node"), "'data_selector':'data[*].node'").failedNaming("no records at");
        read(PLAIN, "").failedNaming(declarative ? "data_selector" : "recordsAt");
    }

    @Test
    void credentialsGoToNoOtherOrigin() {
        try (MockApi other = new MockApi()) {
            API.stubFor(get("/v1/items")
                    .withHeader("X-Key", equalTo("hush-hush"))
                    .willReturn(temporaryRedirect(other.base() + "/1")));
            other.stubFor(get("/v1/1")
                    .withHeader("X-Key", absent())
                    .willReturn(body("{'data':[{'n':1}],'paging':{'next':'2'}}")));
            other.stubFor(get("/v1/2").withHeader("X-Key", absent()).willReturn(body("{'data':[{'n':2}]}")));
            assertThat(numbers(read(BY_LINK, LINK))).containsExactly(1, 2);
            API.stubFor(
                    post(anyUrl()).willReturn(aResponse().withStatus(307).withHeader("Location", other.base() + "/3")));
            read(Endpoint.post("items", Map.of("key", "k")), "'method':'post','json':{'key':'k'}")
                    .failedNaming("another origin");
            assertThat(other.requests("/3")).isZero();
        }
    }

    @Test
    void eachParentHasAFreshPaginatorAndItsOwnBookmark() {
        Supplier<Result> sync = () -> readAll(
                client -> List.of(new RestStream(
                        ITEMS.cursor("meta.at")
                                .childOf(
                                        new RestStream(StreamDefinition.named("shops"), client, Endpoint.get("shops")),
                                        Map.of("shop", "id"))
                                .inherit("_shops_name", "name"),
                        client,
                        Endpoint.get("shops/{shop}/items")
                                .startingAt("since")
                                .paginatedBy(Paginator.cursor("next", "after")))),
                "{'name':'shops','selected':false},{'name':'items','include_from_parent':['name'],'endpoint':{'path':'shops/{id}/items',"
                        + CURSOR
                        + ",'params':{'id':{'type':'resolve','resource':'shops','field':'id'},'since':{'type':'incremental','cursor_path':'$.meta.at'}}}}");
        settings = "'concurrency':2,";
        API.serve("/shops", "[{'id':'a/b','name':'First'}]");
        String first = declarative ? "/shops/a/b/items" : "/shops/a%2Fb/items";
        API.serve(first, "{'data':[{'n':1,'meta':{'at':50}}],'next':'x'}");
        API.serve(first + "?after=x", "{'data':[{'n':2,'meta':{'at':60}}]}");
        assertThat(numbers(sync.get())).containsExactly(1, 2);
        API.serve("/shops", "[{'id':'a/b','name':'First'},{'id':'c','name':'Second'}]");
        API.serve(first + "?since=50", "{'data':[{'n':2,'meta':{'at':60}}]}");
        API.serve("/shops/c/items", "{'data':[{'n':3,'meta':{'at':10}}]}");
        Result second = sync.get();
        assertThat(numbers(second)).containsExactly(3);
        assertThat(second.out()).contains("\"_shops_name\":\"Second\"");
        assertThat(Json.parse(state).findValuesAsString("replication_key_value"))
                .containsExactlyInAnyOrder("60", "10");
    }

    @Test
    void passingFaultsAreRetriedAndNoRowIsSentTwice() {
        String soon = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                Instant.now().plusSeconds(2).atOffset(ZoneOffset.UTC));
        API.serveInTurn(
                "/items",
                aResponse().withStatus(429).withHeader("Retry-After", "1"),
                aResponse().withStatus(429).withHeader("Retry-After", soon),
                body("{'data':[{'n':1}],'next':'x'}"),
                body("{'data':[{'n':2},{'n'"),
                aResponse().withFault(Fault.MALFORMED_RESPONSE_CHUNK),
                aResponse().withStatus(503).withHeader("Retry-After", "0"),
                body("{'data':[{'n':2},{'n':3}]}"));
        Result result = read(BY_CURSOR, CURSOR);
        assertThat(numbers(result)).containsExactly(1, 2, 3);
        assertThat(result.err()).contains("HTTP 429; trying again in 1000 ms");
    }

    @Test
    void aWaitBeyondTheLimitFailsAtOnce() {
        API.serveInTurn(
                "/items", aResponse().withStatus(429).withHeader("Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"));
        read(PLAIN, "").failedNaming("HTTP 429 on try 1");
    }

    @ParameterizedTest
    @CsvSource({"500, 5", "404, 1", "401, 1"})
    void retriesAreBoundedAndAnEchoedSecretIsMasked(int status, int requests) {
        API.serveInTurn(
                "/items",
                aResponse().withStatus(status).withHeader("Retry-After", "0").withBody("bad key hush-hush"));
        read(PLAIN, "").failedNaming("HTTP " + status, "bad key ***");
        assertThat(API.requests("/items")).isEqualTo(requests);
    }

    private void acceptOnly(String token, String url, String json) {
        API.stubFor(get(anyUrl()).atPriority(9).willReturn(unauthorized()));
        API.stubFor(get("/v1" + url)
                .withHeader("Authorization", equalTo("Bearer " + token))
                .willReturn(body(json)));
    }

    @Test
    void aTokenThatExpiresIsRefreshedOnce() {
        credentials = context ->
                OAuth2.at(API.base() + "/token", context).with("scope", "read").clientCredentials("me", "hush-hush");
        auth = "{'type':'oauth2_client_credentials','access_token_url':'" + API.base()
                + "/token','client_id':'me','client_secret':'${KEY}','scopes':'read'}";
        API.serveInTurn(
                "/token", body("{'access_token':'hush-1','expires_in':3600}"), body("{'access_token':'hush-2'}"));
        acceptOnly("hush-1", "/items", "{'data':[{'n':1}],'next':'x'}");
        acceptOnly("hush-2", "/items?after=x", "{'data':[{'n':2}]}");
        assertThat(numbers(read(BY_CURSOR, CURSOR))).containsExactly(1, 2);
        API.verify(
                2,
                postRequestedFor(anyUrl())
                        .withFormParam("grant_type", equalTo("client_credentials"))
                        .withFormParam("client_secret", equalTo("hush-hush"))
                        .withFormParam("scope", equalTo("read")));
        read(BY_CURSOR, CURSOR).failedNaming("HTTP 401");
        assertThat(API.requests("/token")).isEqualTo(4);
    }

    @Test
    void aRotatedRefreshTokenIsKeptInAPrivateFileEvenIfTheRunFails() throws IOException {
        Path file = folder.resolve("tokens/api.json");
        credentials = context -> OAuth2.at(API.base() + "/token", context).refreshToken("me", "", "hush-hush", file);
        auth = "{'type':'oauth2_refresh_token','access_token_url':'" + API.base()
                + "/token','client_id':'me','refresh_token':'${KEY}','token_file':'" + file + "'}";
        API.stubFor(post("/v1/token")
                .withFormParam("refresh_token", equalTo("hush-hush"))
                .willReturn(body("{'access_token':'hush-1','refresh_token':'hush-rotated'}")));
        read(PLAIN, "").failedNaming("HTTP 404");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        API.resetAll();
        API.stubFor(post("/v1/token")
                .withFormParam("refresh_token", equalTo("hush-rotated"))
                .willReturn(body("{'access_token':'hush-2'}")));
        acceptOnly("hush-2", "/items", "[{'n':1}]");
        assertThat(numbers(read(PLAIN, ""))).containsExactly(1);
    }

    @Test
    void aJwtIsSignedWithTheKey() throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        String pem = "-----BEGIN PRIVATE KEY-----\\n"
                + Base64.getEncoder().encodeToString(keys.getPrivate().getEncoded()) + "\\n-----END PRIVATE KEY-----";
        credentials = context -> OAuth2.at(API.base() + "/token", context).jwt("me", pem, Map.of("sub", "you"));
        auth = "{'type':'oauth2_jwt','access_token_url':'" + API.base() + "/token','client_id':'me','private_key':'"
                + pem + "','claims':{'sub':'you'}}";
        API.serveInTurn("/token", body("{'access_token':'hush-1'}"));
        acceptOnly("hush-1", "/items", "[{'n':1}]");
        assertThat(numbers(read(PLAIN, ""))).containsExactly(1);
        String[] jwt = API.findAll(postRequestedFor(anyUrl()))
                .get(0)
                .getBodyAsString()
                .replaceFirst(".*assertion=([^&]*).*", "$1")
                .split("\\.", -1);
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initVerify(keys.getPublic());
        signature.update((jwt[0] + "." + jwt[1]).getBytes(UTF_8));
        assertThat(signature.verify(Base64.getUrlDecoder().decode(jwt[2]))).isTrue();
        assertThat(new String(Base64.getUrlDecoder().decode(jwt[1]), UTF_8))
                .contains("\"iss\":\"me\"", "\"sub\":\"you\"", "/v1/token\"");
    }

    private Result readSince(String... cursors) {
        API.serveInTurn(
                "/items",
                body(IntStream.range(0, cursors.length)
                        .mapToObj(i -> "{'n':" + i + ",'at':'" + cursors[i] + "'}")
                        .collect(joining(",", "[", "]"))));
        return read(
                ITEMS.cursor("at"),
                PLAIN.startingAt("since"),
                "'incremental':{'cursor_path':'at','start_param':'since'}");
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-01T12:00:00+05:30, 2026-03-01T08:00:00Z",
        "2026-03-01T08:00:00Z, 2026-03-01T08:00:00.5Z",
        "9, 10"
    })
    void cursorValuesCompareByType(String earlier, String later) {
        readSince(earlier);
        API.resetAll();
        assertThat(numbers(readSince(earlier, later))).containsExactly(1);
        API.verify(getRequestedFor(anyUrl()).withQueryParam("since", equalTo(earlier)));
        assertThat(state).contains(later);
    }

    @Test
    void aRowFromTheFutureIsLoadedAndMovesNoBookmark() {
        assertThat(numbers(readSince("2020-01-01", "2999-01-01"))).containsExactly(0, 1);
        assertThat(Json.parse(state)
                        .at("/bookmarks/items/replication_key_value")
                        .asString())
                .isEqualTo("2020-01-01");
    }

    @Test
    void pagesAreFoundInHeaders() {
        API.stubFor(get("/v1/items")
                .willReturn(body("[{'n':1}]")
                        .withHeader("X-After", "k")
                        .withHeader("Link", "<?p=0>; rel=prev; title=\"a, rel=next\", <?p=2,3>; rel=\"last next\"")));
        API.serve("/items?p=2,3", "[{'n':2}]");
        API.serve("/items?cursor=k", "[{'n':3}]");
        assertThat(numbers(read(PLAIN.paginatedBy(Paginator.linkHeader("next")), "'paginator':'header_link'")))
                .containsExactly(1, 2);
        assertThat(numbers(read(
                        PLAIN.paginatedBy(Paginator.headerCursor("x-after", Parameter.query("cursor"))),
                        "'paginator':{'type':'header_cursor','cursor_key':'X-After'}")))
                .containsExactly(1, 3);
    }

    @Test
    void pagesAreFoundByNumberAndByLastKey() {
        List.of("", "?page=1").forEach(query -> API.serve("/items" + query, "[{'n':1},{'n':2}]"));
        List.of("?cursor=2", "?page=2").forEach(query -> API.serve("/items" + query, "[{'n':3}]"));
        List.of("?cursor=3", "?page=3").forEach(query -> API.serve("/items" + query, "[]"));
        assertThat(numbers(read(
                        PLAIN.paginatedBy(Paginator.pageNumber(Parameter.query("page"), 1)),
                        "'paginator':{'type':'page_number','base_page':1}")))
                .containsExactly(1, 2, 3);
        assertThat(numbers(read(
                        PLAIN.paginatedBy(Paginator.lastKey("n", Parameter.query("cursor"))),
                        "'paginator':{'type':'last_key','cursor_path':'n'}")))
                .containsExactly(1, 2, 3);
    }

    @Test
    void graphQlIsPagedInTheBodyAndItsErrorsFailTheRun() {
        Supplier<Result> sync = () -> read(
                Endpoint.post("items", Map.of("query", "{ items { n } }"))
                        .recordsAt("data.edges[*].node")
                        .paginatedBy(Paginator.cursor("data.info.end", Parameter.body("variables.after"))
                                .withHasMore("data.info.more")),
                "'json':{'query':'{ items { n } }'},'data_selector':'$.data.edges[*].node',"
                        + "'paginator':{'type':'cursor','cursor_path':'data.info.end','cursor_body_path':'variables.after','has_more_path':'data.info.more'}");
        API.serveInTurn(
                "/items",
                body("{'data':{'edges':[{'node':{'n':1}}],'info':{'end':'a','more':true}}}"),
                body("{'data':{'edges':[{'node':{'n':2}}],'info':{'end':'b','more':false}}}"),
                body("{'data':{'edges':null},'errors':[{'message':'Timed out'}]}"));
        assertThat(numbers(sync.get())).containsExactly(1, 2);
        API.verify(postRequestedFor(anyUrl())
                .withRequestBody(equalToJson("{\"query\":\"{ items { n } }\",\"variables\":{\"after\":\"a\"}}")));
        sync.get().failedNaming("Timed out");
    }

    @Test
    void rulesRetryOrIgnoreAnAnswerAndAnIgnoredOneWithholdsFinished() {
        API.serveInTurn("/items", body("{'status':'busy'}"), notFound());
        Result result = readAll(
                client -> List.of(new RestStream(
                        ITEMS.snapshot(),
                        client.with(ResponseRule.onBody("busy", ResponseRule.Action.RETRY))
                                .with(ResponseRule.onStatus(404, ResponseRule.Action.IGNORE)),
                        PLAIN)),
                "{'name':'items','endpoint':{'response_actions':[{'content':'busy','action':'retry'},{'status_code':404,'action':'ignore'}]}}");
        assertThat(result.succeeded().out()).contains("\"end\":true").doesNotContain("finished");
        assertThat(API.requests("/items")).isEqualTo(2);
    }

    @Test
    void aBackfillAsksForOneWindowAfterAnother() {
        settings = "'start_date':'2026-03-01','end_date':'2026-03-12',";
        API.serve("/items?from=2026-03-01&to=2026-03-08", "[{'n':1,'at':'2026-03-02'},{'n':2,'at':'2026-03-08'}]");
        API.serve("/items?from=2026-03-08&to=2026-03-12", "[{'n':2,'at':'2026-03-08'},{'n':3,'at':'2026-03-12'}]");
        assertThat(
                        numbers(
                                read(
                                        ITEMS.cursor("at").windows(Duration.ofDays(7)),
                                        PLAIN.startingAt("from").endingAt(Parameter.query("to")),
                                        "'params':{'from':'{incremental.start_value}','to':'{incremental.end_value}'},'incremental':{'cursor_path':'at','window_days':7}")))
                .containsExactly(1, 2);
        assertThat(state).isEqualTo("{}");
    }
}
