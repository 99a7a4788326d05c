package dev.singer4j.csv;

import dev.singer4j.schema.Temporals;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the values of one column in one file say about its type. Numbers and dates each have two conventions. */
final class Evidence {
    static final int BOOLEANS = 1;
    static final int NUMBERS = 2;
    static final int DATES = 4;
    static final int TIMES = 8;
    static final int ANY = BOOLEANS | NUMBERS | DATES | TIMES;

    /** A decimal point, or the day before the month. */
    static final int FIRST = 1;

    /** A decimal comma, or the month before the day. */
    static final int SECOND = 2;

    static final int BOTH = FIRST | SECOND;

    private static final Pattern AMOUNT =
            Pattern.compile("-?\\p{Sc} ?-?[\\d.,]+|-?[\\d.,]+\\h?[%\\p{Sc}]|\\([\\d.,]+\\)");
    private static final List<String> TRUE_WORDS = List.of("true", "yes", "y", "t");
    private static final List<String> FALSE_WORDS = List.of("false", "no", "n", "f");

    /** The families that every value so far belongs to. */
    int families;

    /** The conventions that every number, and every date, fits. */
    int numberConventions = BOTH;

    int dateConventions = BOTH;

    /** The conventions under which some number has a fraction, and under which one is loosely grouped. */
    int fractions;

    int looseGroups;

    boolean hasValues;
    boolean hasComma;
    boolean hasShortYear;
    boolean hasClock;
    boolean hasZoned;
    boolean hasZoneless;

    /** Whether some number of a key is not in the one plain spelling of a whole number. */
    boolean hasOtherSpellings;

    /** A number whose fraction ends in a zero. */
    @Nullable
    String paddedNumber;

    /** A value that the two conventions read differently. */
    @Nullable
    String twoWay;

    /** The line of a value that keeps what looks like a column of numbers or dates from being one; else 0. */
    long spoiledOnLine;

    private final int candidates;
    private final boolean settled;
    private final @Nullable SpellingHabit habit;
    private long wordsOnLine;
    private boolean hasTrue;
    private boolean hasFalse;
    private boolean hasShortWord;

    /**
     * With {@code settled}, the column's family is known, and values outside it do not end the search for its convention.
     * A key column has a {@code habit}, which all its files add to.
     */
    Evidence(int candidates, boolean settled, @Nullable SpellingHabit habit) {
        this.habit = habit;
        this.candidates = candidates;
        this.settled = settled;
        families = candidates;
    }

    /** The family of one cell, or 0. Words are not counted as booleans, since a header may have them. */
    static int familyOf(String cell) {
        Evidence evidence = new Evidence(NUMBERS | DATES | TIMES, false, null);
        evidence.add(cell, 0);
        return evidence.hasValues ? evidence.families : 0;
    }

    /** Whether a cell is a number, an amount, a date or a time, if only by its looks, as 007 is. */
    static boolean isValue(String cell) {
        String text = cell.strip();
        return !text.isEmpty()
                && (Numbers.shape(text, '.') != 0
                        || familyOf(text) != 0
                        || AMOUNT.matcher(text).matches());
    }

    static @Nullable Boolean parseBoolean(String text) {
        String word = text.length() > 5 ? "" : text.toLowerCase(Locale.ROOT);
        return TRUE_WORDS.contains(word) ? Boolean.TRUE : FALSE_WORDS.contains(word) ? Boolean.FALSE : null;
    }

    void add(String cell, long line) {
        int open = settled ? candidates : families;
        if (open == 0 && hasValues) {
            // Words over a number are a row of units, or a first value that is missing.
            if (wordsOnLine > 0 && !cell.isBlank()) {
                spoiledOnLine = familyOf(cell) == 0 ? spoiledOnLine : wordsOnLine;
                wordsOnLine = 0;
            }
            return;
        }
        String text = cell.strip();
        if (text.isEmpty()) {
            return;
        }
        int before = families;
        hasValues = true;
        int family = classify(text, open);
        families &= family;
        if (habit != null && family != 0) {
            noteSpelling(habit, cell, text, family);
        }
        if (families == 0 && (before & (NUMBERS | DATES)) != 0 && Numbers.shape(text, '.') == 0) {
            spoiledOnLine = (before != ANY || AMOUNT.matcher(text).matches()) ? line : 0;
            wordsOnLine = before == ANY ? line : 0;
        }
    }

