package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** How a connector's run ended. */
record Result(int exit, String out, String err) {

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
