package dev.singer4j.sql;

import dev.singer4j.protocol.Json;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.DoubleNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** Reads a column's values back as the JSON that would store them again. */
final class StoredValues {
    private StoredValues() {}

    /** What to select. A driver may shift a time through the machine's zone, and a database may round a number that it prints. */
    static String expression(String column, ColumnType type) {
        return type.isNumeric() ? column : "CAST(" + column + " AS TEXT)";
    }

    /** Takes what the driver gives for an {@link #expression}. */
    static JsonNode toJson(@Nullable Object selected, ColumnType type) {
        if (selected == null) {
            return NullNode.getInstance();
        }
        String text = selected.toString();
        return switch (type.family()) {
            case BOOLEAN -> BooleanNode.valueOf(text.equals("1") || text.equals("true"));
            case INTEGER, NUMBER, DECIMAL -> number(selected, type);
            case TEXT -> StringNode.valueOf(text);
            case JSON, RAW -> Json.parse(text);
            case DATE, TIME, TIMESTAMP, LOCAL_TIMESTAMP -> {
                Object time = type.read(StringNode.valueOf(text));
                yield StringNode.valueOf(time == null ? text : Encodings.toIsoText(time));
            }
        };
    }

    private static JsonNode number(Object selected, ColumnType type) {
        if (selected instanceof Double binary && !Double.isFinite(binary)) {
            return DoubleNode.valueOf(binary);
        }
        BigDecimal number = new BigDecimal(
                        selected instanceof Double binary ? NumberOutput.toString(binary, true) : selected.toString())
                .stripTrailingZeros();
        return DecimalNode.valueOf(number.setScale(Math.max(number.scale(), type.scale())));
    }
}
