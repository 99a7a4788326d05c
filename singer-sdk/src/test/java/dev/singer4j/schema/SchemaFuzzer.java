package dev.singer4j.schema;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.singer4j.ProtocolException;
import dev.singer4j.protocol.FuzzedJson;
import dev.singer4j.protocol.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Any schema is read or refused, the validator's shortcut changes no verdict, and values fit what is inferred from them. */
public final class SchemaFuzzer {
    private static final String[] FIELDS = {"a", "b", "type", "properties"};
    private static final String[] TYPES = {"null", "string", "integer", "number", "boolean", "object", "array", "x"};
    private static final String[] FORMATS = {"date", "time", "date-time", "date-time-local", "singer.decimal"};
    private static final String[] REFERENCES = {"#", "#/$defs/a", "#/$defs/b", "#/properties/a", "#/items", "#a", "a"};
    private static final String[] OF_SCHEMA =
            "items not if then else contains additionalProperties additionalItems unevaluatedProperties".split(" ");
    private static final String[] OF_LIST = {"anyOf", "oneOf", "allOf", "items", "prefixItems"};
    private static final String[] OF_MAP = {"properties", "$defs", "patternProperties", "dependencies"};
    private static final String[] OF_VALUE = """
            minimum maximum exclusiveMinimum exclusiveMaximum multipleOf enum const required pattern maxLength \
            minItems uniqueItems type format properties items anyOf $ref $anchor $dynamicRef $id $schema\
            """.split(" ");

    private SchemaFuzzer() {}

    public static void fuzzerTestOneInput(FuzzedDataProvider data) {
        List<JsonNode> values;
        JsonNode schema;
        try {
            schema = Json.parse(schema(data, 4));
            values = Stream.generate(() -> Json.parse(FuzzedJson.value(data, 3, FIELDS)))
                    .limit(3)
                    .toList();
        } catch (JacksonException e) {
            return;
        }
        try {
            checkInference(values);
            checkSchema((ObjectNode) schema, values);
        } catch (ProtocolException e) {
            // A schema may be refused, but not for a number in a record.
            assertFalse(String.valueOf(e.getCause()).contains("asLong"), schema + " " + values);
        } catch (AssertionError | RuntimeException | StackOverflowError e) {
            throw new AssertionError(Json.exactText(schema) + " " + values, e);
        }
    }

    private static String schema(FuzzedDataProvider data, int depth) {
        return FuzzedJson.several(data, "{", () -> keyword(data, depth - 1), "}");
    }

    private static String keyword(FuzzedDataProvider data, int depth) {
        Function<String[], String> word = words -> '"' + data.pickValue(words) + '"';
        Supplier<String> inner = () -> schema(data, depth);
        return switch (data.consumeInt(0, depth <= 0 ? 4 : 7)) {
            case 0 -> "\"type\":" + word.apply(TYPES);
            case 1 -> "\"type\":" + FuzzedJson.several(data, "[", () -> word.apply(TYPES), "]");
            case 2 -> "\"format\":" + word.apply(FORMATS);
            case 3 -> "\"$ref\":" + word.apply(REFERENCES);
            case 4 -> word.apply(OF_VALUE) + ":" + FuzzedJson.value(data, 1, FIELDS);
            case 5 -> word.apply(OF_SCHEMA) + ":" + inner.get();
            case 6 -> word.apply(OF_LIST) + FuzzedJson.several(data, ":[", inner, "]");
            default ->
                word.apply(OF_MAP) + FuzzedJson.several(data, ":{", () -> word.apply(FIELDS) + ":" + inner.get(), "}");
        };
    }

    private static void checkInference(List<JsonNode> values) {
        FieldType widened = FieldType.NULL;
        FieldType merged = FieldType.NULL;
        for (JsonNode value : values) {
            widened = widened.widen(value);
            merged = merged.or(FieldType.NULL.widen(value));
        }
        for (FieldType type : List.of(widened, merged, FieldType.parse(widened.toSchema()))) {
            assertTrue(values.stream().allMatch(type::accepts), "an inferred type refuses its value");
        }
        RecordValidator validator = withoutShortcut(widened.toSchema());
        values.forEach(value -> assertEquals(Optional.empty(), validator.violation(value)));
    }

    private static void checkSchema(ObjectNode schema, List<JsonNode> values) {
        FieldType type = FieldType.parse(schema);
        RecordValidator validator = new RecordValidator(schema);
        RecordValidator full = withoutShortcut(schema);
        for (JsonNode value : values) {
            assertEquals(
                    full.violation(value).isEmpty(), validator.violation(value).isEmpty(), "the shortcut");
            FieldType wider = type.widen(value);
            assertTrue(wider.accepts(value), "a widened type refuses its value");
            assertEquals(Optional.empty(), withoutShortcut(wider.toSchema()).violation(value));
            assertEquals(ContentHash.of(value), ContentHash.of(Json.parse(Json.exactText(value))));
        }
    }

    private static RecordValidator withoutShortcut(ObjectNode schema) {
        return new RecordValidator(schema.deepCopy().put("minProperties", 0));
    }
}
