package dev.singer4j.tapsql;

import dev.singer4j.schema.ContentHash;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A hash of a row's values, whose sum over many rows shows whether any has changed. It is cheap enough for every row. */
final class RowDigest {
    private static final long ODD = 0x9E3779B97F4A7C15L;

    private RowDigest() {}

    static long of(ObjectNode row) {
        long hash = 0;
        for (JsonNode cell : row) {
            hash = (hash + cell(cell)) * ODD;
            hash ^= hash >>> Integer.SIZE;
        }
        return hash;
    }

    private static long cell(JsonNode cell) {
        if (cell.isString()) {
            return ContentHash.of(cell.stringValue());
        }
        if (cell.isDouble()) {
            return Double.doubleToLongBits(cell.doubleValue());
        }
        return cell.isBigDecimal() ? ContentHash.of(cell.decimalValue().toString()) : ContentHash.of(cell);
    }
}
