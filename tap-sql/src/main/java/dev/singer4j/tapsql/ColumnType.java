package dev.singer4j.tapsql;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/**
 * How a column is declared, selected and read.
 *
 * @param comparable whether a value that was read finds its own place again, when it is given as a parameter
 */
record ColumnType(FieldType field, UnaryOperator<String> selector, Reader reader, boolean comparable) {
    /** Reads a cell of the current row. */
    interface Reader {
        JsonNode read(ResultSet row, int column) throws SQLException;
    }

    static final ColumnType TEXT = parsed(Kind.TEXT, StringNode::valueOf);
    static final ColumnType DOUBLE = parsed(Kind.NUMBER, Cells::floating);
    static final ColumnType DECIMAL = parsed(Kind.NUMBER, Cells::decimal).ordered();
    static final ColumnType BIG_INTEGER = parsed(Kind.INTEGER, Cells::integer).ordered();
    static final ColumnType JSON = parsed(Cells.JSON_TYPE, Cells::json);
    static final ColumnType LONG = of(Kind.INTEGER, (row, column) -> {
                long value = row.getLong(column);
                return row.wasNull() ? NullNode.getInstance() : LongNode.valueOf(value);
            })
            .ordered();
    static final ColumnType BINARY = of(Kind.TEXT, (row, column) -> {
        byte[] bytes = row.getBytes(column);
        return bytes == null ? NullNode.getInstance() : Cells.binary(bytes);
    });

    private static final int MOST_DIGITS = 1000;

    private static final Set<Kind> QUANTITIES =
            Set.of(Kind.INTEGER, Kind.NUMBER, Kind.DATE, Kind.DATE_TIME, Kind.LOCAL_DATE_TIME);

    static ColumnType of(Kind kind, Reader reader) {
        return new ColumnType(FieldType.of(kind), UnaryOperator.identity(), reader, false);
    }

    /** A type that is read from the database's own spelling, which no driver rounds or moves to another zone. */
    static ColumnType parsed(Kind kind, Function<String, JsonNode> parser) {
        return parsed(FieldType.of(kind), parser);
    }

    static ColumnType parsed(FieldType field, Function<String, JsonNode> parser) {
        return new ColumnType(
                field,
                UnaryOperator.identity(),
                (row, column) -> {
                    String text = row.getString(column);
                    return text == null ? NullNode.getInstance() : parser.apply(text);
                },
                false);
    }

    ColumnType selecting(UnaryOperator<String> expression) {
        return new ColumnType(field, expression, reader, comparable);
    }

    /** The type with a declared precision and scale, unless they are missing or odd. */
    ColumnType withDigits(int precision, int scale) {
        return precision > 0 && precision <= MOST_DIGITS && scale >= 0 && scale <= precision
                ? new ColumnType(field.withDigits(precision, scale), selector, reader, comparable)
                : this;
    }

    ColumnType withDigitsOf(ResultSet result, int column) throws SQLException {
        return withDigits(
                result.getMetaData().getPrecision(column), result.getMetaData().getScale(column));
    }

    boolean isTime() {
        return is(Kind.DATE) || is(Kind.DATE_TIME) || is(Kind.LOCAL_DATE_TIME);
    }

    ColumnType ordered() {
        return new ColumnType(field, selector, reader, true);
    }

    boolean is(Kind kind) {
        return field.kinds().equals(List.of(kind));
    }

    /** Whether it holds numbers or times, which sort alike everywhere. Text does not. */
    boolean isQuantity() {
        return comparable && QUANTITIES.stream().anyMatch(this::is);
    }

    /** Empty for a value of another kind, such as an infinite date. */
    Optional<Object> parameter(JsonNode value) {
        Kind kind = field.kinds().get(0);
        if (kind == Kind.INTEGER || kind == Kind.NUMBER) {
            if (!value.isNumber() || Json.isNonFinite(value)) {
                return Optional.empty();
            }
            return value.isIntegralNumber() && value.canConvertToLong()
                    ? Optional.of(value.longValue())
                    : Optional.of(value.decimalValue());
        }
        if (kind == Kind.TEXT) {
            return value.stringValueOpt().map(text -> text);
        }
        return value.stringValueOpt()
                .map(Temporals::instant)
                .map(instant -> instant.atOffset(ZoneOffset.UTC))
                .map(time -> switch (kind) {
                    case DATE -> time.toLocalDate();
                    case LOCAL_DATE_TIME -> time.toLocalDateTime();
                    default -> time;
                });
    }
}
