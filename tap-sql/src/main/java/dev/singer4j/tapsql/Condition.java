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

    /** A row without a value must reach the check that refuses it, rather than be skipped. */
    Condition orNull(Column column) {
        return or(of(column.sql() + " IS NULL"));
    }

    private Condition join(String operator, Condition other) {
        return new Condition(
                "(" + sql + operator + other.sql + ")",
                Stream.concat(parameters.stream(), other.parameters.stream()).toList());
    }
}
