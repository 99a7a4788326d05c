package dev.singer4j.protocol;

import dev.singer4j.internal.LineChunks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.node.ObjectNode;

/** Parses one chunk of lines. Chunks do not depend on each other, so several are parsed at once. */
final class ChunkParser {
    /**
     * The messages of a chunk, up to its first bad line.
     *
     * @param lines the number of lines before the bad one, or in the whole chunk
     * @param fault completes "Input line N ..."
     */
    record Parsed(
            LineChunks.@Nullable Chunk chunk,
            List<Envelope> envelopes,
            int lines,
            int lastState,
            @Nullable String fault) {}

    private static final JsonFactory UTF8_ONLY = Json.FACTORY
            .rebuild()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .build();
    private static final String NOT_A_MESSAGE = "is not a Singer message; a tap must write its logs to stderr";

    private final LineChunks.Chunk chunk;
    private final byte[] bytes;
    private final int length;
    private final MessageReader.Records records;
    private final List<Envelope> envelopes = new ArrayList<>();
    private String lastStream = "";
    private List<String> lastFieldNames = List.of();
    private int position;
    private int line;
    private int lastState = -1;

    ChunkParser(LineChunks.Chunk chunk, MessageReader.Records records) {
        this.chunk = chunk;
        this.bytes = chunk.bytes();
        this.length = chunk.length();
        this.records = records;
    }

    Parsed parse() {
        String fault;
        try {
            fault = parseLines();
        } catch (JacksonException e) {
            fault = diagnose(e);
        }
        return new Parsed(chunk, envelopes, line, lastState, fault);
    }

    private @Nullable String parseLines() {
        blankByteOrderMark();
        try (JsonParser parser = UTF8_ONLY.createParser(ObjectReadContext.empty(), bytes, 0, length)) {
            while (skipBlankLines()) {
                if (bytes[position] != '{') {
                    return NOT_A_MESSAGE;
                }
                parser.nextToken();
                int firstRow = parser.currentLocation().getLineNr();
                Envelope envelope = readEnvelope(parser);
                int end = (int) parser.currentLocation().getByteOffset();
                if (parser.currentLocation().getLineNr() != firstRow && endOfLine(position) < end) {
                    return "is cut short, or spreads one message over several lines";
                }
                position = end;
                skipSpaces();
                if (position < length && bytes[position] != '\n') {
                    return "holds more than one message";
                }
                if (envelope.record == null && envelope.is("STATE")) {
                    lastState = envelopes.size();
                }
                envelopes.add(envelope);
            }
        }
        return null;
    }

    private Envelope readEnvelope(JsonParser parser) {
        Envelope envelope = new Envelope();
        envelope.line = line;
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            JsonToken token = parser.nextToken();
            if (token == JsonToken.START_OBJECT && key.equals("record")) {
                envelope.record = records == MessageReader.Records.PARSED
                        ? RecordData.of((ObjectNode) Json.read(parser))
                        : skipRecord(parser);
            } else if (token == JsonToken.VALUE_STRING && key.equals("type")) {
                envelope.type = shared(parser.getString(), "RECORD").strip();
            } else if (token == JsonToken.VALUE_STRING && key.equals("stream")) {
                lastStream = shared(parser.getString(), lastStream);
                envelope.stream = lastStream;
            } else if (token == JsonToken.VALUE_STRING && key.equals("time_extracted")) {
                envelope.timeExtracted = parser.getString();
            } else {
                envelope.setOther(key, Json.read(parser));
            }
        }
        return envelope;
    }

    /** Later comparisons and look-ups are quicker on one instance of a text that repeats on every line. */
    private static String shared(String text, String usual) {
        return text.equals(usual) ? usual : text;
    }

    private RecordData skipRecord(JsonParser parser) {
        TokenStreamLocation begin = parser.currentLocation();
        int start = (int) begin.getByteOffset() - 1;
        List<String> names = new ArrayList<>(lastFieldNames.size());
        boolean nonFinite = false;
        for (int depth = 1; depth > 0; ) {
            JsonToken token = parser.nextToken();
            if (token == JsonToken.PROPERTY_NAME) {
                if (depth == 1) {
                    names.add(parser.currentName());
                }
            } else if (token == JsonToken.VALUE_NUMBER_FLOAT) {
                nonFinite |= parser.isNaN();
                if (hasLongExponent(parser)) {
                    Json.readDecimal(parser);
                }
            } else if (token.isStructStart()) {
                depth++;
            } else if (token.isStructEnd()) {
                depth--;
            }
        }
        lastFieldNames = names;
        TokenStreamLocation end = parser.currentLocation();
        RecordData data = new RecordData(bytes, start, (int) end.getByteOffset() - start, names);
        // A carriage return between its tokens would end the line for many readers.
        boolean broken = end.getLineNr() != begin.getLineNr();
        return nonFinite || broken ? RecordData.of(data.tree()) : data;
    }

    private static boolean hasLongExponent(JsonParser parser) {
        int size = parser.getStringLength();
        if (size < "1e999999999".length()) {
            return false;
        }
        char[] text = parser.getStringCharacters();
        int last = parser.getStringOffset() + size - 1;
        int at = last;
        while (text[at] >= '0' && text[at] <= '9') {
            at--;
        }
        return text[at] != '.' && last - at >= 9;
    }

    /** The chunk's parser may have run on into later lines, so the cause is taken from the line alone. */
    private String diagnose(RuntimeException failure) {
        RuntimeException cause = failure;
        try {
            Json.readOnly(
                    UTF8_ONLY.createParser(ObjectReadContext.empty(), bytes, position, endOfLine(position) - position));
        } catch (JacksonException e) {
            cause = e;
        }
        return Json.describe(cause) + "; check the tap's output and its log";
    }

    private void blankByteOrderMark() {
        if (length >= 3 && bytes[0] == (byte) 0xEF && bytes[1] == (byte) 0xBB && bytes[2] == (byte) 0xBF) {
            Arrays.fill(bytes, 0, 3, (byte) ' ');
        }
    }

    private boolean skipBlankLines() {
        for (skipSpaces(); position < length && bytes[position] == '\n'; skipSpaces()) {
            position++;
            line++;
        }
        return position < length;
    }

    private void skipSpaces() {
        while (position < length && (bytes[position] == ' ' || bytes[position] == '\r' || bytes[position] == '\t')) {
            position++;
        }
    }

    private int endOfLine(int from) {
        int end = from;
        while (end < length && bytes[end] != '\n') {
            end++;
        }
        return end;
    }
}
