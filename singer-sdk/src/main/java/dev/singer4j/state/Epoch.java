package dev.singer4j.state;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Names;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.node.StringNode;

/**
 * How a source writes a time as a number since 1970.
 *
 * @param digits 0 for seconds, 3 for milliseconds, 6 or 9
 * @hidden
 */
public record Epoch(int digits, boolean quoted) {
    public static final Epoch SECONDS = new Epoch(0, false);

    private static final Pattern TIME_NAME = Pattern.compile(
            "(.*_)?(at|t|ts|[cm]?time|datetime|timestamp|date|epoch|when|seen|updated?|modified|edited|created|changed)"
                    + "(_(on|ms|millis|us|micros|ns|nanos|s|sec|secs|seconds|unix|utc))?");

    /** Such as 2026030110, which only looks like seconds. */
    private static final Pattern CALENDAR_DIGITS = Pattern.compile("20\\d\\d(0[1-9]|1[0-2])[0-3]\\d[0-2]\\d.*");

    private static final double YEAR_1973 = 1e8;
    private static final double YEAR_5138 = 1e11;

    /** Whether a number under this name is taken for a time. */
    public static boolean isTimeName(String field) {
        return TIME_NAME.matcher(Names.snakeCase(field)).matches();
    }

    /** The unit that makes a number a time between those years, if there is one. */
    public static Optional<Epoch> of(CursorValue value) {
        double seconds = value.isNumber() ? value.position() : 0;
        for (int digits = 0; digits <= 9 && seconds >= YEAR_1973; digits += 3, seconds /= 1000) {
            if (seconds < YEAR_5138) {
                return isCalendarDigits(value)
                        ? Optional.empty()
                        : Optional.of(new Epoch(digits, value.json().isString()));
            }
        }
        return Optional.empty();
    }

    /** Whether a number, as a time, lies after the limit. Seconds reach to the year 9999, which stands for "never". */
    static boolean isAfter(CursorValue value, Instant limit) {
        double seconds = value.isNumber() ? value.position() : 0;
        for (int digits = 0; digits < 9 && seconds >= 1e12; digits += 3) {
            seconds /= 1000;
        }
        return seconds > (double) limit.getEpochSecond() + 1 && !isCalendarDigits(value);
    }

    private static boolean isCalendarDigits(CursorValue value) {
        return CALENDAR_DIGITS.matcher(value.text()).matches();
    }

    long perSecond() {
        return BigDecimal.TEN.pow(digits).longValue();
    }

    Instant instant(BigDecimal number) {
        return Instant.ofEpochMilli(number.movePointRight(3 - digits).longValue());
    }

    /** A time as such a number. Any other value stays as it is. */
    public CursorValue spell(CursorValue value) {
        return value.instant()
                .filter(time -> value.isTime())
                .map(time -> BigDecimal.valueOf(time.getEpochSecond())
                        .add(BigDecimal.valueOf(time.getNano(), 9))
                        .movePointRight(digits)
                        .setScale(0, RoundingMode.CEILING)
                        .toPlainString())
                .flatMap(number -> CursorValue.of(quoted ? StringNode.valueOf(number) : Json.parse(number)))
                .orElse(value);
    }
}
