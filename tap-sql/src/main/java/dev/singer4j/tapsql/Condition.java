package dev.singer4j.tapsql;

import java.util.List;
import java.util.stream.Stream;

/** A part of a WHERE clause, and the values of its question marks. */
record Condition(String sql, List<Object> parameters) {
    static Condition of(String sql, Object... parameters) {
        return new Condition(sql, List.of(parameters));
    }

    Condition and(Condition other) {
        return join(" AND ", other);
    }

    Condition or(Condition other) {
        return join(" OR ", other);
    }

    static Condition isNull(Column column) {
        return of(column.sql() + " IS NULL");
    }

    /** Also true where this one is unknown, because of a null. */
    Condition negated() {
        return new Condition("CASE WHEN " + sql + " THEN 1 ELSE 0 END = 0", parameters);
    }

    private Condition join(String operator, Condition other) {
        return new Condition(
                "(" + sql + operator + other.sql + ")",
                Stream.concat(parameters.stream(), other.parameters.stream()).toList());
    }
}
