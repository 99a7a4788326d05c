package dev.singer4j.csv;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The records of a JSON file: the elements of an array, or objects one after another. */
final class JsonRows implements Rows {
    private final DataFile file;
    private final JsonParser parser;

    JsonRows(DataFile file) throws IOException {
        this.file = file;
        parser = Json.parser(file.text(0));
    }

    @Override
    public @Nullable Row next() {
        try {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.END_ARRAY
                    || (token == JsonToken.START_ARRAY
                            && parser.streamReadContext().getParent().inRoot())) {
                token = parser.nextToken();
            }
            if (token == null) {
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
