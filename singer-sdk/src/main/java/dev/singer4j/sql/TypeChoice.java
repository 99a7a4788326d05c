package dev.singer4j.sql;

import dev.singer4j.schema.Kind;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Chooses the type of the column that a value needs. */
final class TypeChoice {
    private final Dialect dialect;

    TypeChoice(Dialect dialect) {
        this.dialect = dialect;
    }

    /** The plainest type that gives the value back equal. A base column is never raw, and only it takes a text for a time. */
    ColumnType typeFor(JsonNode value, boolean base) {
        Kind kind = Kind.of(value);
        List<ColumnType> candidates;
        if (value.isString()) {
            candidates = base ? List.of(ColumnType.of(kind), ColumnType.TEXT) : List.of(ColumnType.TEXT);
        } else if (kind == Kind.INTEGER) {
            candidates = List.of(ColumnType.INTEGER, ColumnType.BIG_INTEGER, ColumnType.DECIMAL);
        } else {
            candidates =
                    kind == Kind.NUMBER ? List.of(ColumnType.NUMBER, ColumnType.DECIMAL) : List.of(ColumnType.of(kind));
        }
        for (ColumnType type : candidates) {
            if (holds(type, value)) {
                return type;
            }
        }
        return base ? ColumnType.of(kind) : ColumnType.RAW;
    }

    /** The types that a column of whole numbers could widen to for this value, the narrowest first. */
    List<ColumnType> widerTypes(ColumnType type, JsonNode value) {
        if (!value.isNumber() || !(type.equals(ColumnType.INTEGER) || type.equals(ColumnType.BIG_INTEGER))) {
            return List.of();
        }
        return Stream.of(ColumnType.BIG_INTEGER, ColumnType.NUMBER)
                .filter(wider -> holds(wider, value))
                .toList();
    }

    boolean holds(ColumnType type, JsonNode value) {
        Object typed = type.read(value);
        return typed != null && dialect.mapping(type).encoder().encode(typed) != null;
    }
}
