package dev.singer4j.state;

import static java.util.Objects.requireNonNull;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** A value of a replication key. Times compare as instants, and numbers, quoted or not, as numbers. */
public final class CursorValue implements Comparable<CursorValue> {
    /** Dates that do not start with their year, and so would be misordered as text. */
    private static final Pattern UNSORTABLE_DATE =
            Pattern.compile("(?i)\\d{1,2}([/.-])\\d{1,2}\\1(\\d{4}|\\d\\d)(?![\\w./-])|(\\p{L}{3,9},? )?(\\d{1,2}[ -])?"
                    + "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[ ,.-]+\\d");

    private static final Pattern NO_TIME =
            Pattern.compile("|-?infinity|(0000-\\d\\d-\\d\\d|\\d{4}-(00-\\d\\d|\\d\\d-00))([ T].*)?|\\d{4}-.* BC");

    private static final Object UNORDERED = new Object();

    private final JsonNode json;
    private final Object order;

    private CursorValue(JsonNode json, Object order) {
        this.json = json;
        this.order = order;
    }

    /**
     * Empty for anything but a finite number or a text.
     *
     * @hidden
     */
    public static Optional<CursorValue> of(JsonNode json) {
        if (json.isNumber() && !Json.isNonFinite(json)) {
            return Optional.of(new CursorValue(json, json.decimalValue()));
        }
        if (!json.isString()) {
            return Optional.empty();
        }
        Object order = Temporals.instant(json.stringValue());
        if (order == null) {
            order = Kind.decimal(json.stringValue());
        }
        if (order == null && UNSORTABLE_DATE.matcher(json.stringValue()).lookingAt()) {
            order = mailDate(json.stringValue());
        }
        return Optional.of(new CursorValue(json, order == null ? json.stringValue() : order));
    }

    private static Object mailDate(String text) {
        try {
            return DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from);
        } catch (DateTimeException e) {
            return UNORDERED;
        }
    }

    /**
     * As {@link #of}, but also empty for a text that has no place among times, such as {@code 0000-00-00} or {@code infinity}.
     *
     * @hidden
     */
    public static Optional<CursorValue> placed(JsonNode json) {
        return of(json).filter(value ->
                !(value.order instanceof String text && NO_TIME.matcher(text).matches()));
    }

    /**
     * The higher of two values, of which the second may be missing.
     *
     * @hidden
     */
    public CursorValue max(@Nullable CursorValue other) {
        return other == null || compareTo(other) >= 0 ? this : other;
    }

    /**
     * The lower of two values, of which the second may be missing.
     *
     * @hidden
     */
    public CursorValue min(@Nullable CursorValue other) {
        return other == null || compareTo(other) <= 0 ? this : other;
    }

    /** The value as the source spelled it. */
    public JsonNode json() {
        return json;
    }

    /** The value as the source spelled it, without quotes. */
    public String text() {
        return json.asString();
    }

    /** Whether it is a text that holds a date, or a date and a time. */
    public boolean isTime() {
        return order instanceof Instant;
    }

    /**
     * Whether it is a number, quoted or not.
     *
     * @hidden
     */
    public boolean isNumber() {
        return order instanceof BigDecimal;
    }

    /**
     * The time that a text holds, or that a number is in its {@link Epoch}.
     *
     * @hidden
     */
    public Optional<Instant> instant() {
        if (order instanceof BigDecimal number) {
            return Epoch.of(this).map(epoch -> epoch.instant(number));
        }
        return order instanceof Instant instant ? Optional.of(instant) : Optional.empty();
    }

    /**
     * As {@link #plus}, where a number counts in the unit of its {@link Epoch}.
     *
     * @hidden
     */
    public CursorValue plusSeconds(long seconds) {
        return plus(seconds * Epoch.of(this).map(Epoch::perSecond).orElse(1L));
    }

    /**
     * A time so many seconds later, or a number so much higher, spelled as this one is and so perhaps rounded down.
     *
     * @hidden
     */
    public CursorValue plus(long amount) {
        if (order instanceof BigDecimal number) {
            BigDecimal sum = number.add(BigDecimal.valueOf(amount));
            return new CursorValue(
                    json.isString() ? StringNode.valueOf(sum.toPlainString()) : Json.parse(sum.toPlainString()), sum);
        }
        if (!isTime()) {
            throw new DataException("its cursor value " + Json.text(json)
                    + " is neither a time nor a number, so it can have no lag or windows");
        }
        String text = text();
        if (Temporals.instant(text) == null) {
            return of(StringNode.valueOf(DateTimeFormatter.RFC_1123_DATE_TIME.format(
                            ((Instant) order).plusSeconds(amount).atOffset(ZoneOffset.UTC))))
                    .orElse(this);
        }
        int length = text.length() >= 19 && text.charAt(16) == ':' ? 19 : Math.min(16, text.length());
        LocalDateTime local = requireNonNull(Temporals.localDateTime(text.substring(0, length)))
                .plusSeconds(amount);
        String moved = DateTimeFormatter.ISO_LOCAL_DATE_TIME
                .format(local)
                .substring(0, length)
                .replace('T', length > 10 ? text.charAt(10) : 'T');
        return of(StringNode.valueOf(moved + text.substring(length)))
                .filter(CursorValue::isTime)
                .orElse(this);
    }

    /**
     * The same for each spelling of one value. Bookmarks hold it.
     *
     * @hidden
     */
    public long hash() {
        if (order instanceof Instant time) {
            return ContentHash.combine(time.getEpochSecond(), time.getNano());
        }
        return order instanceof BigDecimal number
                ? Double.doubleToLongBits(number.doubleValue())
                : ContentHash.of(text());
    }

    /** A rough place, which never decreases as the value grows. */
    double position() {
        return order instanceof Instant instant
                ? (double) instant.toEpochMilli()
                : order instanceof BigDecimal number ? number.doubleValue() : 0;
    }

    /**
     * Whether both are times, both numbers or both other text.
     *
     * @hidden
     */
    public boolean isComparableTo(CursorValue other) {
        return order.getClass() == other.order.getClass() && !order.equals(UNORDERED);
    }

    /**
     * Whether this is a time after the limit.
     *
     * @hidden
     */
    public boolean isAfter(Instant limit) {
        return order instanceof Instant instant && instant.isAfter(limit);
    }

    /** Throws a {@link DataException} for values of different kinds, whose order is unknown. */
    @Override
    public int compareTo(CursorValue other) {
        if (order instanceof Instant mine && other.order instanceof Instant theirs) {
            return mine.compareTo(theirs);
        }
        if (order instanceof BigDecimal mine && other.order instanceof BigDecimal theirs) {
            return mine.compareTo(theirs);
        }
        if (order instanceof String mine && other.order instanceof String theirs) {
            return mine.compareTo(theirs);
        }
        throw new DataException("its cursor values " + Json.text(json) + " and " + Json.text(other.json)
                + " cannot be compared"
                + (order.equals(UNORDERED) ? ", since only dates in ISO 8601 or RFC 1123 have a known order" : ""));
    }
}
