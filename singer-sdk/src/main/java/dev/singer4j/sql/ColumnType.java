package dev.singer4j.sql;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.StringNode;

/**
 * What a column holds, whatever the database calls it.
 *
 * @param precision the digits of a {@link Family#DECIMAL}, or 0 for no fixed limit
 */
public record ColumnType(Family family, int precision, int scale) {
    /** Each constant names the Java class that a {@link TypeMapping} is given. */
    public enum Family {
        /** {@link Boolean}. */
        BOOLEAN,
        /** {@link Long}. */
        INTEGER,
        /** {@link Long}, {@link BigDecimal}, or a {@link Double} that is NaN or infinite. */
        NUMBER,
        /** {@link BigDecimal}, at the type's scale if it has a precision. */
        DECIMAL,
        /** {@link String}, of well-formed Unicode. */
        TEXT,
        /** {@link LocalDate}. */
        DATE,
        /** {@link LocalTime}. */
        TIME,
        /** {@link Instant}. */
        TIMESTAMP,
        /** {@link LocalDateTime}. */
        LOCAL_TIMESTAMP,
        /** {@link String}, of valid JSON. */
        JSON,
        /** {@link String}: the JSON spelling of a value that no other type of the database can hold. */
        RAW
    }

    static final ColumnType BOOLEAN = of(Family.BOOLEAN);
    static final ColumnType INTEGER = of(Family.INTEGER);
    static final ColumnType BIG_INTEGER = new ColumnType(Family.DECIMAL, 38, 0);
    static final ColumnType NUMBER = of(Family.NUMBER);
    static final ColumnType DECIMAL = of(Family.DECIMAL);
    static final ColumnType TEXT = of(Family.TEXT);
    static final ColumnType TIMESTAMP = of(Family.TIMESTAMP);
    static final ColumnType JSON = of(Family.JSON);
    static final ColumnType RAW = of(Family.RAW);

    /** An exponent beyond this would be spelled out in that many digits. */
    private static final int MAX_SCALE = 1000;

    private static final Pattern PADDED = Pattern.compile("[-+]?0\\d");
    private static final Pattern SIZED_DECIMAL = Pattern.compile("(?:decimal|numeric)\\((\\d{1,2})(?:,(\\d{1,2}))?\\)");
    private static final Map<String, String> SYNONYMS = Map.of(
            "bigint",
            "integer",
            "int",
            "integer",
            "double",
            "number",
            "float",
            "number",
            "bool",
            "boolean",
            "string",
            "text",
            "varchar",
            "text",
            "date-time",
            "timestamp",
            "date-time-local",
            "local_timestamp");

    private static ColumnType of(Family family) {
        return new ColumnType(family, 0, 0);
    }

    static ColumnType of(Kind kind) {
        return switch (kind) {
            case DATE_TIME -> TIMESTAMP;
            case LOCAL_DATE_TIME -> of(Family.LOCAL_TIMESTAMP);
            case OBJECT, ARRAY -> JSON;
            default -> of(Family.valueOf(kind.name()));
        };
    }

    /** Reads {@link #toString}, and other tools' usual words. */
    static ColumnType parse(String text) {
        String word = text.toLowerCase(Locale.ROOT).replace(" ", "");
        Matcher sized = SIZED_DECIMAL.matcher(word);
        if (sized.matches()) {
            ColumnType type = new ColumnType(
                    Family.DECIMAL,
                    Integer.parseInt(sized.group(1)),
                    sized.group(2) == null ? 0 : Integer.parseInt(sized.group(2)));
            if (type.precision >= 1 && type.precision <= BIG_INTEGER.precision && type.scale <= type.precision) {
                return type;
            }
        }
        for (Family family : Family.values()) {
            if (of(family).toString().equals(SYNONYMS.getOrDefault(word, word))) {
                return of(family);
            }
        }
        throw new IllegalArgumentException(
                "must be boolean, integer, number, decimal, decimal(P,S) with up to 38 digits, text, date, time, timestamp, local_timestamp or json");
    }

    /**
     * The value as this type's Java class, or null if it would not read back equal.
     *
     * @hidden
     */
    public @Nullable Object read(JsonNode value) {
        // The two commonest cases come first, in a method small enough for the compiler to inline.
        if (family == Family.TEXT) {
            return value instanceof StringNode text && isWellFormed(text.stringValue()) ? text.stringValue() : null;
        }
        return family == Family.INTEGER && value instanceof IntNode integer
                ? (Object) integer.longValue()
                : convert(value);
    }

