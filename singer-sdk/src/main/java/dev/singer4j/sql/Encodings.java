package dev.singer4j.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.singer4j.protocol.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Lossless conversions that dialects share. Each returns null where the value would change. */
public final class Encodings {
    static final long LARGEST_EXACT_INTEGER = 1L << 53;

    /** Every decimal of up to this many digits survives a trip through a double. */
    private static final int SAFE_DIGITS = 15;

    private static final int LONGEST_TIME = "2026-03-01T10:00:00.123456789+00:00".length();

    private Encodings() {}

    /** A {@link ColumnType.Family#NUMBER} as the double that prints as the same number. */
    public static @Nullable Double toDouble(Object number) {
        if (number instanceof Long integer) {
            return integer >= -LARGEST_EXACT_INTEGER && integer <= LARGEST_EXACT_INTEGER ? integer.doubleValue() : null;
        }
        if (!(number instanceof BigDecimal decimal)) {
            return (Double) number;
        }
        double nearest = decimal.doubleValue();
        if (decimal.precision() <= SAFE_DIGITS && Math.abs(decimal.scale()) < 200) {
            return nearest;
        }
        return Double.isFinite(nearest) && new BigDecimal(NumberOutput.toString(nearest, true)).compareTo(decimal) == 0
                ? nearest
                : null;
    }

    /** The number at this scale, unless it has more digits than fit. */
    public static @Nullable BigDecimal toDecimal(BigDecimal number, int precision, int scale) {
        BigDecimal scaled = number.setScale(scale, RoundingMode.DOWN);
        return scaled.compareTo(number) == 0 && scaled.precision() <= precision ? scaled : null;
    }

    /** JSON text, unless it escapes half of a surrogate pair, or a NUL where {@code allowNul} is false. */
    public static @Nullable String toUnicodeJson(Object json, boolean allowNul) {
        String text = (String) json;
        return !text.contains("\\u") || isUnicode(Json.parse(text), allowNul) ? text : null;
    }

    private static boolean isUnicode(JsonNode value, boolean allowNul) {
        if (value.isString()) {
            return ColumnType.TEXT.read(value) != null
                    && (allowNul || value.stringValue().indexOf('\0') < 0);
        }
        return Stream.concat(value.propertyNames().stream().map(StringNode::valueOf), value.valueStream())
                .allMatch(part -> isUnicode(part, allowNul));
    }

    /** A time of any kind, unless it is finer than a microsecond. */
    public static @Nullable Object toMicros(Object time) {
        return ((Temporal) time).get(ChronoField.NANO_OF_SECOND) % 1000 == 0 ? time : null;
    }

    /**
     * A time of any kind as ISO 8601 text that sorts in order of time. An instant ends in {@code +00:00}, since a
     * {@code Z} would sort after a fraction.
     */
    public static String toIsoText(Object time) {
        if (time instanceof LocalDate date) {
            return date.toString();
        }
        byte[] text = new byte[LONGEST_TIME];
        int end;
        if (time instanceof Instant instant) {
            end = putDateTime(
                    text, LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC));
            end = putPair(text, putPair(text, end, '+', 0), ':', 0);
        } else {
            end = time instanceof LocalTime clock ? putTime(text, 0, clock) : putDateTime(text, (LocalDateTime) time);
        }
        // A time alone has the 'T' that would follow a date.
        int start = time instanceof LocalTime ? 1 : 0;
        return new String(text, start, end - start, ISO_8859_1);
    }

    private static int putDateTime(byte[] text, LocalDateTime time) {
        int year = time.getYear();
        text[0] = (byte) ('0' + year / 1000);
        putPair(text, 1, (char) ('0' + year / 100 % 10), year % 100);
        putPair(text, 4, '-', time.getMonthValue());
        return putTime(text, putPair(text, 7, '-', time.getDayOfMonth()), time.toLocalTime());
    }

    private static int putTime(byte[] text, int start, LocalTime time) {
        putPair(text, start, 'T', time.getHour());
        putPair(text, start + 3, ':', time.getMinute());
        int second = time.getSecond();
        int nanos = time.getNano();
        int end = putPair(text, start + 6, ':', second);
        if (nanos > 0) {
            text[end++] = '.';
            for (int rest = nanos; rest > 0; rest = rest % 100_000_000 * 10) {
                text[end++] = (byte) ('0' + rest / 100_000_000);
            }
        }
        return end;
    }

    /** Writes a character and two digits, and returns where they end. */
    private static int putPair(byte[] text, int start, char before, int value) {
        text[start] = (byte) before;
        text[start + 1] = (byte) ('0' + value / 10);
        text[start + 2] = (byte) ('0' + value % 10);
        return start + 3;
    }
}
