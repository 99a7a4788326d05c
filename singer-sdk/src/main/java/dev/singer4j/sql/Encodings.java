package dev.singer4j.sql;

import dev.singer4j.protocol.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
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
        return Double.isFinite(nearest) && new BigDecimal(NumberOutput.toString(nearest, true)).compareTo(decimal) == 0 ? nearest : null;
    }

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
            return ColumnType.TEXT.read(value) != null && (allowNul || value.stringValue().indexOf('\0') < 0);
        }
        return Stream.concat(value.propertyNames().stream().map(StringNode::valueOf), value.valueStream()).allMatch(part -> isUnicode(part, allowNul));
    }

    /** A time of any kind, unless it is finer than a microsecond. */
    public static @Nullable Object toMicros(Object time) {
        int nanos = time instanceof Instant instant ? instant.getNano() : time instanceof LocalTime clock ? clock.getNano() : ((LocalDateTime) time).getNano();
        return nanos % 1000 == 0 ? time : null;
    }

    /**
     * A time of any kind as ISO 8601 text that sorts in order of time. An instant ends in {@code +00:00}, since a
     * {@code Z} would sort after a fraction.
     */
    public static String toIsoText(Object time) {
        StringBuilder text = new StringBuilder(32);
        if (time instanceof Instant instant) {
            return appendDateTime(text, LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC)).append("+00:00").toString();
        }
        if (time instanceof LocalDateTime local) {
            return appendDateTime(text, local).toString();
        }
        return time instanceof LocalTime clock ? appendTime(text, clock).toString() : time.toString();
    }

    private static StringBuilder appendDateTime(StringBuilder text, LocalDateTime time) {
        appendPair(appendPair(text, time.getYear() / 100), time.getYear() % 100).append('-');
        appendPair(appendPair(text, time.getMonthValue()).append('-'), time.getDayOfMonth()).append('T');
        return appendTime(text, time.toLocalTime());
    }

    private static StringBuilder appendTime(StringBuilder text, LocalTime time) {
        appendPair(appendPair(appendPair(text, time.getHour()).append(':'), time.getMinute()).append(':'), time.getSecond());
        if (time.getNano() > 0) {
            text.append('.');
            for (int rest = time.getNano(); rest > 0; rest = rest % 100_000_000 * 10) {
                text.append((char) ('0' + rest / 100_000_000));
            }
        }
        return text;
    }

    private static StringBuilder appendPair(StringBuilder text, int value) {
        return text.append((char) ('0' + value / 10)).append((char) ('0' + value % 10));
    }
}