    private @Nullable Object convert(JsonNode value) {
        return switch (family) {
            case BOOLEAN -> value.isBoolean() ? value.booleanValue() : null;
            case INTEGER -> value.isInt() || value.isLong() ? (Object) value.longValue() : asLong(exact(value));
            case NUMBER -> number(value);
            case DECIMAL -> sized(value.isString() ? unpadded(value.stringValue()) : exact(value));
            case TEXT -> read(value);
            case DATE -> value.isString() ? Temporals.date(value.stringValue()) : null;
            case TIME -> value.isString() ? Temporals.time(value.stringValue()) : null;
            case TIMESTAMP -> value.isString() ? Temporals.instant(value.stringValue()) : null;
            case LOCAL_TIMESTAMP -> value.isString() ? Temporals.localDateTime(value.stringValue()) : null;
            case JSON -> Json.text(value);
            case RAW -> Json.exactText(value);
        };
    }

    /** Whether reading the value as this type would add a meaning that its text does not have. */
    boolean needsDeclaration(JsonNode value) {
        return switch (family) {
            case DECIMAL -> value.isString();
            case TIMESTAMP -> value.isString() && !Temporals.hasOffset(value.stringValue());
            case LOCAL_TIMESTAMP -> value.isString() && Temporals.date(value.stringValue()) != null;
            default -> false;
        };
    }

    /**
     * As {@link #read}, for a type that the user chose: 7 and "7" then count as the same, but "007" does not.
     *
     * @hidden
     */
    public @Nullable Object readChosen(JsonNode value) {
        Object direct = read(value);
        if (direct != null || value.isContainer()) {
            return direct;
        }
        String text = value.asString();
        if (!value.isString()) {
            return family == Family.TEXT ? text : null;
        }
        if (text.equals("true") || text.equals("false")) {
            return family == Family.BOOLEAN ? Boolean.valueOf(text) : null;
        }
        BigDecimal number = bounded(Kind.decimal(text));
        return number != null && number.toPlainString().equals(text) ? read(DecimalNode.valueOf(number)) : null;
    }

    private static @Nullable Object number(JsonNode value) {
        if (value.isInt() || value.isLong()) {
            return value.longValue();
        }
        return Json.isNonFinite(value) ? (Object) value.doubleValue() : exact(value);
    }

    private static @Nullable BigDecimal unpadded(String text) {
        return PADDED.matcher(text).lookingAt() ? null : bounded(Kind.decimal(text));
    }

    static @Nullable BigDecimal exact(JsonNode value) {
        if (!value.isNumber() || Json.isNonFinite(value)) {
            return null;
        }
        boolean binary = value.isDouble() || value.isFloat();
        return bounded(binary ? new BigDecimal(Json.text(value)) : value.decimalValue());
    }

    private static @Nullable BigDecimal bounded(@Nullable BigDecimal number) {
        return number == null || number.scale() > MAX_SCALE || number.scale() < -MAX_SCALE ? null : number;
    }

    private static @Nullable Long asLong(@Nullable BigDecimal number) {
        boolean whole = number != null && number.stripTrailingZeros().scale() <= 0;
        return number != null && whole && number.toBigInteger().bitLength() < Long.SIZE ? number.longValue() : null;
    }

    private @Nullable BigDecimal sized(@Nullable BigDecimal number) {
        if (number == null || precision == 0) {
            return number;
        }
        return Encodings.toDecimal(number, precision, scale);
    }

    /** UTF-8 has no spelling for half of a surrogate pair. */
    private static boolean isWellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE);
            }
        }
        return true;
    }

    boolean isNumeric() {
        return family == Family.INTEGER || family == Family.NUMBER || family == Family.DECIMAL;
    }

    /** Whether the values that a source declares as the other type are values of this one too. */
    boolean covers(ColumnType other) {
        return equals(other)
                || switch (family) {
                    case NUMBER -> other.isNumeric();
                    case DECIMAL ->
                        other.isNumeric()
                                && (precision == 0
                                        || (other.family == Family.INTEGER && equals(BIG_INTEGER))
                                        || (other.precision > 0
                                                && other.scale <= scale
                                                && other.precision - other.scale <= precision - scale));
                    case INTEGER -> other.precision > 0 && other.scale == 0;
                    case TEXT -> !other.isNumeric() && other.family != Family.BOOLEAN && other.family != Family.JSON;
                    case TIMESTAMP -> other.family == Family.DATE || other.family == Family.LOCAL_TIMESTAMP;
                    case LOCAL_TIMESTAMP -> other.family == Family.DATE;
                    case JSON, RAW -> true;
                    case BOOLEAN, DATE, TIME -> false;
                };
    }

    String familyName() {
        return family.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return precision == 0 ? familyName() : familyName() + "(" + precision + "," + scale + ")";
    }
}
