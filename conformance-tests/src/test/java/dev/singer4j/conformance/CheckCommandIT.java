package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import tools.jackson.databind.JsonNode;

/** The singer-check executable. */
class CheckCommandIT {
    @TempDir
    Path folder;

    private Result shell(String script) {
        return Executables.shell(folder, script);
    }

    @Test
    void theExitCodeTellsAPassFromAFailureAndFromACheckThatCouldNotRun() {
        assertThat(shell("tap-orders-sim | singer-check stream --strict")
                        .succeeded()
                        .out())
                .contains("stdin: Passed.");
        assertThat(shell("(tap-orders-sim; echo) | singer-check stream").exit()).isZero();
        assertThat(shell("(tap-orders-sim; echo) | singer-check stream --strict")
                        .exit())
                .isEqualTo(1);
        assertThat(shell("echo log | singer-check stream --waive stream.stray-output,key.*")
                        .exit())
                .isZero();
        assertThat(Stream.of(
                                "stream missing.singer",
                                "stream /dev/null",
                                "stream /dev/zero",
                                "tap -- no-such-tap",
                                "target -- false",
                                "tap",
                                "stream --waive x",
                                "strem")
                        .map(arguments -> shell("singer-check " + arguments)))
                .allSatisfy(result -> assertThat(List.of(
                                result.exit(),
                                result.out(),
                                result.err().lines().count()))
                        .as(result.err())
                        .containsExactly(2, "", 1L));
    }

    @Test
    void eachFormatHoldsTheFindingAsText() throws Exception {
        Result result =
                shell("printf '<script>\\001&\\n' | singer-check stream --format json --report a.xml --report a.html");
        assertThat(result.exit()).isEqualTo(1);
        JsonNode finding = Json.parse(result.out()).at("/rules/0/findings/0");
        assertThat(finding.propertyStream().map(field -> field.getValue().asString()))
                .containsExactly(
                        "stream.stray-output", "error", "line 1", "Not a message: <script> &", "Write logs to stderr.");
        Document xml = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("a.xml").toFile());
        assertThat(xml.getDocumentElement().getAttribute("failures")).isEqualTo("1");
        assertThat(xml.getElementsByTagName("failure").item(0).getTextContent()).contains("<script> &");
        assertThat(folder.resolve("a.html"))
                .content()
                .contains("&lt;script&gt; &amp;")
                .doesNotContain("<script>");
    }

    @Test
    void aRotatedTokenOutlivesASigterm() {
        Executables.write(folder.resolve("config.json"), "{\"token\": \"old-token\"}");
        shell("""
                singer-check tap --config config.json -- sh -c \\
                  '[ $1 = --config ] && sed -i s/old-/new-/ $2 && touch rotated && sleep 600' tap &
                until [ -e rotated ]; do sleep 0.1; done
                kill $!; wait
                """);
        assertThat(folder.resolve("config.json")).content().contains("new-token");
    }

    @Test
    void theManualListsEveryRule() throws IOException {
        assertThat(Files.readString(Executables.ROOT.resolve("docs/singer-check.md")))
                .contains(shell("singer-check rules").succeeded().out());
    }
}
