package dev.singer4j.sql;

import dev.singer4j.schema.Temporals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.LongNode;

/** Gives a value a type that is not its own. Each method returns the type's Java class, or null if there is no such value. */
final class Conversions {
    /** What a database that has no decimal without a fixed scale keeps. */
    private static final int USUAL_SCALE = 18;

    private static final int HALF_MICROSECOND = 500;
    private static final String UTC = "+00:00";
    private static final String MIDNIGHT = "T00:00:00";

    private Conversions() {}

    /** The nearest value, where only fractional digits or those of a float do not fit. */
    static @Nullable Object nearest(ColumnType type, JsonNode value) {
        BigDecimal number = type.family() == ColumnType.Family.DECIMAL
                ? (BigDecimal) ColumnType.DECIMAL.read(value)
                : ColumnType.exact(value);
        return switch (type.family()) {
            case NUMBER ->
                number == null || !Double.isFinite(number.doubleValue())
                        ? null
                        : new BigDecimal(NumberOutput.toString(number.doubleValue(), true));
            case INTEGER, DECIMAL ->
                number == null
                        ? null
                        : type.read(DecimalNode.valueOf(number.setScale(
                                type.equals(ColumnType.DECIMAL) ? USUAL_SCALE : type.scale(), RoundingMode.HALF_UP)));
            case TIME -> nearestTime(Temporals.utcTime(value.stringValue("")));
            case TIMESTAMP ->
                type.read(value) instanceof Instant time
                        ? time.plusNanos(HALF_MICROSECOND).truncatedTo(ChronoUnit.MICROS)
                        : null;
            case LOCAL_TIMESTAMP ->
                type.read(value) instanceof LocalDateTime time
                        ? time.plusNanos(HALF_MICROSECOND).truncatedTo(ChronoUnit.MICROS)
                        : null;
            default -> null;
        };
    }

    private static @Nullable LocalTime nearestTime(@Nullable LocalTime time) {
        if (time == null) {
            return null;
        }
        LocalTime rounded = time.plusNanos(HALF_MICROSECOND);
        return (rounded.isBefore(time) ? time : rounded).truncatedTo(ChronoUnit.MICROS);
    }

    /** The same value in another type, for a {@link StoredValues stored} one. A time without a zone is one in UTC. */
    static @Nullable Object lossless(ColumnType type, JsonNode value) {
        String text = value.stringValue("");
        String local = text.endsWith(UTC) ? text.substring(0, text.length() - UTC.length()) : text;
        BigDecimal number = ColumnType.exact(value);
        if (type.family() == ColumnType.Family.LOCAL_TIMESTAMP) {
            return Temporals.localDateTime(local);
        }
        if (type.family() == ColumnType.Family.DATE && local.endsWith(MIDNIGHT)) {
            return Temporals.date(local.substring(0, local.length() - MIDNIGHT.length()));
        }
        if (number != null && type.equals(ColumnType.TEXT)) {
            return number.toPlainString();
        }
        if (number != null && type.equals(ColumnType.BOOLEAN)) {
            return number.signum() == 0 ? Boolean.FALSE : number.compareTo(BigDecimal.ONE) == 0 ? Boolean.TRUE : null;
        }
        return type.readChosen(
                value.isBoolean() && type.isNumeric() ? LongNode.valueOf(value.booleanValue() ? 1 : 0) : value);
    }

    /** A key that the source now sends in another type. Only one spelling is taken, so that two keys never become one. */
    static @Nullable Object key(ColumnType type, JsonNode value) {
        Object typed = type.readChosen(value);
        return typed instanceof BigDecimal number
                        && value.isString()
                        && !number.stripTrailingZeros().toPlainString().equals(value.stringValue())
                ? null
                : typed;
    }
}
