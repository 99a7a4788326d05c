package dev.singer4j.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BigIntegerNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.DoubleNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Reads and writes JSON trees with exact numbers. It works on Jackson's streaming layer, because starting an object
 * mapper would take longer than a small sync does.
 */
public final class Json {
    /** The deepest nesting of a record. */
    public static final int MAX_DEPTH = 500;

    private static final int MAX_NUMBER_LENGTH = 1000;

    /** Nearer the end of an int's range, a number can be neither hashed nor read again once it is written. */
    private static final int MAX_SCALE = 1_000_000_000;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
            // Honest names that differ only in the order of their parts collide in the table of names.
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            // Escaped surrogates are the only spelling that also keeps a lone one.
            .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH + 1)
                    .maxNumberLength(MAX_NUMBER_LENGTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH + 1)
                    .build())
            .rootValueSeparator((String) null)
            .build();

    /** Writes NaN and the infinities bare, which is how Singer tells them from text. */
    static final JsonFactory SINGER_FACTORY =
            FACTORY.rebuild().disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS).build();

    private Json() {}

    /** A new, empty object. */
    public static ObjectNode object() {
        return NODES.objectNode();
    }

    /**
     * An empty object that is laid out for about this many fields.
     *
     * @hidden
     */
    public static ObjectNode object(int fields) {
        return fields < FieldMap.MAX_SIZE ? new ObjectNode(NODES, new FieldMap(fields)) : object();
    }

    /**
     * An object from parallel arrays, which the caller may not change afterwards. Many objects can share the distinct names.
     *
     * @hidden
     */
    public static ObjectNode object(String[] names, JsonNode[] values) {
        return new ObjectNode(NODES, new FieldMap(names, values));
    }

    /** A new, empty array. */
    public static ArrayNode array() {
        return NODES.arrayNode();
    }

    /** A new array of texts. */
    public static ArrayNode array(Collection<String> texts) {
        ArrayNode array = array();
        texts.forEach(array::add);
        return array;
    }

    /** The texts in an array. A single text counts as an array of one, and anything else as an empty one. */
    public static List<String> texts(JsonNode node) {
        return node.isString()
                ? List.of(node.stringValue())
                : node.valueStream()
                        .filter(JsonNode::isString)
                        .map(JsonNode::stringValue)
                        .toList();
    }

    /** Parses exactly one value, or throws a {@link JacksonException}. */
    public static JsonNode parse(String text) {
        return parse(text.getBytes(UTF_8));
    }

    /** Parses exactly one value, or throws a {@link JacksonException}. */
    public static JsonNode parse(byte[] bytes) {
        return readOnly(FACTORY.createParser(ObjectReadContext.empty(), bytes));
    }

    /**
     * Parses a file that a person wrote: comments and trailing commas are allowed, repeated keys are not.
     *
     * @hidden
     */
    public static JsonNode parseDocument(byte[] bytes) {
        JsonFactory lenient = FACTORY.rebuild()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build();
        return readOnly(lenient.createParser(ObjectReadContext.empty(), bytes));
    }

    /**
     * A parser over a sequence of values, for use with {@link #read}.
     *
     * @hidden
     */
    public static JsonParser parser(InputStream in) {
        return FACTORY.createParser(ObjectReadContext.empty(), in);
    }

    /**
     * A parser over a sequence of values, for use with {@link #read}.
     *
     * @hidden
     */
    public static JsonParser parser(Reader in) {
        return FACTORY.createParser(ObjectReadContext.empty(), in);
    }

    /**
     * Reads a parser's one value, and closes it.
     *
     * @hidden
     */
    public static JsonNode readOnly(JsonParser parser) {
        try (parser) {
            parser.nextToken();
            JsonNode value = read(parser);
            if (parser.nextToken() != null) {
                throw new StreamReadException(parser, "more follows the first value");
            }
            return value;
        }
    }

    /**
     * Reads the value that starts at the parser's current token.
     *
     * @hidden
     */
    public static JsonNode read(JsonParser parser) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            return readObject(parser);
        }
        if (token == JsonToken.START_ARRAY) {
            ArrayNode array = array();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                array.add(read(parser));
            }
            return array;
        }
        if (token == null) {
            throw new StreamReadException(parser, "Unexpected end-of-input");
        }
        return switch (token) {
            case VALUE_STRING -> StringNode.valueOf(parser.getString());
            case VALUE_NUMBER_INT -> readInteger(parser);
            case VALUE_NUMBER_FLOAT ->
                parser.isNaN() ? DoubleNode.valueOf(parser.getDoubleValue()) : DecimalNode.valueOf(readDecimal(parser));
            case VALUE_TRUE -> BooleanNode.TRUE;
            case VALUE_FALSE -> BooleanNode.FALSE;
            default -> NullNode.getInstance();
        };
    }

    private static ObjectNode readObject(JsonParser parser) {
        Map<String, JsonNode> fields = new FieldMap(12);
        int count = 0;
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (++count == FieldMap.MAX_SIZE) {
                fields = new LinkedHashMap<>(fields);
            }
            parser.nextToken();
            fields.put(name, read(parser));
        }
        return new ObjectNode(NODES, fields);
    }

    static BigDecimal readDecimal(JsonParser parser) {
        try {
            BigDecimal number = parser.getDecimalValue();
            if (Math.abs((long) number.scale()) <= MAX_SCALE) {
                return number;
            }
        } catch (NumberFormatException e) {
            // The exponent does not even fit an int.
        }
        throw new StreamConstraintsException("Number exponent", parser.currentTokenLocation());
    }

    private static JsonNode readInteger(JsonParser parser) {
        return switch (parser.getNumberType()) {
            case INT -> IntNode.valueOf(parser.getIntValue());
            case LONG -> LongNode.valueOf(parser.getLongValue());
            default -> BigIntegerNode.valueOf(parser.getBigIntegerValue());
        };
    }

    /**
     * Changes {@code base} to hold the values of {@code later}, merging objects at every depth.
     *
     * @hidden
     */
    public static ObjectNode overlay(ObjectNode base, ObjectNode later) {
        later.forEachEntry((key, value) -> base.set(
                key,
                base.get(key) instanceof ObjectNode inner && value instanceof ObjectNode update
                        ? overlay(inner, update)
                        : value));
        return base;
    }

    /**
     * Roughly the bytes of memory that a tree takes.
     *
     * @hidden
     */
    public static long weigh(JsonNode value) {
        long bytes =
                48L + (value instanceof StringNode text ? text.stringValue().length() : 0);
        if (value instanceof tools.jackson.databind.node.ContainerNode<?>) {
            for (Map.Entry<String, JsonNode> field : value.properties()) {
                bytes += weigh(field.getValue());
            }
            for (int i = 0; value.isArray() && i < value.size(); i++) {
                bytes += weigh(value.get(i));
            }
        }
        return bytes;
    }

    /** Whether a value is NaN or an infinity. */
    public static boolean isNonFinite(JsonNode value) {
        return (value.isDouble() || value.isFloat()) && !Double.isFinite(value.doubleValue());
    }

    /** Whether a value is null or absent. */
    public static boolean isAbsent(JsonNode value) {
        return value.isNull() || value.isMissingNode();
    }

    /** Compact JSON. NaN and the infinities, which JSON lacks, are written as text. */
    public static byte[] bytes(JsonNode value) {
        return bytes(value, FACTORY);
    }

    /**
     * As {@link #text}, but with NaN and the infinities bare, so that {@link #parse} gives the same value back.
     *
     * @hidden
     */
    public static String exactText(JsonNode value) {
        return new String(bytes(value, SINGER_FACTORY), UTF_8);
    }

    private static byte[] bytes(JsonNode value, JsonFactory factory) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (JsonGenerator generator = factory.createGenerator(ObjectWriteContext.empty(), out)) {
            write(value, generator);
        }
        return out.toByteArray();
    }

    /** The text of {@link #bytes}. */
    public static String text(JsonNode value) {
        return new String(bytes(value), UTF_8);
    }

    static void write(JsonNode value, JsonGenerator out) {
        switch (value.getNodeType()) {
            case OBJECT -> {
                out.writeStartObject();
                for (Map.Entry<String, JsonNode> field : value.properties()) {
                    out.writeName(field.getKey());
                    write(field.getValue(), out);
                }
                out.writeEndObject();
            }
            case ARRAY -> {
                out.writeStartArray();
                for (JsonNode element : value) {
                    write(element, out);
                }
                out.writeEndArray();
            }
            case STRING, BINARY -> out.writeString(value.asString());
            case NUMBER -> writeNumber(value, out);
            case BOOLEAN -> out.writeBoolean(value.booleanValue());
            case NULL, MISSING -> out.writeNull();
            case POJO -> throw new IllegalArgumentException("A JSON tree holds a Java object");
        }
    }

    private static void writeNumber(JsonNode value, JsonGenerator out) {
        switch (value.numberType()) {
            case INT, LONG -> out.writeNumber(value.longValue());
            case BIG_INTEGER -> out.writeNumber(value.bigIntegerValue());
            case BIG_DECIMAL -> out.writeNumber(value.decimalValue());
            case FLOAT -> out.writeNumber(value.floatValue());
            case DOUBLE -> out.writeNumber(value.doubleValue());
        }
    }

    /**
     * Says why parsing failed without quoting the input, which may hold a secret.
     *
     * @hidden
     */
    public static String describe(RuntimeException failure) {
        String detail = String.valueOf(failure.getMessage());
        if (detail.startsWith("Number exponent")) {
            return "holds a number with an exponent of over a billion";
        }
        if (failure instanceof StreamConstraintsException) {
            return detail.contains("nesting depth")
                    ? "nests deeper than " + MAX_DEPTH + " levels"
                    : "holds a number of over " + MAX_NUMBER_LENGTH + " digits, or an overlong field name";
        }
        if (detail.startsWith("Invalid UTF-8")) {
            return "is not valid UTF-8";
        }
        if (detail.startsWith("Duplicate")) {
            return "repeats a key";
        }
        return detail.contains("end-of-input") ? "is cut short" : "is not valid JSON";
    }
}
