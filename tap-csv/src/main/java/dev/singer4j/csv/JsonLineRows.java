package dev.singer4j.csv;

import dev.singer4j.protocol.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** The records of a JSON Lines file. Each line is parsed alone, so a bad one can be skipped. */
final class JsonLineRows implements Rows {
    private final Reader source;
    private final BufferedReader lines;
    private long line;

    JsonLineRows(Reader text, long linesBefore) {
        source = text;
        lines = new BufferedReader(text);
        line = linesBefore;
    }

    @Override
    public @Nullable Row next() throws IOException {
        for (String text = readLine(); text != null; text = readLine()) {
            line++;
            if (!text.isBlank()) {
                return text.indexOf(DataFile.BAD_BYTES) >= 0 ? Row.bad(line, Row.BAD_BYTES) : parse(text);
            }
        }
        return null;
    }

    private @Nullable String readLine() throws IOException {
        RowLimit.startRow(source, line + 1);
        return lines.readLine();
    }

    private Row parse(String text) {
        String remedy = "; fix it, or set 'format' to json if records are not one to a line";
        try {
            return Json.parse(text) instanceof ObjectNode record
                    ? Row.of(line, record, text.length())
                    : Row.bad(line, "is not a JSON object" + remedy);
        } catch (JacksonException e) {
            return Row.bad(line, Json.describe(e) + remedy);
        }
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}
