package dev.singer4j.sql;

import static java.util.Objects.requireNonNullElse;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.StringNode;

/** Gives a value a type that is not its own. Each method returns the type's Java class, or null if there is no such value. */
final class Conversions {
    /** What a database that has no decimal without a fixed scale keeps. */
    private static final int USUAL_SCALE = 18;

    private static final int HALF_MICROSECOND = 500;
    private static final int LAST_YEAR = 9999;
    private static final Pattern SPACED_ZONE =
            Pattern.compile("(.{16,29}) (?:([-+][\\d:]{2,5})(?: [A-Z]{3,5})?|UTC|GMT|Z)");
    private static final String UTC = "+00:00";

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
                        ? nearestTime(LocalDateTime.ofInstant(time, ZoneOffset.UTC))
                                .toInstant(ZoneOffset.UTC)
                        : null;
            case LOCAL_TIMESTAMP -> type.read(value) instanceof LocalDateTime time ? nearestTime(time) : null;
            default -> null;
        };
    }

    /** The last moment of the year 9999, which stands for "never", stays in that year. */
    private static LocalDateTime nearestTime(LocalDateTime time) {
        LocalDateTime rounded = time.plusNanos(HALF_MICROSECOND);
        return (rounded.getYear() > LAST_YEAR ? time : rounded).truncatedTo(ChronoUnit.MICROS);
    }

    /** A time whose zone follows a space, or a date that is sent as its midnight. */
    static @Nullable Object respelled(ColumnType type, String text) {
        if (type.family() != ColumnType.Family.TIMESTAMP && type.family() != ColumnType.Family.DATE) {
            return null;
        }
        Matcher zone = SPACED_ZONE.matcher(text);
        boolean spaced = zone.matches();
        Instant time = Temporals.instant(spaced ? zone.group(1) + requireNonNullElse(zone.group(2), "Z") : text);
        if (time == null || type.family() == ColumnType.Family.TIMESTAMP) {
            return spaced ? time : null;
        }
        LocalDate date = LocalDate.ofInstant(time, ZoneOffset.UTC);
        return time.equals(time.truncatedTo(ChronoUnit.DAYS)) && text.startsWith(date.toString()) ? date : null;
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
        Object time = respelled(type, text);
        if (time != null) {
            return time;
        }
        if (value.isContainer() && type.equals(ColumnType.TEXT)) {
            return Json.text(value);
        }
        if (type.equals(ColumnType.JSON) && (text.startsWith("{") || text.startsWith("["))) {
            return type.read(document(value));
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

    private static JsonNode document(JsonNode text) {
        try {
            return Json.parse(text.stringValue());
        } catch (JacksonException e) {
            return text;
        }
    }

    /** Whether a source that now declares this type would still send a key as the text that is stored. */
    static boolean keepsSpelling(ColumnType type, String stored) {
        Object typed = key(type, StringNode.valueOf(stored));
        if (type.isNumeric()) {
            return typed != null || Kind.decimal(stored.strip()) == null;
        }
        return typed instanceof Boolean
                || (typed != null && Encodings.toIsoText(typed).equals(stored.replace("Z", UTC)));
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
