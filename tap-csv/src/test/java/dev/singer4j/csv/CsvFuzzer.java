package dev.singer4j.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.singer4j.schema.FieldType;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** A table is read back as it was written, or refused. Damaged, it still ends the tap in good order. */
public final class CsvFuzzer extends CsvTest {
    private static final String[] NAMES = {"id", "name", "Net, EUR", "2025", "a;b", "when", "x|y", "zip"};
    private static final String[] TITLES = {"Report", "Sales, March", "a; b; c", "2026", "13.03.2026", "# note"};
    private static final String[] CELLS =
            ("~1~-12~007~1.5~1,5~1,234~1.234~1.234,50~1 234~1'234.5~1.5e3~1e-999~true~no~Y~bolt~ ~ a"
                            + "~a, b~a;b;c~x|y~a\tb~\"~two\nlines~2026-03-01~03/04/2026~13.03.26~3/13/2026 1:05 PM~1 Mar 2026~9:30"
                            + "~2026-03-01T10:00:00+23:00~2026-03-01 10:00Z")
                    .split("~");
    private static final String[] DAMAGED_SETTINGS = {
        "", "'on_bad_row':'skip'", "'on_bad_row':'skip','escapechar':'\\\\'", "'header':false", "'header_row':2"
    };
    private static final CsvFuzzer TAP = new CsvFuzzer();

    private CsvFuzzer() {
        folder = Path.of("target/fuzz/csv").toAbsolutePath();
    }

    public static void fuzzerTestOneInput(FuzzedDataProvider data) {
        int mode = data.consumeInt(0, 4);
        List<String> names = Stream.generate(() -> data.pickValue(NAMES))
                .limit(data.consumeInt(1, 4))
                .collect(Collectors.toCollection(ArrayList::new));
        names.add(data.consumeInt(0, names.size()), "key");
        List<String> header = names.stream().distinct().toList();
        List<List<String>> rows = Stream.generate(
                        () -> header.stream().map(name -> cell(data)).toList())
                .limit(data.consumeInt(1, 6))
                .toList();
        StringBuilder text = new StringBuilder(csv(data, header, rows));
        for (int edits = mode == 4 ? data.consumeInt(1, 4) : 0; edits > 0; edits--) {
            int at = data.consumeInt(0, text.length());
            text.replace(at, at + data.consumeInt(0, 20), data.consumeString(data.consumeInt(0, 8)));
        }
        TAP.write("a.csv", text.toString().getBytes(UTF_8));
        int exit = TAP.run(mode == 4 ? data.pickValue(DAMAGED_SETTINGS) : mode == 0 ? "'infer_types':false" : "");
        try {
            assertFalse(TAP.log.contains("unexpectedly"));
            assertEquals(exit != 0, TAP.log.lines().anyMatch(line -> line.startsWith("ERROR")));
            if (exit == 0 && mode != 4) {
                check(
                        header,
                        rows.stream()
                                .filter(row -> !row.stream().allMatch(String::isBlank))
                                .toList());
            }
        } catch (AssertionError e) {
            throw new AssertionError(StringNode.valueOf(text.toString()) + " " + TAP.all("record") + TAP.log, e);
        }
    }

    private static String cell(FuzzedDataProvider data) {
        StringBuilder cell = new StringBuilder(data.pickValue(CELLS));
        if (data.consumeInt(0, 3) == 3) {
            int at = data.consumeInt(0, cell.length());
            cell.replace(at, at + data.consumeInt(0, 2), data.consumeAsciiString(data.consumeInt(0, 3)));
        }
        return cell.toString();
    }

    private static String csv(FuzzedDataProvider data, List<String> header, List<List<String>> rows) {
        String delimiter = data.pickValue(List.of(",", ";", "\t", "|"));
        String newline = data.pickValue(List.of("\n", "\r\n", "\r"));
        boolean quotesAll = data.consumeBoolean();
        String padding = delimiter.repeat(data.consumeBoolean() ? header.size() - 1 : 0);
        Function<List<String>, String> line = cells -> cells.stream()
                .map(cell -> quotesAll || cell.contains(delimiter) || cell.matches("(?s).*[\"\r\n].*")
                        ? '"' + cell.replace("\"", "\"\"") + '"'
                        : cell)
                .collect(joining(delimiter));
        Supplier<String> end = () -> newline + (data.consumeInt(0, 5) == 5 ? padding + newline : "");
        StringBuilder text = new StringBuilder();
        // Nothing tells a title from a header where the rows too have only one cell filled.
        boolean wide = rows.stream()
                .allMatch(row -> row.stream().filter(cell -> !cell.isBlank()).count() > 1);
        for (int titles = wide ? data.consumeInt(0, 3) : 0; titles > 0; titles--) {
            text.append(line.apply(List.of(data.pickValue(TITLES))))
                    .append(padding)
                    .append(end.get());
        }
        Stream.concat(Stream.of(header), rows.stream())
                .forEach(row -> text.append(line.apply(row)).append(end.get()));
        return text.toString();
    }

    private static void check(List<String> header, List<List<String>> rows) {
        List<JsonNode> records = TAP.all("record");
        assertEquals(rows.size(), records.size());
        for (int row = 0; row < rows.size(); row++) {
            JsonNode record = records.get(row);
            assertEquals(header, List.copyOf(record.propertyNames()));
            assertEquals(1, TAP.all("schema").size());
            assertTrue(FieldType.parse(TAP.all("schema").get(0)).accepts(record));
            for (int column = 0; column < header.size(); column++) {
                assertTrue(means(rows.get(row).get(column), record.get(header.get(column))));
            }
        }
    }

    /** Which convention a cell follows is for the tap to say, but no digit or sign of it may be lost. */
    private static boolean means(String cell, JsonNode value) {
        String text = cell.strip().toLowerCase(Locale.ROOT);
        if (value.isNumber()) {
            BigInteger digits = new BigInteger(text.replaceAll("e.*|[^-\\d]", ""));
            return text.contains("e") || digits.equals(value.decimalValue().unscaledValue());
        }
        if (!value.isString()) {
            return value.isNull()
                    ? text.isEmpty()
                    : text.matches(value.booleanValue() ? "t|true|y|yes" : "f|false|n|no");
        }
        List<Integer> parts = numbers(value.stringValue());
        return value.stringValue().equals(cell)
                || (value.stringValue().matches("\\d\\d(:|\\d\\d-).*")
                        && numbers(text).stream().allMatch(n -> parts.contains(n) || text.matches(".*[ap]\\.?m.*")));
    }

    /** The first three numbers, without centuries. */
    private static List<Integer> numbers(String text) {
        return Pattern.compile("\\d\\d?(?!\\d)")
                .matcher(text)
                .results()
                .limit(3)
                .map(number -> Integer.valueOf(number.group()))
                .toList();
    }
}
