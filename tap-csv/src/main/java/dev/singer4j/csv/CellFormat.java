package dev.singer4j.csv;

import dev.singer4j.schema.Temporals;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;

/**
 * What a workbook's number format makes of a stored value. Dates are spelled so that they can be read in only one way.
 *
 * @param digits the width that a format such as 00000 pads a number to
 */
record CellFormat(Shown shown, int digits) {
    static final CellFormat GENERAL = new CellFormat(Shown.NUMBER, 0);

    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|\\\\.|[_*].|\\[(?![hms]+])[^]]*]");
    private static final Pattern BEYOND_NANOS = Pattern.compile("(?<=\\.\\d{9})\\d+|Z$");
    private static final int LAST_DAY = 2_958_465;
    private static final int MAX_LENGTH = 400;

    enum Shown {
        NUMBER,
        DATE,
        DATE_TIME,
        TIME,
        /** Which of the two depends on the reader's locale. */
        DATE_OR_TIME
    }

    static CellFormat of(String format) {
        if (format.length() > MAX_LENGTH) {
            return GENERAL;
        }
        if (format.matches("00+")) {
            return new CellFormat(Shown.NUMBER, format.length());
        }
        String code = LITERALS.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
        if (code.contains("[") || code.contains("#") || code.contains("general")) {
            return GENERAL;
        }
        boolean clock = code.contains("h") || code.contains("s");
        if (code.contains("d") || code.contains("y") || (code.contains("m") && !clock)) {
            return new CellFormat(clock ? Shown.DATE_TIME : Shown.DATE, 0);
        }
        return clock ? new CellFormat(Shown.TIME, 0) : GENERAL;
    }

    /** A format that a workbook names by its number alone. Those from 27 to 36, and from 50 on, are East Asian and Thai. */
    static CellFormat builtIn(String id) {
        Shown shown = switch (id) {
            case "14", "15", "16", "17" -> Shown.DATE;
            case "18", "19", "20", "21", "45", "47" -> Shown.TIME;
            case "22", "77" -> Shown.DATE_TIME;
            default -> id.matches("2[7-9]|3[0-6]|5[0-8]|7[1-68]|8[01]") ? Shown.DATE_OR_TIME : Shown.NUMBER;
        };
        return new CellFormat(shown, 0);
    }

    /** A stored number as a date, a time, or digits with a point. Null if it is no finite number. */
    @Nullable
    String spellNumber(String stored, boolean countsFrom1904) {
        BigDecimal number;
        try {
            number = stored.length() > MAX_LENGTH ? null : new BigDecimal(stored);
        } catch (NumberFormatException e) {
            return null;
        }
        if (number == null) {
            return null;
        }
        if (shown != Shown.NUMBER && number.signum() >= 0) {
            double days = Double.parseDouble(stored);
            if (days < LAST_DAY + 1 - (countsFrom1904 ? 1462 : 0)) {
                // Excel counts a 29 February 1900 that never was.
                LocalDate epoch =
                        countsFrom1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, days < 61 ? 31 : 30);
                return spell(epoch.atStartOfDay().plus(Math.round(days * 86_400_000), ChronoUnit.MILLIS), days < 1);
            }
        }
        // The file has 17 digits of a double, of which the shortest spelling is what was typed. A long id may have
        // more.
        if (number.scale() != 0 && (number.precision() > 15 || Math.abs(number.scale()) > Double.MAX_EXPONENT)) {
            double nearest = Double.parseDouble(stored);
            if (!Double.isFinite(nearest)) {
                return null;
            }
            number = new BigDecimal(NumberOutput.toString(nearest, true));
        }
        String plain = (number.scale() == 0 ? number : number.stripTrailingZeros()).toPlainString();
        boolean padded = plain.length() < digits && plain.chars().allMatch(Character::isDigit);
        return padded ? "0".repeat(digits - plain.length()) + plain : plain;
    }

    /** A date or time that is stored as ISO 8601, as it would be spelled if stored as a number. A workbook has no zones, so a Z says nothing. */
    String spellIsoDate(String stored) {
        String text = BEYOND_NANOS.matcher(stored).replaceAll("");
        LocalTime clock = Temporals.time(text.startsWith("T") ? text.substring(1) : text);
        LocalDateTime exact = clock == null ? Temporals.localDateTime(text) : LocalDate.EPOCH.atTime(clock);
        if (exact == null) {
            return stored;
        }
        LocalDateTime time = exact.plusNanos(500_000).truncatedTo(ChronoUnit.MILLIS);
        if (clock != null) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return shown == Shown.NUMBER && Temporals.date(text) != null ? text : spell(time, exact.getYear() < 1900);
    }

    private String spell(LocalDateTime time, boolean withoutDay) {
        if (withoutDay && (shown == Shown.TIME || shown == Shown.DATE_OR_TIME)) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return (shown == Shown.DATE || shown == Shown.DATE_OR_TIME)
                        && time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
}
