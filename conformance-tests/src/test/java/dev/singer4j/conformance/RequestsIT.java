package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.http.Endpoint;
import dev.singer4j.http.RestClient;
import dev.singer4j.http.RestStream;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a REST tap sends, how often, and what its errors show of it. */
class RequestsIT {
    private static final String TOKEN = ",'auth':{'token':'hush-hush'}";

    @AutoClose
    private final ScriptedApi api = new ScriptedApi();

    @TempDir
    Path folder;

    private Result read(String endpoint) {
        return api.read(folder, "", "{'name':'items','endpoint':{" + endpoint + "}}");
    }

    private List<String> uris() {
        return api.calls.stream().map(call -> call.uri().toString()).toList();
    }

    @Test
    void anEchoedHeaderOrSignatureIsMasked() {
        api.answer(call -> "400 " + call.uri() + " " + call.headers().getFirst("X-Tenant") + " " + call.body());
        Result result = read(
                "'method':'POST','headers':{'X-Tenant':'hush'},'params':{'sig':'hush a/b','day':'monday'},'json':{'a':{'pass':'hush2'}}");
        assertThat(result.failedNaming("sig=***", "day=monday").err()).doesNotContain("hush");
    }

    @Test
    void refusedCredentialsAreSentOnce() {
        api.answerInTurn("401 {'message':'Bad credentials'}");
        api.read(folder, TOKEN, "'a','b','c'").failedNaming("HTTP 401", "check the credentials");
        assertThat(uris()).containsExactly("/a");
        api.answerInTurn("400 {'error':'invalid_client'}");
        api.read(
                        folder,
                        ",'auth':{'type':'oauth2_client_credentials','client_id':'me','client_secret':'hush','access_token_url':'"
                                + api.base() + "/token'}",
                        "'a','b'")
                .failedNaming("invalid_client");
        assertThat(uris()).containsExactly("/token");
    }

    @ParameterizedTest
    @ValueSource(strings = {"403", "401 {'message':'Missing scope'}"})
    void aForbiddenResourceIsAskedForOnceAndTheOthersAreRead(String refusal) {
        api.answer(call -> call.uri().getPath().equals("/a") ? refusal : "[{'id':1}]");
        Result result = api.read(folder, TOKEN, "'a',{'name':'b','endpoint':'a/{resources.a.id}'},'c'");
        assertThat(result.failedNaming("check the credentials").records()).isEqualTo(1);
        assertThat(uris()).containsExactly("/a", "/c");
    }

