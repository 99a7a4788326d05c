package dev.singer4j;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.cli.Connector;
import dev.singer4j.cli.Console;
import dev.singer4j.protocol.Json;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Helpers that the SDK's tests share. */
public final class Fixtures {
    /** How a connector's run ended. */
    public record Run(int exit, String out, String err) {
        public List<JsonNode> messages(String type) {
            return out.lines()
                    .map(Json::parse)
                    .filter(message -> message.path("type").asString().equals(type))
                    .toList();
        }

        /** The records as JSON with single quotes. */
        public List<String> records() {
            return messages("RECORD").stream()
                    .map(message -> Json.text(message.get("record")).replace('"', '\''))
                    .toList();
        }

        public JsonNode state() {
            assertThat(exit).as(err).isZero();
            List<JsonNode> states = messages("STATE");
            return states.get(states.size() - 1).get("value");
        }
    }

    private Fixtures() {}

    /** Parses JSON written with single quotes. */
    public static ObjectNode json(String singleQuoted) {
        return (ObjectNode) Json.parse(singleQuoted.replace('\'', '"'));
    }

    public static String file(Path folder, String text) {
        try {
            return Files.writeString(Files.createTempFile(folder, "input", ".json"), text.replace('\'', '"'))
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Tap tap(Function<TapContext, List<TapStream>> streams) {
        return new Tap("tap-test", "A test.", List.of()) {
            @Override
            protected List<TapStream> streams(TapContext context) {
                return streams.apply(context);
            }
        };
    }

    public static Run run(Connector connector, String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = connector.run(
                new Console(InputStream.nullInputStream(), out, new PrintStream(err, true, UTF_8), Map.of(), false),
                args);
        return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
    }
}
