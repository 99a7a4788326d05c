package dev.singer4j.csv;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The records of a JSON file: the elements of an array, or objects one after another. */
final class JsonRows implements Rows {
    private final DataFile file;
    private final RowLimit text;
    private final JsonParser parser;

    JsonRows(DataFile file) throws IOException {
        this(file, () -> measure(file));
    }

    private JsonRows(DataFile file, RowLimit.Measure measure) throws IOException {
        this.file = file;
        text = new RowLimit(file, file.text(0), measure);
        text.startRow(1);
        parser = Json.parser(text);
    }

    private static void measure(DataFile file) throws IOException {
        try (JsonRows rows = new JsonRows(file, () -> {})) {
            while (rows.toNextElement()) {
                rows.parser.skipChildren();
            }
        } catch (JacksonException e) {
            // Reading it will tell where.
        }
    }

    private boolean toNextElement() {
        JsonToken token = parser.nextToken();
        while (token == JsonToken.END_ARRAY
                || (token == JsonToken.START_ARRAY
                        && parser.streamReadContext().getParent().inRoot())) {
            token = parser.nextToken();
        }
        text.startRow(parser.currentTokenLocation().getLineNr());
        return token != null;
    }

    @Override
    public @Nullable Row next() throws IOException {
        try {
            if (!toNextElement()) {
                return null;
            }
            TokenStreamLocation start = parser.currentTokenLocation();
            long line = start.getLineNr();
            if (!(Json.read(parser) instanceof ObjectNode record)) {
                return Row.bad(line, "has an element that is not a JSON object; fix it");
            }
            return hasBadBytes(record)
                    ? Row.bad(line, Row.BAD_BYTES)
                    : Row.of(line, record, parser.currentLocation().getCharOffset() - start.getCharOffset());
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException e) {
            // Nothing says where the next record starts, so this cannot be skipped.
            throw new DataException(
                    file + " " + Json.describe(e) + " at line "
                            + parser.currentLocation().getLineNr() + "; fix it, or set 'format' or 'encoding'.",
                    e);
        }
    }

    private static boolean hasBadBytes(JsonNode value) {
        if (value.isValueNode()) {
            return value.stringValue("").indexOf(DataFile.BAD_BYTES) >= 0;
        }
        return value.propertyNames().stream().anyMatch(name -> name.indexOf(DataFile.BAD_BYTES) >= 0)
                || value.valueStream().anyMatch(JsonRows::hasBadBytes);
    }

    @Override
    public void close() {
        parser.close();
    }
}
