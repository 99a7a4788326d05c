package dev.singer4j.state;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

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
