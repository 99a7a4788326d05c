package dev.singer4j.sql;

import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.LongNode;

/** Chooses the type of the column that a value needs. */
final class TypeChoice {
    private final Dialect dialect;

    TypeChoice(Dialect dialect) {
        this.dialect = dialect;
    }

    /** The type for one of the kinds that a schema declares. Only a key may keep numbers as text. */
    ColumnType declared(Kind kind, FieldType field, boolean key) {
        FieldType.Digits digits = field.digits();
        if (digits == null
                || (kind != Kind.NUMBER && kind != Kind.DECIMAL)
                || digits.precision() < Math.max(1, digits.scale())
                || digits.precision() > ColumnType.BIG_INTEGER.precision()
                || digits.scale() < 0) {
            return ColumnType.of(kind);
        }
        ColumnType sized = new ColumnType(ColumnType.Family.DECIMAL, digits.precision(), digits.scale());
        return kind == Kind.NUMBER && !key && isText(sized) ? ColumnType.NUMBER : sized;
    }

    /** The type of a new field's column. It is never raw, takes a text for a time, and keeps numbers as numbers. */
    ColumnType base(JsonNode value) {
        Kind kind = Kind.of(value);
        if (value.isString()) {
            return ColumnType.of(kind);
        }
        return candidates(value)
                .filter(type -> holds(type, value) && !(value.isNumber() && isText(type)))
                .findFirst()
                .orElse(value.isNumber() ? ColumnType.NUMBER : ColumnType.of(kind));
    }

    /** The type of a key's column, which has to hold its value exactly. */
    ColumnType key(JsonNode value) {
        ColumnType plain = ColumnType.of(Kind.of(value));
        return Stream.concat(Stream.of(plain), candidates(value))
                .filter(type -> holds(type, value))
                .findFirst()
                .orElse(plain);
    }

    /** The plainest type that gives the value back equal. */
    ColumnType variant(JsonNode value) {
        return candidates(value).filter(type -> holds(type, value)).findFirst().orElse(ColumnType.RAW);
    }

    private static Stream<ColumnType> candidates(JsonNode value) {
        if (value.isNumber()) {
            return value.isIntegralNumber()
                    ? Stream.of(ColumnType.INTEGER, ColumnType.BIG_INTEGER, ColumnType.DECIMAL)
                    : Stream.of(ColumnType.NUMBER, ColumnType.DECIMAL);
        }
        return Stream.of(value.isString() ? ColumnType.TEXT : ColumnType.of(Kind.of(value)));
    }

    /** The types that a column of whole numbers could widen to for this value, the narrowest first. */
    List<ColumnType> widerTypes(ColumnType type, JsonNode value) {
        if (!value.isNumber() || !(type.equals(ColumnType.INTEGER) || type.equals(ColumnType.BIG_INTEGER))) {
            return List.of();
        }
        boolean hasBigIntegers = !isText(ColumnType.BIG_INTEGER);
        List<ColumnType> wider = new ArrayList<>();
        if (hasBigIntegers && holds(ColumnType.BIG_INTEGER, value)) {
            wider.add(ColumnType.BIG_INTEGER);
        }
        boolean rounds =
                (!hasBigIntegers || !value.isIntegralNumber()) && Conversions.nearest(ColumnType.NUMBER, value) != null;
        if (rounds || holds(ColumnType.NUMBER, value)) {
            wider.add(ColumnType.NUMBER);
        }
        return wider;
    }

    /** Whether the database keeps such values as text, so that numbers would not compare as numbers. */
    boolean isText(ColumnType type) {
        return isStoredAlike(type, ColumnType.TEXT);
    }

    boolean isStoredAlike(ColumnType first, ColumnType second) {
        return dialect.mapping(first).sqlType().equals(dialect.mapping(second).sqlType());
    }

    /** Whether a column of numbers keeps every digit, as a float does not. */
    boolean hasExactNumbers() {
        return holds(ColumnType.NUMBER, LongNode.valueOf(Encodings.LARGEST_EXACT_INTEGER + 1));
    }

    boolean holds(ColumnType type, JsonNode value) {
        Object typed = type.read(value);
        return typed != null && dialect.mapping(type).encoder().encode(typed) != null;
    }
}
