package dev.singer4j.conformance;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import dev.singer4j.rest.RestTap;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The places where OkHttp, left to itself, would not do what a tap's config says. */
class TransportIT {
    private final MockApi api = new MockApi();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        api.close();
    }

    private Result read(String base, String endpoint) {
        String config = "{'client':{'base_url':'" + base
                + "','max_attempts':2},'resources':[{'name':'items','endpoint':{" + endpoint + "}}]}";
        Path file = Executables.write(folder.resolve("tap.json"), config.replace('\'', '"'));
        return Result.of(new RestTap(), "", Map.of(), "--config", file.toString());
    }

    @Test
    void aRedirectDoesNotDropTheBodyOfAPost() {
        api.serveInTurn("/moved", MockApi.body("[{'n':1}]"));
        for (int status : List.of(301, 302, 303, 307, 308)) {
            api.serveInTurn("/items", aResponse().withStatus(status).withHeader("Location", "/v1/moved"));
            Result result = read(api.base(), "'method':'post','json':{'status':'open'}");
            if (status < 303) {
                result.failedNaming("HTTP " + status, "drop its body");
            } else {
                assertThat(result.succeeded().records()).isEqualTo(1);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"408, 0", "503, 0", "503, 1798890000000"})
    void everyTryIsCounted(int status, String wait) {
        api.serveInTurn("/items", aResponse().withStatus(status).withHeader("Retry-After", wait));
        read(api.base(), "").failedNaming("HTTP " + status, "try 2");
        assertThat(api.requests("/items")).isEqualTo(2);
    }

    @Test
    void headersCopiedFromAnApisManualWork() {
        api.serveInTurn("/items", MockApi.body("[{'n':1,'text':'" + "packed ".repeat(1000) + "'}]"));
        Result result = read(
                api.base(),
                "'method':'post','json':{'q':1},'headers':{'accept-encoding':'gzip, br','content-type':'application/vnd.api+json'}");
        assertThat(result.succeeded().records()).isEqualTo(1);
        api.verify(postRequestedFor(anyUrl())
                .withHeader("Content-Type", equalTo("application/vnd.api+json"))
                .withHeader("Accept-Encoding", equalTo("gzip")));
    }

    @Test
    void aLoginInTheAddressIsNotSilentlyLeftOut() {
        Result result = read(api.base().replace("//", "//me:hush-hush@"), "").failedNaming("basic authentication");
        assertThat(result.err()).doesNotContain("hush");
    }

    @Test
    void anUntrustedCertificateIsNotTriedAgain() {
        WireMockServer secure = new WireMockServer(WireMockConfiguration.options()
                .httpDisabled(true)
                .dynamicHttpsPort()
                .bindAddress("127.0.0.1"));
        secure.start();
        try {
            Result result =
                    read("https://127.0.0.1:" + secure.httpsPort(), "").failedNaming("certificate", "trust store");
            assertThat(result.err()).doesNotContain("trying again");
        } finally {
            secure.stop();
        }
    }
}
