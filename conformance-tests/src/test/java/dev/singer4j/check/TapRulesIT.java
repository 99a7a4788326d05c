package dev.singer4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

class TapRulesIT {
    private static final String TOKEN = "hunter2-token";

    @RegisterExtension
    static final WireMockExtension API = WireMockExtension.newInstance()
            .options(WireMockConfiguration.options().dynamicPort().bindAddress("127.0.0.1"))
            .build();

    @TempDir
    Path folder;

    private TapCheck check(String fault, int pause) throws IOException {
        API.stubFor(WireMock.get(WireMock.urlPathMatching("/v1/items/\\d")).willReturn(WireMock.okJson("[1, 2]")));
        ObjectNode config = Json.object()
                .put("url", "http://127.0.0.1:" + API.getPort() + "/v1")
                .put("token", TOKEN)
                .put("pause", pause);
        return new TapCheck(Launch.of(FaultyTap.class, fault)
                        .withConfig(Files.writeString(folder.resolve("config.json"), Json.text(config))))
                .proxySetting("url");
    }

    static Stream<Rule> rules() {
        return Rule.OF_TAPS.stream().filter(rule -> !Rule.OF_STREAMS.contains(rule));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aTapWithTheFaultTripsTheRule(Rule rule) throws IOException {
        Report report = check(rule.id, rule == Rule.EXIT_SIGTERM ? 1000 : 0)
                .only(rule.id)
                .run();
        assertThat(Verdicts.broken(report)).as(Verdicts.text(report)).containsExactly(rule.id);
        assertThat(Stream.of(ReportFormat.values()).map(format -> format.render(report)))
                .noneMatch(text -> text.contains(TOKEN));
    }

    @ParameterizedTest
    @CsvSource({"child,without 1 of 2", "volatile,without 1 of 2", "enrich,with other values in 1 of 2"})
    void aSwallowedFailureOfALesserRequestIsFound(String fault, String evidence) throws IOException {
        API.stubFor(WireMock.get("/items/0").willReturn(WireMock.okJson("[1, 2]" + " ".repeat(99))));
        API.stubFor(WireMock.get(WireMock.urlPathMatching("/details/\\d")).willReturn(WireMock.okJson("[7]")));
        Path config = Files.writeString(
                folder.resolve("config.json"), "{\"url\": \"http://127.0.0.1:" + API.getPort() + "\"}");
        Report report = new TapCheck(Launch.of(SwallowingTap.class, fault).withConfig(config))
                .proxySetting("url")
                .only("http.5xx")
                .run();
        assertThat(Verdicts.text(report)).contains("of GET /details/*: It exited 0 " + evidence);
    }

    @Test
    void aRuleWithAnUnfinishedTrialDoesNotPass() {
        Findings findings = new Findings(Set.of(Rule.HTTP_429));
        findings.tried(Rule.HTTP_429);
        findings.unfinished("It timed out.", Rule.HTTP_429);
        assertThat(Verdicts.with(findings.report("tap", Set.of(), false), Report.Status.SKIPPED))
                .containsExactly("http.429");
    }

    @Test
    void aSoundTapPassesEveryRule() throws IOException {
        Report report = check("none", 0).strict().run();
        assertThat(report.passed()).as(Verdicts.text(report)).isTrue();
        assertThat(Verdicts.with(report, Report.Status.PASSED))
                .containsAll(rules().filter(rule -> rule != Rule.EXIT_SIGTERM)
                        .map(rule -> rule.id)
                        .toList());
        assertThat(Verdicts.with(check("none", 1000).only("exit.sigterm").run(), Report.Status.PASSED))
                .containsExactly("exit.sigterm");
    }

    @Test
    void theRecordLimitSkipsWhatNeedsAWholeRun() {
        Report report = new TapCheck(Launch.of(
                        "sh",
                        "-c",
                        "[ -z \"$1\" ] && yes '{\"type\":\"RECORD\",\"stream\":\"s\",\"record\":{}}'",
                        "tap"))
                .recordLimit(1000)
                .run();
        assertThat(Verdicts.with(report, Report.Status.SKIPPED)).contains("state.used", "resume.loss", "exit.sync");
        assertThat(Verdicts.text(report)).contains("sent more than 1000 records");
    }

    @Test
    void aTapThatHangsIsKilledWithWhatItStarted() throws IOException {
        Launch launch = Launch.of("sh", "-c", "(sleep 600 & echo $! >>pids); trap '' TERM; sleep 600")
                .in(folder)
                .withTimeLimit(Duration.ofSeconds(1));
        assertThatThrownBy(new TapCheck(launch)::run).hasMessageContaining("did not end within 1 s");
        assertThat(Files.readAllLines(folder.resolve("pids")))
                .isNotEmpty()
                .noneMatch(pid -> ProcessHandle.of(Long.parseLong(pid))
                        .flatMap(process -> process.info().command())
                        .isPresent());
    }

    @Test
    void aTokenThatTheTapWritesToItsConfigReachesTheOriginal() throws IOException {
        Path config = Files.writeString(folder.resolve("config.json"), "{\"refresh_token\": \"old-token\"}");
        String script =
                "[ \"$1\" = --config ] && sed -i s/old-token/new-token/ \"$2\" && echo '{\"type\":\"RECORD\",\"stream\":\"s\",\"record\":{}}'";
        new TapCheck(Launch.of("sh", "-c", script, "tap").withConfig(config))
                .only("exit.sync")
                .run();
        assertThat(config).content().contains("new-token");
    }
}
