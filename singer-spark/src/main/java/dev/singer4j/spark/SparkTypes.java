package dev.singer4j.spark;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.sql.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import tools.jackson.databind.JsonNode;

/** Chooses the Spark type of a Singer field. A value that it cannot hold is a misfit, and is never rounded. */
final class SparkTypes {
    private static final String KEY = "singer";
    private static final int MAX_DIGITS = 38;
    private static final int DEFAULT_SCALE = 18;

    /** How a field's values are to be read. It is kept in the field's metadata, so that a saved schema reads alike. */
    enum Reading {
        /** Only values of the declared kind fit. */
        DECLARED,
        /** Its strings hold JSON text. */
        JSON,
        /** The user chose the type, so 7 and "7" count as the same. */
        CHOSEN;

        static Reading of(StructField field) {
            return field.metadata().contains(KEY)
                    ? valueOf(field.metadata().getString(KEY).toUpperCase(Locale.ROOT))
                    : CHOSEN;
        }
    }

    private record Mapped(DataType type, Reading reading) {
        static final Mapped JSON = new Mapped(DataTypes.StringType, Reading.JSON);

        static Mapped declared(DataType type) {
            return new Mapped(type, Reading.DECLARED);
        }
    }

    private SparkTypes() {}

    /** {@code schema} is the object's JSON Schema, which is asked only for the bounds of numbers. */
    static StructType struct(Map<String, FieldType> fields, JsonNode schema) {
        return new StructType(fields.entrySet().stream()
                .map(field -> field(
                        field.getKey(),
                        map(field.getValue(), plain(schema).path("properties").path(field.getKey()))))
                .toArray(StructField[]::new));
    }

    private static StructField field(String name, Mapped mapped) {
        Metadata metadata = new MetadataBuilder()
                .putString(KEY, mapped.reading().name().toLowerCase(Locale.ROOT))
                .build();
        return new StructField(name, mapped.type(), true, metadata);
    }

    private static Mapped map(FieldType type, JsonNode schema) {
        if (type.open()) {
            return Mapped.JSON;
        }
        if (type.kinds().size() != 1) {
            return type.kinds().stream()
                            .allMatch(kind -> kind == Kind.TEXT || kind.format().isPresent())
                    ? Mapped.declared(DataTypes.StringType)
                    : Mapped.JSON;
        }
        JsonNode own = plain(schema);
        return switch (type.kinds().get(0)) {
            case BOOLEAN -> Mapped.declared(DataTypes.BooleanType);
            case INTEGER -> Mapped.declared(exceedsLong(own) ? new DecimalType(MAX_DIGITS, 0) : DataTypes.LongType);
            case NUMBER -> Mapped.declared(stepped(own).orElse(DataTypes.DoubleType));
            case DECIMAL -> Mapped.declared(stepped(own).orElse(new DecimalType(MAX_DIGITS, DEFAULT_SCALE)));
            case DATE -> Mapped.declared(DataTypes.DateType);
            case DATE_TIME -> Mapped.declared(DataTypes.TimestampType);
            case LOCAL_DATE_TIME -> Mapped.declared(DataTypes.TimestampNTZType);
            case TEXT, TIME -> Mapped.declared(DataTypes.StringType);
            case OBJECT -> type.fields().isEmpty() ? Mapped.JSON : Mapped.declared(struct(type.fields(), own));
            case ARRAY -> list(map(Objects.requireNonNullElse(type.items(), FieldType.ANY), own.path("items")));
        };
    }

    private static Mapped list(Mapped element) {
        return new Mapped(new ArrayType(element.type(), true), element.reading());
    }

    /** The one choice that is not null, where a schema spells "nullable" as a union. */
    private static JsonNode plain(JsonNode schema) {
        List<JsonNode> choices = Stream.of("anyOf", "oneOf")
                .flatMap(keyword -> schema.path(keyword).valueStream())
                .filter(choice -> !Json.texts(choice.path("type")).equals(List.of("null")))
                .toList();
        return choices.size() == 1 ? choices.get(0) : schema;
    }

    private static boolean exceedsLong(JsonNode schema) {
        ColumnType integer = new ColumnType(ColumnType.Family.INTEGER, 0, 0);
        return Stream.of("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
                .map(schema::path)
                .anyMatch(bound -> bound.isNumber() && integer.read(bound) == null);
    }

    private static Optional<DataType> stepped(JsonNode schema) {
        return schema.path("multipleOf")
                .decimalValueOpt()
                .map(step -> Math.max(0, step.stripTrailingZeros().scale()))
                .filter(scale -> scale <= DEFAULT_SCALE)
                .map(scale -> new DecimalType(MAX_DIGITS, scale));
    }
}
