package dev.singer4j.conformance;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.stubbing.Scenario;

/** A remote API, as WireMock plays it. Its JSON is written with single quotes. */
final class MockApi extends WireMockServer implements AutoCloseable {
    MockApi() {
        super(WireMockConfiguration.options().dynamicPort().bindAddress("127.0.0.1"));
        start();
    }

    String base() {
        return "http://127.0.0.1:" + port() + "/v1";
    }

    static ResponseDefinitionBuilder body(String json) {
        return WireMock.okJson(json.replace('\'', '"'));
    }

    void serve(String url, String json) {
        stubFor(WireMock.get("/v1" + url).willReturn(body(json)));
    }

    /** Gives these answers one after another, and the last from then on. */
    void serveInTurn(String path, ResponseDefinitionBuilder... answers) {
        for (int i = 0; i < answers.length; i++) {
            stubFor(WireMock.any(WireMock.urlPathEqualTo("/v1" + path))
                    .inScenario(path)
                    .whenScenarioStateIs(i == 0 ? Scenario.STARTED : "" + i)
                    .willSetStateTo(i + 1 < answers.length ? "" + (i + 1) : null)
                    .willReturn(answers[i]));
        }
    }

    int requests(String path) {
        return findAll(WireMock.anyRequestedFor(WireMock.urlPathEqualTo("/v1" + path)))
                .size();
    }

    @Override
    public void close() {
        stop();
    }
}
