package dev.singer4j.csv;

import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date, perhaps with a time of day and an offset, read from one of its usual spellings.
 *
 * @param offset as in RFC 3339, or empty
 * @param shortYear whether the year had two digits, and is taken to be from 1969 to 2068
 */
record Moment(LocalDate date, @Nullable LocalTime time, String offset, boolean shortYear) {
    private static final String CLOCK =
            "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?\\h?(?:(?<half>[ap])\\.?m\\.?)?";
    private static final Pattern TIME = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
    private static final Pattern ZONED_TIME =
            Pattern.compile(CLOCK + " ?(?<zone>z|utc|gmt|[-+]\\d\\d(?::?\\d\\d)?)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern DATE = Pattern.compile(
            "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?<a>\\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?<gap>[-/.]|\\.? )"
                    + "(?<b>\\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?(?<gap2>[-/.]|[.,]? )(?<c>\\d{1,4}),?",
            Pattern.CASE_INSENSITIVE);

    /** A file names few days, each many times. These are the readings of each, with the day first and second. */
    private static final Map<String, List<Optional<Moment>>> DAYS = new ConcurrentHashMap<>();

    private static final int MAX_DAYS = 50_000;
    private static final int LONGEST = 64;

    /** Whether a text is a date or a date and time exactly as RFC 3339 spells them, with or without an offset. */
    static boolean isStandard(String text) {
        int length = text.length();
        if (length == 10) {
            return Temporals.date(text) != null;
        }
        return length >= 19
                && text.charAt(10) == 'T'
                && text.charAt(16) == ':'
                && Temporals.instant(text) != null
                && (text.charAt(length - 1) == 'Z'
                        || (length >= 25 && text.charAt(length - 3) == ':')
                        || !Temporals.hasOffset(text));
    }

    static @Nullable LocalTime parseTime(String text) {
        Matcher parts = text.length() <= LONGEST && text.indexOf(':') > 0 ? TIME.matcher(text) : null;
        return parts != null && parts.matches() ? clock(parts) : null;
    }

    /** Returns null for any other text. {@code dayFirst} matters only if day and month are numbers before the year. */
    static @Nullable Moment parse(String text, boolean dayFirst) {
        int colon = text.indexOf(':');
        if (text.length() < 6 || text.length() > LONGEST || (colon >= 0 && colon < 8)) {
            return null;
        }
        int dayEnd = colon < 0 ? text.length() : colon - (Character.isDigit(text.charAt(colon - 2)) ? 3 : 2);
        if (DAYS.size() > MAX_DAYS) {
            DAYS.clear();
        }
        Optional<Moment> day = DAYS.computeIfAbsent(
                        text.substring(0, dayEnd),
                        name -> List.of(
                                Optional.ofNullable(parseDay(name, true)), Optional.ofNullable(parseDay(name, false))))
                .get(dayFirst ? 0 : 1);
        if (day.isEmpty() || colon < 0) {
            return day.orElse(null);
        }
        return " Tt".indexOf(text.charAt(dayEnd)) < 0 ? null : day.get().at(text.substring(dayEnd + 1));
    }

    private @Nullable Moment at(String clock) {
        LocalTime plain = Temporals.time(clock);
        if (plain != null) {
            return new Moment(date, plain, "", shortYear);
        }
        Matcher parts = ZONED_TIME.matcher(clock);
        LocalTime parsed = parts.matches() ? clock(parts) : null;
        String zone = parsed == null ? null : offset(parts.group("zone"));
        return zone == null ? null : new Moment(date, parsed, zone, shortYear);
    }

    private static @Nullable Moment parseDay(String text, boolean dayFirst) {
        Matcher parts = DATE.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String a = parts.group("a");
        String b = parts.group("b");
        boolean named = Character.isLetter(a.charAt(0)) || Character.isLetter(b.charAt(0));
        if (!named
                && (!parts.group("gap").equals(parts.group("gap2"))
                        || parts.group("gap").equals(" "))) {
            return null;
        }
        boolean yearFirst = a.length() == 4 && Character.isDigit(a.charAt(0));
        boolean monthSecond = yearFirst || (named ? Character.isLetter(b.charAt(0)) : dayFirst);
        String year = yearFirst ? a : parts.group("c");
        LocalDate date = date(year, monthSecond ? b : a, yearFirst ? parts.group("c") : monthSecond ? a : b);
        return date == null ? null : new Moment(date, null, "", year.length() == 2 && !named);
    }

    private static @Nullable LocalDate date(String year, String month, String day) {
        if (year.length() % 2 == 1 || day.length() > 2 || !Character.isDigit(day.charAt(0))) {
            return null;
        }
        int number = Integer.parseInt(year);
        int full = year.length() == 4 ? number : number + (number < 69 ? 2000 : 1900);
        int monthNumber = Character.isDigit(month.charAt(0))
                ? Integer.parseInt(month)
                : Arrays.stream(Month.values())
                        .filter(name -> name.name().startsWith(month.toUpperCase(Locale.ROOT)))
                        .mapToInt(Month::getValue)
                        .findFirst()
                        .orElse(0);
        int dayNumber = Integer.parseInt(day);
        boolean valid = full >= 1000
                && monthNumber >= 1
                && monthNumber <= 12
                && dayNumber >= 1
                && dayNumber <= Month.of(monthNumber).length(Year.isLeap(full));
        return valid ? LocalDate.of(full, monthNumber, dayNumber) : null;
    }

    private static @Nullable LocalTime clock(Matcher parts) {
        int hour = Integer.parseInt(parts.group("hour"));
        int minute = Integer.parseInt(parts.group("minute"));
        int second = parts.group("second") == null ? 0 : Integer.parseInt(parts.group("second"));
        int nanos = parts.group("fraction") == null
                ? 0
                : Integer.parseInt((parts.group("fraction") + "00000000").substring(0, 9));
        String half = parts.group("half");
        if (minute > 59 || second > 59 || (half == null ? hour > 23 : hour < 1 || hour > 12)) {
            return null;
        }
        return LocalTime.of(
                half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0), minute, second, nanos);
    }

    private static @Nullable String offset(@Nullable String zone) {
        if (zone == null || Character.isLetter(zone.charAt(0))) {
            return zone == null ? "" : "Z";
        }
        String minutes = zone.length() == 3 ? "00" : zone.substring(zone.length() - 2);
        return Integer.parseInt(zone.substring(1, 3)) <= 18 && Integer.parseInt(minutes) < 60
                ? zone.substring(0, 3) + ":" + minutes
                : null;
    }

    static String withSeconds(LocalTime time) {
        String text = time.toString();
        return text.length() == 5 ? text + ":00" : text;
    }

    /** The standard spelling for a column of this kind, or null if that would drop or invent a part. */
    @Nullable
    String text(Kind kind) {
        if (kind == Kind.DATE) {
            return time == null ? date.toString() : null;
        }
        return offset.isEmpty() == (kind == Kind.LOCAL_DATE_TIME)
                ? date + "T" + withSeconds(time == null ? LocalTime.MIDNIGHT : time) + offset
                : null;
    }
}
