package dev.singer4j.protocol;

import static java.util.stream.Collectors.joining;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Spells a fuzzer's bytes as JSON, so that its time goes to what lies behind the parser. */
public final class FuzzedJson {
    private static final String[] SCALARS = """
            null true false 0 1 -1 2 1.0 1.50 -0.0 1e2 1E-400 1e999999999 1e-999999999 2147483648 9223372036854775808 \
            NaN -Infinity "" "a" "ab" "é東😀" "\\ud800" "\\n\\u0000" "1.5" "10:00" "2026-03-01" "2026-03-01T10:00:00" \
            "2026-03-01T10:00:00.5+05:30" "0001-01-01T00:00:00+01:00"\
            """.split(" ");

    private FuzzedJson() {}

    public static String value(FuzzedDataProvider data, int depth, String... names) {
        return switch (data.consumeInt(0, depth <= 0 ? 3 : 6)) {
            case 0, 1 -> data.pickValue(SCALARS);
            case 2 -> text(data);
            case 3 -> data.consumeByte() + "e" + (data.consumeInt() >> data.consumeInt(0, 31));
            case 4 -> several(data, "[", () -> value(data, depth - 1, names), "]");
            default -> object(data, depth, names);
        };
    }

    public static String object(FuzzedDataProvider data, int depth, String... names) {
        return several(
                data,
                "{",
                () -> (data.consumeInt(0, 7) == 7 ? text(data) : '"' + data.pickValue(names) + '"') + ":"
                        + value(data, depth - 1, names),
                "}");
    }

    public static String several(FuzzedDataProvider data, String open, Supplier<String> element, String close) {
        return Stream.generate(element).limit(data.consumeInt(0, 4)).collect(joining(",", open, close));
    }

    public static String text(FuzzedDataProvider data) {
        return Json.text(StringNode.valueOf(data.consumeString(data.consumeInt(0, 30))));
    }

    /** Whether two trees are equal, whichever way their numbers are held. */
    public static boolean same(JsonNode first, JsonNode second) {
        return first.equals(
                (a, b) -> a.isNumber() && b.isNumber() && !Json.isNonFinite(a) && !Json.isNonFinite(b)
                        ? a.decimalValue().compareTo(b.decimalValue())
                        : a.equals(b) ? 0 : 1,
                second);
    }
}
