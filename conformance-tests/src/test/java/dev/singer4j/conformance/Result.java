package dev.singer4j.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.cli.Connector;
import dev.singer4j.cli.Console;
import dev.singer4j.protocol.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** How a connector's run ended. */
record Result(int exit, String out, String err) {

    /** Runs a connector in this process, through the same entry point as its executable. */
    static Result of(Connector connector, String input, Map<String, String> environment, String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = connector.run(
                new Console(
                        new ByteArrayInputStream(input.getBytes(UTF_8)),
                        out,
                        new PrintStream(err, true, UTF_8),
                        environment,
                        false),
                args);
        return new Result(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    Result succeeded() {
        assertThat(exit).as(err).isZero();
        return this;
    }

    /** Expects exit 1, and one plain error line that holds all these words. */
    Result failedNaming(String... words) {
        assertThat(exit).as(err).isEqualTo(1);
        assertThat(err).doesNotContain("\tat ", "unexpectedly");
        assertThat(err.lines().filter(line -> line.startsWith("ERROR")))
                .as(err)
                .singleElement()
                .asString()
                .contains(words);
        return this;
    }

    List<JsonNode> lines() {
        return out.lines().map(Json::parse).toList();
    }

    long records() {
        return lines().stream()
                .filter(message -> message.path("type").asString().equals("RECORD"))
                .count();
    }
}
