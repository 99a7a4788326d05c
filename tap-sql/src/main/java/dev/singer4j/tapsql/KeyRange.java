package dev.singer4j.tapsql;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Some rows of a table, by primary key. The first range has no start and the last no end, so that together they hold
 * every row, whatever was added since they were cut.
 *
 * @param after the values of the key just before the range, if any
 * @param through the last value of a one-column key
 */
record KeyRange(List<JsonNode> after, Optional<JsonNode> through) {
    private static final KeyRange ALL = new KeyRange(List.of(), Optional.empty());
    private static final int BIG_TABLE_ROWS = 100_000;
    private static final int RANGES = 16;

    /** Cuts a big table with an integer key into equal spans. */
    static List<KeyRange> split(Relation table, List<Column> key) {
        Column column = key.get(0);
        if (key.size() > 1 || !column.type().is(Kind.INTEGER) || !table.source().canSplit()) {
            return List.of(ALL);
        }
        // In SQLite, text in an integer column sorts after every number.
        Condition numbers = Condition.of(column.sql() + " <= " + Long.MAX_VALUE);
        String sorted = " ORDER BY " + column.sql();
        if (table.first(column, numbers, " LIMIT 1 OFFSET " + BIG_TABLE_ROWS).isEmpty()) {
            return List.of(ALL);
        }
        Optional<Long> low =
                table.first(column, numbers, sorted + " LIMIT 1").map(value -> value.longValue(Long.MIN_VALUE));
        Optional<Long> high =
                table.first(column, numbers, sorted + " DESC LIMIT 1").map(value -> value.longValue(Long.MAX_VALUE));
        long step = high.orElse(0L) / RANGES - low.orElse(0L) / RANGES;
        List<KeyRange> ranges = new ArrayList<>();
        List<JsonNode> after = List.of();
        for (int i = 1; i < RANGES && step > 0; i++) {
            JsonNode through = LongNode.valueOf(low.orElse(0L) + i * step);
            ranges.add(new KeyRange(after, Optional.of(through)));
            after = List.of(through);
        }
        ranges.add(new KeyRange(after, Optional.empty()));
        return ranges;
    }

    static KeyRange parse(JsonNode json) {
        return new KeyRange(json.path("after").valueStream().toList(), json.optional("through"));
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object();
        json.putArray("after").addAll(after);
        through.ifPresent(value -> json.set("through", value));
        return json;
    }

    /** Whether the key can still be compared with the bounds. It may have changed type since they were saved. */
    boolean fits(Source source, List<Column> key) {
        return (after.isEmpty() || after.size() == key.size())
                && IntStream.range(0, after.size())
                        .allMatch(i -> source.parameter(key.get(i).type(), after.get(i))
                                .isPresent())
                && through.map(value ->
                                source.parameter(key.get(0).type(), value).isPresent())
                        .orElse(true);
    }

    List<Condition> conditions(Source source, List<Column> key) {
        List<Condition> conditions = new ArrayList<>();
        if (!after.isEmpty()) {
            // Not every database compares rows as a whole, and this form still uses the index.
            int last = key.size() - 1;
            Condition beyond = compare(source, key.get(last), ">", after.get(last));
            for (int i = last - 1; i >= 0; i--) {
                beyond = compare(source, key.get(i), ">=", after.get(i))
                        .and(compare(source, key.get(i), ">", after.get(i)).or(beyond));
            }
            conditions.add(beyond);
        }
        through.map(value -> compare(source, key.get(0), "<=", value))
                .map(condition -> after.isEmpty() ? condition.or(Condition.isNull(key.get(0))) : condition)
                .ifPresent(conditions::add);
        return conditions;
    }

    /** The conditions for the rows that are in none of these ranges. */
    static List<Condition> outside(List<KeyRange> ranges, Source source, List<Column> key) {
        return ranges.stream()
                .map(range -> range.conditions(source, key).stream()
                        .reduce(Condition.of("1 = 1"), Condition::and)
                        .negated())
                .toList();
    }

    private static Condition compare(Source source, Column column, String operator, JsonNode value) {
        return Condition.of(
                source.keyOrder(column) + " " + operator + " ?",
                source.parameter(column.type(), value).orElseThrow());
    }
}
