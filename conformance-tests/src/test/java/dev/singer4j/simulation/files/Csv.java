package dev.singer4j.simulation.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Kind;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** CSV, with commas and a decimal point, or with semicolons and a decimal comma. */
record Csv(String delimiter, String lineEnd, boolean byteOrderMark) implements Format {
    static Csv draw(Dice dice) {
        return new Csv(dice.oneOf(",", ",", ";"), dice.oneOf("\n", "\r\n"), dice.oneIn(5));
    }

    @Override
    public String extension() {
        return "csv";
    }

    @Override
    public String header(List<String> columns) {
        return (byteOrderMark ? "\uFEFF" : "") + String.join(delimiter, columns) + lineEnd;
    }

    @Override
    public String line(List<String> columns, Map<String, Object> row) {
        return columns.stream()
                .map(column -> cell(row.get(column)))
                .collect(Collectors.joining(delimiter, "", lineEnd));
    }

    private String cell(Object value) {
        String text = Objects.toString(value, "");
        if (value instanceof BigDecimal && delimiter.equals(";")) {
            return text.replace('.', ',');
        }
        return text.contains(delimiter) || text.contains("\"") || text.contains("\n")
                ? "\"" + text.replace("\"", "\"\"") + "\""
                : text;
    }

    @Override
    public String badLine() {
        return String.join(delimiter, Collections.nCopies(12, "9")) + lineEnd;
    }

    @Override
    public int plainlyPartial(String line) {
        return line.substring(0, line.lastIndexOf(delimiter)).getBytes(UTF_8).length;
    }

    @Override
    public boolean isForPeople() {
        return true;
    }

    @Override
    public Kind readAs(Kind kind) {
        return kind;
    }

    @Override
    public String toString() {
        return "CSV with '" + delimiter + "'";
    }
}
