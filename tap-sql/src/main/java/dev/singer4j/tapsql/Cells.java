package dev.singer4j.tapsql;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BigIntegerNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.DoubleNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.StringNode;

/** Turns a database's spelling of a value into JSON. What has no exact form there stays the text that it was. */
final class Cells {
    /** Declared without fields, so that targets keep a document whole. */
    static final FieldType JSON_TYPE = new FieldType(
            List.of(Kind.OBJECT, Kind.ARRAY, Kind.TEXT, Kind.NUMBER, Kind.BOOLEAN), false, true, null, null);

    /** Readers of JSON refuse numbers that are much longer. */
    private static final int LONGEST_NUMBER = 990;

    private static final int DATE_LENGTH = 10;

    /** Bytes as base64, told apart from text that only looks the same. */
    static final class Binary extends StringNode {
        private Binary(byte[] bytes) {
            super(Base64.getEncoder().encodeToString(bytes));
        }
    }

    private Cells() {}

    static JsonNode binary(byte[] bytes) {
        return new Binary(bytes);
    }

    static JsonNode integer(String text) {
        BigInteger value = new BigInteger(text);
        return value.bitLength() < Long.SIZE ? LongNode.valueOf(value.longValue()) : BigIntegerNode.valueOf(value);
    }

    static JsonNode floating(String text) {
        return DoubleNode.valueOf(Double.parseDouble(text));
    }

    /** The shortest number that gives this single-precision one back: 0.1, not 0.10000000149. */
    static JsonNode single(float value) {
        return floating(NumberOutput.toString(value, true));
    }

    static JsonNode decimal(String text) {
        if (text.length() > LONGEST_NUMBER) {
            return StringNode.valueOf(text);
        }
        boolean finite = !Character.isLetter(text.charAt(text.length() - 1));
        return finite ? DecimalNode.valueOf(new BigDecimal(text)) : floating(text);
    }

    static JsonNode json(String text) {
        try {
            JsonNode value = Json.parse(text);
            // The record is one level more.
            return depth(value) < Json.MAX_DEPTH ? value : StringNode.valueOf(text);
        } catch (JacksonException | NumberFormatException e) {
            return StringNode.valueOf(text);
        }
    }

    private static int depth(JsonNode value) {
        int deepest = 0;
        for (JsonNode part : value) {
            deepest = Math.max(deepest, depth(part));
        }
        return value.isContainer() ? deepest + 1 : 0;
    }

    /** SQL's {@code 2026-03-01 10:00:00} as ISO 8601, with {@code zone} in place of its ending {@code sqlZone}. */
    static JsonNode dateTime(String text, String sqlZone, String zone) {
        int end = text.length() - sqlZone.length();
        if (!text.endsWith(sqlZone)
                || end <= DATE_LENGTH
                || text.endsWith("BC")
                || Temporals.date(text.substring(0, DATE_LENGTH)) == null) {
            return StringNode.valueOf(text);
        }
        StringBuilder iso = new StringBuilder(end + zone.length()).append(text);
        iso.setLength(end);
        iso.setCharAt(DATE_LENGTH, 'T');
        return StringNode.valueOf(iso.append(zone).toString());
    }
}
