package dev.singer4j.schema;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/**
 * Reads ISO 8601 dates and times as taps spell them: with a space for the T, without seconds, or with a short offset.
 * Each method returns null for other text; that is an everyday case, so the JDK's throwing parsers would be too slow.
 *
 * @hidden
 */
public final class Temporals {
    private static final int DATE_LENGTH = 10;
    private static final int SECONDS_END = 19;
    private static final int NO_OFFSET = Integer.MIN_VALUE;
    private static final long FIRST_SECOND = -62_135_596_800L;
    private static final long LAST_SECOND = 253_402_300_799L;

    private Temporals() {}

    public static @Nullable LocalDate date(String text) {
        return text.length() == DATE_LENGTH ? leadingDate(text) : null;
    }

    /** A time of day without an offset, or in UTC. */
    public static @Nullable LocalTime time(String text) {
        int end = endOfClock(text, 0);
        return offsetSeconds(text, end) == 0 ? time(text, 0, end) : null;
    }

    /** A time of day with any offset, as it is in UTC. */
    public static @Nullable LocalTime utcTime(String text) {
        int end = endOfClock(text, 0);
        int offset = offsetSeconds(text, end);
        LocalTime local = time(text, 0, end);
        return local == null || offset == NO_OFFSET ? null : local.minusSeconds(offset);
    }

    /** A date and time without an offset. A date alone is its midnight. */
    public static @Nullable LocalDateTime localDateTime(String text) {
        return localDateTime(text, text.length());
    }

    /** A date and time, in UTC unless it has an offset, within the years 1 to 9999. A date alone is its midnight. */
    public static @Nullable Instant instant(String text) {
        int end = endOfTime(text);
        LocalDateTime local = localDateTime(text, end);
        int offset = offsetSeconds(text, end);
        if (local == null || offset == NO_OFFSET) {
            return null;
        }
        long second = local.toEpochSecond(ZoneOffset.UTC) - offset;
        return second < FIRST_SECOND || second > LAST_SECOND
                ? null
                : Instant.ofEpochSecond(second, local.get(ChronoField.NANO_OF_SECOND));
    }

    /** Whether a text that {@link #instant} reads names its offset. */
    public static boolean hasOffset(String text) {
        return endOfTime(text) < text.length();
    }

    private static int endOfTime(String text) {
        // With seconds, the time reaches at least to them; its digits are checked when it is read.
        return endOfClock(
                text,
                text.length() >= SECONDS_END && text.charAt(SECONDS_END - 3) == ':'
                        ? SECONDS_END
                        : Math.min(text.length(), DATE_LENGTH + 1));
    }

    private static int endOfClock(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) >= '.' && text.charAt(end) <= ':') {
            end++;
        }
        return end;
    }

    private static @Nullable LocalDateTime localDateTime(String text, int end) {
        LocalDate date = leadingDate(text);
        if (date == null) {
            return null;
        }
        if (end == DATE_LENGTH) {
            return date.atStartOfDay();
        }
        char separator = text.charAt(DATE_LENGTH);
        LocalTime time =
                separator == 'T' || separator == ' ' || separator == 't' ? time(text, DATE_LENGTH + 1, end) : null;
        return time == null ? null : date.atTime(time);
    }

    private static @Nullable LocalDate leadingDate(String text) {
        if (text.length() < DATE_LENGTH || text.charAt(4) != '-' || text.charAt(7) != '-') {
            return null;
        }
        int year = digits(text, 0, 4);
        int month = digits(text, 5, 7);
        int day = digits(text, 8, 10);
        boolean valid = year >= 1
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year));
        return valid ? LocalDate.of(year, month, day) : null;
    }

    private static @Nullable LocalTime time(String text, int start, int end) {
        int length = end - start;
        if (length < 5 || text.charAt(start + 2) != ':') {
            return null;
        }
        int hour = digits(text, start, start + 2);
        int minute = digits(text, start + 3, start + 5);
        int second = 0;
        int nano = 0;
        if (length > 5) {
            second = length >= 8 && text.charAt(start + 5) == ':' ? digits(text, start + 6, start + 8) : -1;
        }
        if (length > 8) {
            nano = length >= 10 && length <= 18 && text.charAt(start + 8) == '.' ? digits(text, start + 9, end) : -1;
            for (int places = length - 9; places < 9 && nano > 0; places++) {
                nano *= 10;
            }
        }
        boolean valid = (hour | minute | second | nano) >= 0 && hour < 24 && minute < 60 && second < 60;
        return valid ? LocalTime.of(hour, minute, second, nano) : null;
    }

    private static int offsetSeconds(String text, int start) {
        int length = text.length() - start;
        if (length == 0) {
            return 0;
        }
        char sign = text.charAt(start);
        if (length == 1) {
            return sign == 'Z' || sign == 'z' ? 0 : NO_OFFSET;
        }
        boolean shaped = length == 3 || length == 5 || (length == 6 && text.charAt(start + 3) == ':');
        if (!shaped || (sign != '+' && sign != '-')) {
            return NO_OFFSET;
        }
        int hours = digits(text, start + 1, start + 3);
        int minutes = length == 3 ? 0 : digits(text, text.length() - 2, text.length());
        if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59) {
            return NO_OFFSET;
        }
        return (sign == '-' ? -60 : 60) * (hours * 60 + minutes);
    }

    /** Returns -1 unless all are ASCII digits. */
    private static int digits(String text, int from, int to) {
        int value = 0;
        for (int i = from; i < to; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = value * 10 + digit;
        }
        return value;
    }
}
