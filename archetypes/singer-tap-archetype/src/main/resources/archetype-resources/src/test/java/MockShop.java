package ${package};

import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;

import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Stands in for the API, with two pages of orders. */
final class MockShop extends WireMockExtension {
    MockShop() {
        super(newInstance().options(options().dynamicPort().bindAddress("127.0.0.1")));
    }

    /** Sets up the pages, and returns a config that points to them. */
    Path serve(Path folder) throws IOException {
        stubFor(get(urlPathEqualTo("/orders"))
                .withHeader("Authorization", equalTo("Bearer test-token"))
                .willReturn(okJson("""
                        {"data": [{"order_id": 1, "updated_at": "2026-03-01", "amount_cents": 500}], "next_cursor": "b"}
                        """)));
        stubFor(get(urlPathEqualTo("/orders"))
                .withQueryParam("cursor", equalTo("b"))
                .willReturn(okJson("""
                        {"data": [{"order_id": 2, "updated_at": "2026-03-02", "amount_cents": 750}], "next_cursor": null}
                        """)));
        return Files.writeString(folder.resolve("config.json"), """
                {"api_url": "http://127.0.0.1:%d", "token": "test-token", "checkpoint_rows": 1}
                """.formatted(getPort()));
    }
}
