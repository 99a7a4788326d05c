package dev.singer4j.mapping;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.singer4j.DataException;
import dev.singer4j.protocol.FuzzedJson;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.RecordValidator;
import java.util.HashSet;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An expression is refused, or gives a value that fits the schema which it announces. */
public final class ExpressionFuzzer {
    private static final JsonNode CONSTANTS = Json.parse("{\"a\":\"x\",\"b\":[1],\"hash_key\":\"k\"}");
    private static final String[] LEAVES = "a b self 1 -2.5 'a' '' None True config _['a'] record.get('b')".split(" ");
    private static final String[] FORMS = """
            @ or @|@ and @|not @|@ if @ else @|@ + @|@ == @|@ < @|@ >= @|@ in @|@ not in @|@ is not @|(@)|[@, @]|(@,)|\
            @['a']|@.get('b')|@.lower()|@.strip()|@.endswith('a')|str(@)|md5(@)|hmac_sha256(@)\
            """.split("\\|");

    private ExpressionFuzzer() {}

    public static void fuzzerTestOneInput(FuzzedDataProvider data) {
        String text = expression(data, 40);
        ObjectNode record;
        Expression expression;
        try {
            record = (ObjectNode) Json.parse(FuzzedJson.object(data, 3, "a", "b"));
        } catch (JacksonException e) {
            return;
        }
        try {
            expression = ExpressionParser.parse(text, CONSTANTS, "a", new HashSet<>());
        } catch (IllegalArgumentException e) {
            return;
        }
        JsonNode schema =
                expression.schema(FieldType.NULL.widen(record).toSchema().path("properties"));
        try {
            JsonNode value = expression.evaluate(record);
            assertEquals(Optional.empty(), new RecordValidator(schema).violation(value), () -> text + " of " + record);
        } catch (DataException e) {
            // The values may not suit the operators.
        }
    }

    private static String expression(FuzzedDataProvider data, int depth) {
        return switch (data.consumeInt(0, depth == 0 ? 0 : 9)) {
            case 0, 1, 2 -> data.pickValue(LEAVES);
            case 3 -> data.consumeString(8);
            default ->
                Pattern.compile("@")
                        .matcher(data.pickValue(FORMS))
                        .replaceAll(place -> Matcher.quoteReplacement(expression(data, depth - 1)));
        };
    }
}
