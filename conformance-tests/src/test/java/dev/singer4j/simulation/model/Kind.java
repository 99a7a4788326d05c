package dev.singer4j.simulation.model;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a plain column holds. Each kind spells equal values alike, whichever database or file they come from. */
public enum Kind {
    TEXT,
    INTEGER,
    /** A number with a declared precision and scale. */
    DECIMAL,
    NUMBER,
    BOOLEAN,
    DATE,
    LOCAL_TIME,
    INSTANT,
    /** A value whose type is left to the product, and whose spelling must stay. */
    LABEL,
    /** A child table. Its elements are maps of column to value. */
    LIST;

    public static final String NULL = "<null>";

    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .appendPattern("[XXX][X]")
            .toFormatter(Locale.ROOT);

    /** A value that is not of this kind keeps its own spelling, and so equals no right one. */
    public String spell(Object value) {
        if (value == null || (value instanceof List<?> list && list.isEmpty())) {
            return NULL;
        }
        String text = value.toString();
        try {
            return switch (this) {
                case INTEGER, DECIMAL, NUMBER ->
                    new BigDecimal(text).stripTrailingZeros().toPlainString();
                case BOOLEAN ->
                    Map.of("1", "true", "t", "true", "0", "false", "f", "false").getOrDefault(text, text);
                case LOCAL_TIME, INSTANT -> inUtc(TIME.parse(text.replace(' ', 'T')));
                case TEXT, DATE, LABEL, LIST -> text;
            };
        } catch (NumberFormatException | DateTimeException e) {
            return text;
        }
    }

    private static String inUtc(TemporalAccessor time) {
        int offset = time.isSupported(ChronoField.OFFSET_SECONDS) ? time.get(ChronoField.OFFSET_SECONDS) : 0;
        return LocalDateTime.from(time).minusSeconds(offset).toString();
    }
}
