package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.WireMock;
import dev.singer4j.check.Launch;
import dev.singer4j.check.TapCheck;
import dev.singer4j.check.junit.TapConformance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestIT {
    @Nested
    class InJava extends RestSuite {
        InJava() {
            super(false);
        }
    }

    @Nested
    class InTapRest extends RestSuite {
        InTapRest() {
            super(true);
        }
    }

    @Nested
    class Conformance extends TapConformance {
        private final MockApi api = new MockApi();

        @Override
        protected TapCheck tap(Path scratch) {
            api.serveInTurn("/shops", MockApi.body("[{'id':1,'name':'a','at':1},{'id':2,'name':'b','at':2}]"));
            api.serveInTurn(
                    "/shops/1/items",
                    MockApi.body("[{'n':1,'at':'2026-03-02T00:00:00Z'},{'n':2,'at':'2026-03-01T00:00:00Z'}]"));
            api.serveInTurn("/shops/2/items", MockApi.body("[{'n':3,'at':'2026-03-01T00:00:00Z'}]"));
            Path config = Executables.write(scratch.resolve("config.yml"), """
                    checkpoint_rows: 1
                    client: {base_url: "%s", auth: {token: hush-hush}}
                    resource_defaults: {endpoint: {incremental: {cursor_path: at}}}
                    resources:
                      - {name: shops, primary_key: id}
                      - {name: items, endpoint: "shops/{resources.shops.id}/items"}
                    """.formatted(api.base()));
            return new TapCheck(Launch.of(Executables.BIN.resolve("tap-rest").toString())
                            .withConfig(config))
                    .proxySetting("client.base_url");
        }

        @AfterEach
        void stop() {
            api.close();
        }
    }

    @Test
    void theManualsExampleLoadsIncrementally(@TempDir Path folder) throws IOException {
        try (MockApi api = new MockApi();
                SqliteStore store = new SqliteStore(folder)) {
            String example = Files.readString(Executables.ROOT.resolve("docs/tap-rest.md"))
                    .replaceFirst("(?s).*?```json\n(.*?)```.*", "$1");
            Executables.write(folder.resolve("tap.json"), example.replace("http://127.0.0.1:8080/v2/", api.base()));
            api.serve(
                    "/shipments?updated_since=2026-09-01T00%3A00%3A00Z",
                    "{'data':[{'awb':'A','updated_at':'2026-09-02T00:00:00Z'}],'paging':{'next':'?page=2'}}");
            api.serve("/shipments?page=2", "{'data':[{'awb':'B','updated_at':'2026-09-03T00:00:00Z'}],'paging':{}}");
            // An unsorted read of several pages is followed by a short look back.
            api.stubFor(WireMock.get(WireMock.urlMatching("/v1/shipments\\?updated_since=2026-09-02T23%3A5[89].*"))
                    .willReturn(
                            MockApi.body("{'data':[{'awb':'A','updated_at':'2026-09-04T00:00:00Z','late':true}]}")));
            String sync = "COURIER_TOKEN=hush tap-rest --config tap.json --state <($TARGET --print-state) | $TARGET";
            store.shell(sync + " && " + sync).succeeded();
            assertThat(store.value("SELECT count(*) || ' ' || sum(late) FROM shipments"))
                    .isEqualTo("2 1");
            api.verify(
                    4,
                    WireMock.getRequestedFor(WireMock.anyUrl())
                            .withHeader("Authorization", WireMock.equalTo("Bearer hush")));
            store.shell("tap-rest --config tap.json").failedNaming("client.auth.token", "COURIER_TOKEN");
        }
    }

    @Test
    void theRateLimitHoldsAcrossThreads(@TempDir Path folder) {
        try (MockApi api = new MockApi()) {
            api.stubFor(WireMock.get(WireMock.anyUrl())
                    .willReturn(MockApi.body("[{'id':1},{'id':2},{'id':3},{'id':4},{'id':5},{'id':6}]")));
            Executables.write(
                    folder.resolve("tap.yml"),
                    "{concurrency: 6, client: {base_url: '" + api.base()
                            + "', rate_limit: {requests: 5}}, resources: [{name: a, selected: false}, {name: b, endpoint: 'a/{resources.a.id}'}]}");
            assertThat(Executables.shell(folder, "tap-rest --config tap.yml")
                            .succeeded()
                            .records())
                    .isEqualTo(36);
            List<Long> times = api.findAll(WireMock.getRequestedFor(WireMock.urlMatching("/v1/a/.*"))).stream()
                    .map(request -> request.getLoggedDate().toInstant().toEpochMilli())
                    .sorted()
                    .toList();
            assertThat(times.get(5) - times.get(0)).isGreaterThan(500);
        }
    }
}
