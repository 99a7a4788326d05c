package dev.singer4j.check;

import dev.singer4j.internal.ChildProcess;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What was read back of one feed. Values are looked for in every column, since each target names them in its own way. */
final class StoredRows {
    private static final Pattern TAG = Pattern.compile("row-\\d+");

    private final List<ObjectNode> all;
    private final Map<String, List<ObjectNode>> byTag = new HashMap<>();

    StoredRows(List<ObjectNode> rows) {
        all = rows.stream()
                .filter(row -> row.propertyStream()
                        .noneMatch(column -> column.getKey().equalsIgnoreCase("_sdc_deleted_at")
                                && !column.getValue().isNull()))
                .toList();
        for (ObjectNode row : all) {
            leaves(row)
                    .map(JsonNode::asString)
                    .filter(TAG.asMatchPredicate())
                    .distinct()
                    .forEach(tag ->
                            byTag.computeIfAbsent(tag, key -> new ArrayList<>()).add(row));
        }
    }

    /** Reads JSON Lines. A killed target may leave half a line, which is no row. */
    static List<ObjectNode> read(InputStream in) {
        List<ObjectNode> rows = new ArrayList<>();
        ChildProcess.readLines(in, StreamInspector.MAX_LINE_BYTES, line -> {
            if (Subject.json(line).orElse(null) instanceof ObjectNode row) {
                rows.add(row);
            }
        });
        return rows;
    }

    /** The scalars in a value, also those inside JSON that is stored as text. */
    private static Stream<JsonNode> leaves(JsonNode value) {
        if (value.isContainer()) {
            return value.valueStream().flatMap(StoredRows::leaves);
        }
        boolean mayBeJson = value.stringValue("").matches("(?s)[\\[{\"].*");
        return Stream.concat(
                Stream.of(value),
                mayBeJson ? Subject.json(value.stringValue()).stream().flatMap(StoredRows::leaves) : Stream.empty());
    }

    int count(String tag) {
        return byTag.getOrDefault(tag, List.of()).size();
    }

    int count(ObjectNode record) {
        return count(record.path(Feed.TAG).asString());
    }

    /** How a record's stored row differs from it. */
    List<String> changes(ObjectNode record) {
        List<String> changes = new ArrayList<>();
        for (ObjectNode row : byTag.getOrDefault(record.path(Feed.TAG).asString(), List.of())) {
            record.forEachEntry((field, value) -> {
                if (!holds(row, field, value)) {
                    changes.add("'" + field + "' was sent as " + Json.text(value) + ", and the row is " + Json.text(row)
                            + ".");
                }
            });
        }
        return changes;
    }

    private boolean holds(ObjectNode row, String field, JsonNode value) {
        if (value.isNull()) {
            return Json.isAbsent(row.path(field));
        }
        // Parts of an object or list may be in other tables.
        List<ObjectNode> places = value.isContainer() ? all : List.of(row);
        return leaves(value)
                .allMatch(leaf -> places.stream().flatMap(StoredRows::leaves).anyMatch(stored -> same(leaf, stored)));
    }

    private static boolean same(JsonNode sent, JsonNode stored) {
        if (stored.isNull()) {
            return false;
        }
        if (sent.isBoolean()) {
            return stored.asString().matches(sent.booleanValue() ? "(?i)true|t|1" : "(?i)false|f|0");
        }
        if (sent.isNumber()) {
            BigDecimal number = Kind.decimal(stored.asString());
            return number != null && number.compareTo(sent.decimalValue()) == 0;
        }
        Instant instant = Temporals.instant(sent.asString());
        return instant == null ? sent.equals(stored) : instant.equals(Temporals.instant(stored.asString()));
    }
}