    @ParameterizedTest
    @CsvSource({"401, 1", "404, 2"})
    void theRunnerDoesNotRetryARefusal(String status, int requests) {
        api.answerInTurn(status);
        try (SqliteStore store = new SqliteStore(folder)) {
            RunnerSuite.project(
                    store,
                    "tap: tap-rest, retries: 1, tap_config: {client: {base_url: '" + api.base() + "'}, resources: [a]}",
                    "{}");
            assertThat(store.shell("singer run").exit()).isEqualTo(1);
            assertThat(api.calls).hasSize(requests);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            403 <X-RateLimit-Remaining=0> <X-RateLimit-Reset=SOON> | `1000|2000`
            429 <RateLimit-Reset=1> <Retry-After=0>                | 1000
            429 <Retry-After=0>                                    | [12]\\d\\d
            429 <X-RateLimit-Remaining=9> <X-RateLimit-Reset=600>  | [12]\\d\\d
            403 {'message':'You have exceeded a secondary rate limit'} | [12]\\d\\d
            """)
    void aRateLimitIsWaitedOut(String limit, String millis) {
        api.answer(call -> api.calls.size() > 1
                ? "[{'id':1}]"
                : limit.replace("SOON", "" + (Instant.now().getEpochSecond() + 2)));
        Result result = read("");
        assertThat(ScriptedApi.ids(result)).containsExactly(1);
        assertThat(result.err()).containsPattern("trying again in (" + millis + ") ms");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'json':{'status':'open'}",
                "'data':{'status':'open'}",
                "'json':{'query':'mutation { wipe }'}",
                "'json':{'query':'query string'}",
                "'paginator':{'type':'cursor','cursor_body_path':'after'}"
            })
    void noPostIsSentUnasked(String endpoint) {
        api.answerInTurn("[]");
        read(endpoint).failedNaming("'method' to POST");
        assertThat(api.calls).isEmpty();
        read(endpoint + ",'method':'POST'").succeeded();
    }

    @ParameterizedTest
    @CsvSource({
        "1772400000500, epoch_seconds, 1772400000",
        "1772400000, epoch_millis, 1772400000000",
        "1772400000, date, 2026-02-28",
        "1772400000, as_given, 1772400000"
    })
    void anEpochBoundIsSentInTheFormatThatTheApiTakes(long bound, String format, String sent) {
        api.answerInTurn("[]");
        read("'incremental':{'cursor_path':'at','start_param':'since','initial_value':" + bound + ",'param_format':'"
                        + format + "'}")
                .succeeded();
        assertThat(uris()).containsExactly("/items?since=" + sent);
    }

    @Test
    void placeholdersAndBracesAreSentAsDltSendsThem() {
        api.answerInTurn("[{'name':'ann/elm tree','url':'" + api.base() + "/x?y=1'}]");
        api.read(
                        folder,
                        "",
                        "{'name':'a','selected':false,'endpoint':{'path':'{p}','params':{'p':'o/g%2Fh'}}},"
                                + "{'name':'b','endpoint':{'path':'r/{resources.a.name}/{resources.a.name|escaped}','params':{'f':'{{n:{{eq:{resources.a.name}}}}}','g':'{a{b}}'}}},"
                                + "{'name':'c','endpoint':{'path':'{resources.a.url}','json':{'query':'query {{ c {{ id }} }}'}}}")
                .succeeded();
        assertThat(api.calls.stream().map(call -> call.uri().getRawPath()))
                .containsExactly("/o/g%2Fh", "/r/ann/elm%20tree/ann%2Felm%20tree", "/o/g%2Fh", "/x");
        assertThat(api.calls.get(1).uri().getQuery()).isEqualTo("f={n:{eq:ann/elm tree}}&g={a{b}}");
        assertThat(api.calls.get(3).body()).contains("query { c { id } }");
        api.answerInTurn("[{'name':'a/../admin'}]");
        api.read(folder, "", "{'name':'a','selected':false},{'name':'b','endpoint':'r/{resources.a.name}'}")
                .failedNaming("URL's path");
        read("'path':'r/{id}'").failedNaming("{id}", "no parameter");
    }

    @Test
    void aPartitionFillsTheQueryHeadersAndBodyInJava() {
        api.answerInTurn("[{'id':7}]");
        Tap tap = new Tap("tap-java", "A test.", List.of()) {
            @Override
            protected List<TapStream> streams(TapContext context) {
                RestClient client = RestClient.of(api.base(), context);
                TapStream shops = new RestStream(StreamDefinition.named("shops"), client, Endpoint.get("shops"));
                return List.of(new RestStream(
                        StreamDefinition.named("items").childOf(shops, Map.of("id", "id")),
                        client,
                        Endpoint.post("items", Map.of("shop", "{id}", "query", "{ shop(id: {id}) {items{id}} }"))
                                .query("of", "shop-{id}")
                                .header("X-Shop", "{id}")));
            }
        };
        Result.of(tap, "", Map.of()).succeeded();
        ScriptedApi.Call call = api.calls.get(1);
        assertThat(call.query("of")).hasValue("shop-7");
        assertThat(call.headers().getFirst("X-Shop")).isEqualTo("7");
        assertThat(call.body()).contains("\"shop\":7", "{ shop(id: 7) {items{id}} }");
    }
}
