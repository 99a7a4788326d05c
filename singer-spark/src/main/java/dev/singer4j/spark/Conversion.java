package dev.singer4j.spark;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns a JSON value into Spark's own form of one type. What would not read back equal is reported, and becomes null. */
interface Conversion {
    /** {@code misfits} gets a phrase that names the field and the trouble, but never the value. */
    @Nullable
    Object apply(JsonNode value, Consumer<String> misfits);

    /** Throws a {@link ConfigException} for a type that no Singer value maps to. */
    static Conversion of(StructField field, String prefix) {
        return of(field.dataType(), SparkTypes.Reading.of(field), prefix + field.name());
    }

    private static Conversion of(DataType type, SparkTypes.Reading reading, String path) {
        Conversion exact = type instanceof StructType struct
                ? struct(struct, path + ".")
                : type instanceof ArrayType list
                        ? list(of(list.elementType(), reading, path + "[]"))
                        : Scalars.of(type, reading, path);
        return (value, misfits) -> {
            if (Json.isAbsent(value)) {
                return null;
            }
            Object converted = exact.apply(value, misfits);
            if (converted == null) {
                misfits.accept("field '" + path + "' holds " + kindOf(value) + " that " + type.simpleString()
                        + " cannot hold exactly");
            }
            return converted;
        };
    }

    private static String kindOf(JsonNode value) {
        return switch (value.getNodeType()) {
            case OBJECT -> "an object";
            case ARRAY -> "a list";
            case BOOLEAN -> "a boolean";
            case NUMBER -> "a number";
            default -> "a text";
        };
    }

    private static Conversion struct(StructType type, String prefix) {
        String[] names = type.fieldNames();
        Set<String> known = new HashSet<>(Arrays.asList(names));
        List<Conversion> fields =
                Arrays.stream(type.fields()).map(field -> of(field, prefix)).toList();
        return (value, misfits) -> {
            if (!value.isObject()) {
                return null;
            }
            value.forEachEntry((name, inner) -> {
                if (!inner.isNull() && !known.contains(name)) {
                    misfits.accept(undeclared(prefix + name));
                }
            });
            Object[] values = new Object[names.length];
            Arrays.setAll(values, i -> fields.get(i).apply(value.path(names[i]), misfits));
            return new GenericInternalRow(values);
        };
    }

    static String undeclared(String path) {
        return "field '" + path + "' is not in the schema";
    }

    private static Conversion list(Conversion element) {
        return (value, misfits) -> value.isArray()
                ? new GenericArrayData(value.valueStream()
                        .map(inner -> element.apply(inner, misfits))
                        .toArray())
                : null;
    }
}
