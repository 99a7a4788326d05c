package dev.singer4j.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.singer4j.ProtocolException;
import dev.singer4j.internal.LineChunks;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** The reader agrees with a plain parse of each line, and reads back what the writer makes of its messages. */
public final class MessageFuzzer {
    private static final JsonMapper PLAIN = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
    private static final String[] TYPES = {"RECORD", "SCHEMA", "STATE", "ACTIVATE_VERSION", "BATCH"};
    private static final String[] NAMES = """
            type stream record schema value version time_extracted key_properties bookmark_properties manifest \
            encoding x-singer4j finished end tap snapshot from \\ud800 \\u0000 é😀\
            """.split(" ");

    private MessageFuzzer() {}

    public static void fuzzerTestOneInput(FuzzedDataProvider data) {
        byte[] input = input(data);
        for (MessageReader.Records records : MessageReader.Records.values()) {
            try {
                check(input, records);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(records + " " + new String(input, UTF_8), e);
            }
        }
    }

    /** Messages with odd keys among the usual ones, and then a few bytes changed. */
    private static byte[] input(FuzzedDataProvider data) {
        StringBuilder lines = new StringBuilder();
        for (int count = data.consumeInt(1, 3); count > 0; count--) {
            String more = FuzzedJson.object(data, 3, NAMES).substring(1);
            lines.append("{\"type\":\"%s\",\"stream\":\"s\",\"%s\":%s%s\n"
                    .formatted(
                            data.pickValue(TYPES),
                            NAMES[data.consumeInt(2, 4)],
                            FuzzedJson.object(data, 4, NAMES),
                            more.length() > 1 ? "," + more : more));
        }
        StringBuilder bytes = new StringBuilder(new String(lines.toString().getBytes(UTF_8), ISO_8859_1));
        for (int edits = data.consumeInt(0, 3); edits > 0; edits--) {
            int at = data.consumeInt(0, bytes.length());
            bytes.replace(
                    at, at + data.consumeInt(0, 2), new String(data.consumeBytes(data.consumeInt(0, 4)), ISO_8859_1));
        }
        return bytes.toString().getBytes(ISO_8859_1);
    }

    private static void check(byte[] input, MessageReader.Records records) {
        ChunkParser.Parsed parsed = parse(input, records);
        Iterator<Envelope> envelopes = parsed.envelopes().iterator();
        String[] lines = new String(input, ISO_8859_1).replaceFirst("^ï»¿", "").split("\n", -1);
        for (int number = 0; number < lines.length; number++) {
            if (lines[number].matches("[ \t\r]*")) {
                continue;
            }
            JsonNode plain = plain(lines[number].getBytes(ISO_8859_1));
            assertEquals(plain.isObject(), envelopes.hasNext());
            if (!plain.isObject()) {
                assertNotNull(parsed.fault());
                assertEquals(number, parsed.lines());
                return;
            }
            Envelope envelope = envelopes.next();
            assertEquals(number, envelope.line);
            String type = plain.path("type").stringValue("");
            if (plain.path("type").isString() && Stream.of(TYPES).noneMatch(type::equalsIgnoreCase)) {
                assertNull(envelope.toMessage(1));
            } else if (isMessage(plain, type.toUpperCase(Locale.ROOT))) {
                checkValues(envelope.toMessage(1), plain, records);
            } else {
                assertThrows(ProtocolException.class, () -> envelope.toMessage(1));
            }
        }
        assertNull(parsed.fault());
    }

    /** The reader without its threads, whose start would take most of the time. */
    private static ChunkParser.Parsed parse(byte[] input, MessageReader.Records records) {
        return new ChunkParser(new LineChunks.Chunk(input.clone(), input.length, false), records).parse();
    }

    private static JsonNode plain(byte[] line) {
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(line)).toString();
            try (JsonParser tokens = PLAIN.createParser(text)) {
                while (tokens.nextToken() != null) {
                    if (tokens.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
                            && !tokens.isNaN()
                            && Math.abs((long) tokens.getDecimalValue().scale()) > 1e9) {
                        return MissingNode.getInstance();
                    }
                }
            }
            return PLAIN.readTree(text);
        } catch (CharacterCodingException | JacksonException | NumberFormatException e) {
            return MissingNode.getInstance();
        }
    }

    private static boolean isMessage(JsonNode line, String type) {
        boolean named = !line.path("stream").stringValue("").isEmpty();
        JsonNode version = line.path("version");
        boolean versioned = version.isInt() || version.isLong();
        boolean goodVersion = versioned || Json.isAbsent(version);
        JsonNode keys = line.path("key_properties");
        return switch (type) {
            case "RECORD" -> named && goodVersion && line.path("record").isObject();
            case "SCHEMA" ->
                named && line.path("schema").isObject() && (Json.isAbsent(keys) || keys.isString() || isTexts(keys));
            case "STATE" -> line.has("value");
            case "ACTIVATE_VERSION" -> named && versioned;
            case "BATCH" -> named && goodVersion && isTexts(line.path("manifest"));
            default -> false;
        };
    }

    private static boolean isTexts(JsonNode value) {
        return value.isArray() && value.valueStream().allMatch(JsonNode::isString);
    }

    private static void checkValues(Message message, JsonNode plain, MessageReader.Records records) {
        byte[] line = written(message);
        JsonNode written = plain(line);
        assertEquals(1, new String(line, UTF_8).lines().count());
        for (String key : List.of("stream", "record", "schema", "value", "version")) {
            assertTrue(!written.has(key) || FuzzedJson.same(written.get(key), plain.path(key)), key);
        }
        if (message instanceof RecordMessage record) {
            assertTrue(FuzzedJson.same(record.record(), plain.get("record")));
            assertEquals(plain.path("time_extracted").stringValueOpt(), record.timeExtracted());
        }
        Message again = parse(line, records).envelopes().get(0).toMessage(1);
        assertTrue(FuzzedJson.same(written, plain(written(again))));
    }

    private static byte[] written(Message message) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        MessageWriter writer = new MessageWriter(out);
        writer.accept(message);
        writer.flush();
        return out.toByteArray();
    }
}