    private void noteSpelling(SpellingHabit habit, String cell, String text, int family) {
        if (family == BOOLEANS) {
            habit.addBoolean(cell, Boolean.TRUE.equals(parseBoolean(text)));
        } else if (family != NUMBERS) {
            habit.addMoment(cell, dateConventions);
        } else {
            habit.addNumber(cell, text);
            if (!Numbers.isPlainInteger(text)) {
                hasOtherSpellings = true;
                paddedNumber = paddedNumber == null && text.matches(".*[.,](\\d?|\\d{3,})0") ? text : paddedNumber;
            }
        }
    }

    private int classify(String text, int open) {
        if ((open & NUMBERS) != 0 && addNumber(text)) {
            return NUMBERS;
        }
        if ((open & DATES) != 0 && addDate(text)) {
            return DATES;
        }
        if ((open & BOOLEANS) != 0 && addBoolean(text)) {
            return BOOLEANS;
        }
        return (open & TIMES) != 0 && Moment.parseTime(text) != null ? TIMES : 0;
    }

    private boolean addNumber(String text) {
        int point = Numbers.shape(text, '.');
        if (point == Numbers.VALID && text.indexOf(',') < 0) {
            return true;
        }
        int comma = Numbers.shape(text, ',');
        int fits = conventions(point, comma, Numbers.VALID);
        if (fits == 0 || ((point | comma) & Numbers.CODE_LIKE) != 0) {
            return false;
        }
        numberConventions &= fits;
        fractions |= conventions(point, comma, Numbers.FRACTION);
        looseGroups |= conventions(point, comma, Numbers.LOOSELY_GROUPED);
        hasComma |= text.indexOf(',') >= 0;
        if (fits == BOTH && (point & Numbers.FRACTION) != (comma & Numbers.FRACTION)) {
            twoWay = text;
        }
        return true;
    }

    private static int conventions(int point, int comma, int flag) {
        return ((point & flag) != 0 ? FIRST : 0) | ((comma & flag) != 0 ? SECOND : 0);
    }

    private boolean addDate(String text) {
        if (Moment.isStandard(text)) {
            return addDateParts(text.length() > 10, Temporals.hasOffset(text));
        }
        Moment dayFirst = Moment.parse(text, true);
        Moment monthFirst = Moment.parse(text, false);
        Moment either = dayFirst == null ? monthFirst : dayFirst;
        if (either == null) {
            return false;
        }
        dateConventions &= (dayFirst == null ? 0 : FIRST) | (monthFirst == null ? 0 : SECOND);
        hasShortYear |= either.shortYear();
        if (monthFirst != null && !monthFirst.equals(either)) {
            twoWay = text;
        }
        return addDateParts(either.time() != null, !either.offset().isEmpty());
    }

    private boolean addDateParts(boolean clock, boolean zoned) {
        hasClock |= clock;
        hasZoned |= zoned;
        hasZoneless |= !zoned;
        return true;
    }

    private boolean addBoolean(String text) {
        Boolean value = parseBoolean(text);
        if (value != null) {
            hasTrue |= value;
            hasFalse |= !value;
            hasShortWord |= text.length() < 4;
        }
        return value != null;
    }

    /** A column of nothing but NO or F may be a country or a sex, so the short words count only if both values occur. */
    static boolean provesBooleans(List<Evidence> files) {
        return files.stream().noneMatch(file -> file.hasShortWord)
                || (files.stream().anyMatch(file -> file.hasTrue)
                        && files.stream().anyMatch(file -> file.hasFalse));
    }

    int conventions(int family) {
        return family == NUMBERS ? numberConventions : family == DATES ? dateConventions : BOTH;
    }
}
