package dev.singer4j.state;

import static java.util.Objects.requireNonNull;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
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
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** A value of a replication key. Times compare as instants, and numbers, quoted or not, as numbers. */
public final class CursorValue implements Comparable<CursorValue> {
    /** Dates that do not start with their year, and so would be misordered as text. */
    private static final Pattern UNSORTABLE_DATE =
            Pattern.compile("(?i)\\d{1,2}([/.-])\\d{1,2}\\1(\\d{4}|\\d\\d)(?![\\w./-])|(\\p{L}{3,9},? )?(\\d{1,2}[ -])?"
                    + "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[ ,.-]+\\d");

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

    /** Whether this is a number that, as seconds or milliseconds since 1970, lies after the limit. Digits such as 2026030110 are none. */
    boolean isEpochAfter(Instant limit) {
        double number = order instanceof BigDecimal ? position() : 0;
        double seconds = number >= 1e12 ? number / 1000 : number;
        return seconds > (double) limit.getEpochSecond() + 1
                && seconds < 1e12
                && !text().matches("20\\d\\d(0[1-9]|1[0-2])[0-3]\\d[0-2]\\d.*");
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
