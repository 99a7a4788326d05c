package dev.singer4j.http;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.singer4j.protocol.FuzzedJson;
import dev.singer4j.protocol.Json;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Any path is followed or refused, and a plain one leads where a JSON Pointer does. */
public final class JsonPathFuzzer {
    private static final List<String> PLAIN = List.of(".a", ".b", ".0", "[1]", "['a']", "[\"b\"]");
    private static final List<String> OTHER = List.of("[*]", ".*", "[-1]", "[999999999]", "..", "$");

    private JsonPathFuzzer() {}

    public static void fuzzerTestOneInput(FuzzedDataProvider data) {
        List<String> steps = Stream.generate(() -> switch (data.consumeInt(0, 5)) {
                    case 4 -> data.pickValue(OTHER);
                    case 5 -> data.consumeString(6);
                    default -> data.pickValue(PLAIN);
                })
                .limit(data.consumeInt(0, 4))
                .toList();
        JsonNode value;
        JsonPath path;
        try {
            value = Json.parse(FuzzedJson.value(data, 4, "a", "b", "0"));
            path = new JsonPath("$" + String.join("", steps));
        } catch (JacksonException | IllegalArgumentException e) {
            return;
        }
        JsonNode found = path.in(value);
        // A name with dots in it is found too, which a pointer does not do.
        if (PLAIN.containsAll(steps) && !Json.text(value).matches("(?s).*\"[ab01]\\..*")) {
            JsonNode expected = value.at(String.join("", steps).replaceAll("\\W*(\\w)(['\"]?])?", "/$1"));
            assertEquals(Json.text(expected), Json.text(found));
        }
    }
}
