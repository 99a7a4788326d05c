package dev.singer4j.schema;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a JSON value is, told apart as finely as a column needs.
 *
 * @hidden
 */
public enum Kind {
    BOOLEAN("boolean", null),
    INTEGER("integer", null),
    NUMBER("number", null),
    /** An exact number sent as text. */
    DECIMAL("string", "singer.decimal"),
    DATE("string", "date"),
    TIME("string", "time"),
    DATE_TIME("string", "date-time"),
    LOCAL_DATE_TIME("string", "date-time-local"),
    TEXT("string", null),
    OBJECT("object", null),
    ARRAY("array", null);

    private static final Pattern DECIMAL_TEXT =
            Pattern.compile("[-+]?(\\d{1,500}(\\.\\d{0,500})?|\\.\\d{1,500})([eE][-+]?\\d{1,6})?");

    final String type;
    final @Nullable String format;

    Kind(String type, @Nullable String format) {
        this.type = type;
        this.format = format;
    }

    /** The kind of an undeclared, non-null value. Of all texts, only a full ISO date and time is taken for more. */
    public static Kind of(JsonNode value) {
        return switch (value.getNodeType()) {
            case OBJECT -> OBJECT;
            case ARRAY -> ARRAY;
            case BOOLEAN -> BOOLEAN;
            case NUMBER -> value.isIntegralNumber() ? INTEGER : NUMBER;
            default -> ofText(value.asString());
        };
    }

    private static Kind ofText(String text) {
        if (text.length() < 19 || text.charAt(10) != 'T') {
            return TEXT;
        }
        if (Temporals.localDateTime(text) != null) {
            return LOCAL_DATE_TIME;
        }
        return Temporals.instant(text) != null ? DATE_TIME : TEXT;
    }

    /** The JSON Schema format that declares this kind. */
    public Optional<String> format() {
        return Optional.ofNullable(format);
    }

    /** The number in a {@link #DECIMAL} text, or null. */
    public static @Nullable BigDecimal decimal(String text) {
        return DECIMAL_TEXT.matcher(text).matches() ? new BigDecimal(text) : null;
    }

    boolean accepts(JsonNode value) {
        return switch (this) {
            case BOOLEAN -> value.isBoolean();
            case INTEGER -> value.isIntegralNumber();
            case NUMBER -> value.isNumber();
            case TEXT -> value.isString();
            case DECIMAL -> value.isString() && decimal(value.stringValue()) != null;
            case DATE -> value.isString() && Temporals.date(value.stringValue()) != null;
            case TIME -> value.isString() && Temporals.time(value.stringValue()) != null;
            case DATE_TIME -> value.isString() && Temporals.instant(value.stringValue()) != null;
            case LOCAL_DATE_TIME -> value.isString() && Temporals.localDateTime(value.stringValue()) != null;
            case OBJECT -> value.isObject();
            case ARRAY -> value.isArray();
        };
    }
}
