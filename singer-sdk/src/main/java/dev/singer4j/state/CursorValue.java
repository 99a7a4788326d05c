package dev.singer4j.state;

import static java.util.Objects.requireNonNull;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** A value of a replication key. Times compare as instants, and numbers, quoted or not, as numbers. */
public final class CursorValue implements Comparable<CursorValue> {
    private final JsonNode json;
    private final Object order;

    private CursorValue(JsonNode json, Object order) {
        this.json = json;
        this.order = order;
    }

    /** Empty for anything but a finite number or a text. */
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
        return Optional.of(new CursorValue(json, order == null ? json.stringValue() : order));
    }

    /** The value as the source spelled it. */
    public JsonNode json() {
        return json;
    }

    /** The value as the source spelled it, without quotes. */
    public String text() {
        return json.asString();
    }

    public boolean isTime() {
        return order instanceof Instant;
    }

    /** A time so many seconds later, or a number so much higher, spelled as this one is and so perhaps rounded down. */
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

    /** Whether both are times, both numbers or both other text. */
    public boolean isComparableTo(CursorValue other) {
        return order.getClass() == other.order.getClass();
    }

    /** Whether this is a time after the limit. */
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
        throw new DataException(
                "its cursor values " + Json.text(json) + " and " + Json.text(other.json) + " cannot be compared");
    }
}
