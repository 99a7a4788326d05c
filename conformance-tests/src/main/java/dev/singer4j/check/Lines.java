package dev.singer4j.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.internal.LineChunks;
import dev.singer4j.protocol.Json;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;

/** Parses a chunk of lines as strictly as JSON is defined, and goes on after a bad one. */
final class Lines {
    private static final JsonFactory STRICT = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION, StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Json.MAX_DEPTH + 1)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** A line's message if one could be made out, and the rule that its text breaks if any. */
    record Line(@Nullable JsonNode message, @Nullable Rule broken, String evidence) {}

    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private CharBuffer decoded = CharBuffer.allocate(0);

    List<Line> parse(LineChunks.Chunk chunk) {
        byte[] bytes = chunk.bytes();
        boolean allUtf8 = isUtf8(bytes, 0, chunk.length());
        List<Line> lines = new ArrayList<>();
        for (int start = 0, end = 0; start < chunk.length(); start = ++end) {
            while (end < chunk.length() && bytes[end] != '\n') {
                end++;
            }
            lines.add(
                    allUtf8 || isUtf8(bytes, start, end - start)
                            ? parse(bytes, start, end - start)
                            : new Line(
                                    null,
                                    Rule.ENCODING,
                                    "The line is not valid UTF-8: " + new String(bytes, start, end - start, UTF_8)));
        }
        return lines;
    }

    private boolean isUtf8(byte[] bytes, int start, int length) {
        decoded = decoded.capacity() < length ? CharBuffer.allocate(length) : decoded.clear();
        return !decoder.reset()
                .decode(ByteBuffer.wrap(bytes, start, length), decoded, true)
                .isError();
    }

    private static Line parse(byte[] bytes, int start, int length) {
        try {
            JsonNode message = Json.readOnly(STRICT.createParser(ObjectReadContext.empty(), bytes, start, length));
            if (message.isObject()) {
                return new Line(message, null, "");
            }
            return new Line(null, Rule.STRAY_OUTPUT, "Not a message: " + Json.text(message));
        } catch (JacksonException | NumberFormatException e) {
            return diagnose(new String(bytes, start, length, UTF_8), e);
        }
    }

    private static Line diagnose(String text, RuntimeException failure) {
        if (text.isBlank()) {
            return new Line(null, Rule.BLANK_LINE, "The line is blank.");
        }
        if (text.startsWith("\uFEFF")) {
            return new Line(lenient(text.substring(1)), Rule.ENCODING, "The line starts with a byte order mark.");
        }
        if (!text.stripLeading().startsWith("{")) {
            return new Line(null, Rule.STRAY_OUTPUT, "Not a message: " + text);
        }
        JsonNode message = lenient(text);
        return message != null && String.valueOf(failure.getMessage()).startsWith("Non-standard token")
                ? new Line(message, Rule.NON_FINITE, "The line holds NaN or Infinity: " + text)
                : new Line(message, Rule.JSON, "The line " + Json.describe(failure) + ": " + text);
    }

    private static @Nullable JsonNode lenient(String text) {
        try {
            return Json.parse(text);
        } catch (JacksonException | NumberFormatException e) {
            return null;
        }
    }
}
