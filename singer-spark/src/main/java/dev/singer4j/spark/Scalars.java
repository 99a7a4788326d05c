package dev.singer4j.spark;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import dev.singer4j.sql.ColumnType;
import dev.singer4j.sql.ColumnType.Family;
import dev.singer4j.sql.Encodings;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The conversions of single values, by the rules of the database targets. Each gives null for a value that would change. */
final class Scalars {
    private interface Encoder {
        @Nullable
        Object encode(Object value);
    }

    private record Scalar(ColumnType column, Encoder encoder) {
        Scalar(Family family, Encoder encoder) {
            this(new ColumnType(family, 0, 0), encoder);
        }
    }

    private static final Scalar JSON = new Scalar(Family.RAW, Scalars::text);
    private static final Map<DataType, Scalar> BY_TYPE = Map.of(
            DataTypes.BooleanType, new Scalar(Family.BOOLEAN, value -> value),
            DataTypes.LongType, new Scalar(Family.INTEGER, value -> value),
            DataTypes.IntegerType, new Scalar(Family.INTEGER, value -> toInt((Long) value)),
            DataTypes.DoubleType, new Scalar(Family.NUMBER, Encodings::toDouble),
            DataTypes.StringType, new Scalar(Family.TEXT, Scalars::text),
            DataTypes.DateType, new Scalar(Family.DATE, value -> DateTimeUtils.localDateToDays((LocalDate) value)),
            DataTypes.TimestampType, new Scalar(Family.TIMESTAMP, value -> micros((Instant) value)),
            DataTypes.TimestampNTZType,
                    new Scalar(
                            Family.LOCAL_TIMESTAMP,
                            value -> micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC))));

    private Scalars() {}

    static Conversion of(DataType type, SparkTypes.Reading reading, String path) {
        Scalar scalar = reading == SparkTypes.Reading.JSON && type.equals(DataTypes.StringType)
                ? JSON
                : type instanceof DecimalType decimal ? decimal(decimal) : BY_TYPE.get(type);
        if (scalar == null) {
            throw new ConfigException(
                    "The field '" + path + "' cannot be read as " + type.simpleString()
                            + "; choose boolean, int, bigint, double, decimal, string, date, timestamp, timestamp_ntz, struct or array.");
        }
        boolean chosen = reading == SparkTypes.Reading.CHOSEN;
        boolean anyValue = chosen && type.equals(DataTypes.StringType);
        return (value, misfits) -> {
            Object read = anyValue && !value.isString()
                    ? Json.exactText(value)
                    : chosen
                            ? scalar.column().readChosen(value)
                            : scalar.column().read(value);
            return read == null ? null : scalar.encoder().encode(read);
        };
    }

    private static Scalar decimal(DecimalType type) {
        return new Scalar(
                new ColumnType(Family.DECIMAL, type.precision(), type.scale()),
                value -> Decimal.apply((BigDecimal) value, type.precision(), type.scale()));
    }

    private static UTF8String text(Object value) {
        return UTF8String.fromString((String) value);
    }

    private static @Nullable Integer toInt(long value) {
        return value == (int) value ? Integer.valueOf((int) value) : null;
    }

    private static @Nullable Long micros(Instant instant) {
        return Encodings.toMicros(instant) == null ? null : DateTimeUtils.instantToMicros(instant);
    }
}
