package dev.singer4j.schema;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.singer4j.protocol.Json;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * A hash of what a value says: field order, null fields and the spelling of numbers make no difference. It is stored in
 * states and tables, so it must never change.
 *
 * @hidden
 */
public final class ContentHash {
    private static final Hasher64 HASHER = Hashing.komihash5_0();

    private ContentHash() {}

    public static long of(JsonNode value) {
        return switch (value.getNodeType()) {
            case OBJECT -> ofObject(value);
            case ARRAY -> ofArray(value);
            case STRING, BINARY, POJO -> combine(3, of(value.asString()));
            case NUMBER -> ofNumber(value);
            case BOOLEAN -> combine(4, value.booleanValue() ? 1 : 0);
            case NULL, MISSING -> 0;
        };
    }

    public static long of(String text) {
        return HASHER.hashCharsToLong(text);
    }

    /** The hash as 16 hexadecimal digits. */
    public static String hex(JsonNode value) {
        return HexFormat.of().toHexDigits(of(value));
    }

    public static long combine(long first, long second) {
        return HASHER.hashLongLongToLong(first, second);
    }

    private static long ofObject(JsonNode object) {
        long sum = 0;
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (!Json.isAbsent(field.getValue())) {
                sum += combine(of(field.getKey()), of(field.getValue()));
            }
        }
        return combine(1, sum);
    }

    private static long ofArray(JsonNode array) {
        long hash = 2;
        for (JsonNode element : array) {
            hash = combine(hash, of(element));
        }
        return hash;
    }

    private static long ofNumber(JsonNode number) {
        if (number.isInt() || number.isLong()) {
            return combine(5, number.longValue());
        }
        if (Json.isNonFinite(number)) {
            return combine(6, Double.doubleToLongBits(number.doubleValue()));
        }
        BigDecimal exact = number.decimalValue().stripTrailingZeros();
        if (exact.scale() <= 0
                && exact.precision() - (long) exact.scale() <= 19
                && exact.toBigInteger().bitLength() < 64) {
            return combine(5, exact.longValue());
        }
        return combine(
                combine(7, exact.scale()),
                HASHER.hashBytesToLong(exact.unscaledValue().toByteArray()));
    }
}
