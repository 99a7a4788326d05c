package dev.singer4j.schema;

import dev.singer4j.protocol.Json;
import java.math.BigDecimal;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Stand-ins for the numbers that the validating library cannot judge. It takes NaN and the infinities for values of no
 * type, and would write out 1e999999999 in full to divide it. NaN counts as infinity, as it does in databases.
 */
final class TameNumbers {
    /** Beyond every number that is written without an exponent. */
    private static final int MAX_SCALE = 2000;

    private TameNumbers() {}

    /** The tree itself if it has no such number, or else a copy. */
    static JsonNode of(JsonNode value) {
        return hasWild(value) ? tame(value) : value;
    }

    private static boolean hasWild(JsonNode value) {
        if (!value.isContainer()) {
            return Json.isNonFinite(value)
                    || (value.isBigDecimal() && Math.abs(value.decimalValue().scale()) > MAX_SCALE);
        }
        for (JsonNode inner : value) {
            if (hasWild(inner)) {
                return true;
            }
        }
        return false;
    }

    private static JsonNode tame(JsonNode value) {
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.forEachEntry((name, inner) -> copy.set(name, tame(inner)));
            return copy;
        }
        if (value.isArray()) {
            ArrayNode copy = Json.array();
            value.forEach(inner -> copy.add(tame(inner)));
            return copy;
        }
        if (Json.isNonFinite(value)) {
            BigDecimal vast = BigDecimal.TEN.pow(2 * MAX_SCALE).add(new BigDecimal("0.5"));
            return DecimalNode.valueOf(value.doubleValue() < 0 ? vast.negate() : vast);
        }
        if (!hasWild(value)) {
            return value;
        }
        BigDecimal number = value.decimalValue();
        return DecimalNode.valueOf(new BigDecimal(number.unscaledValue(), Integer.signum(number.scale()) * MAX_SCALE));
    }
}
