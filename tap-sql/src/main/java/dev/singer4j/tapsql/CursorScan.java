package dev.singer4j.tapsql;

import dev.singer4j.state.CursorValue;
import dev.singer4j.tap.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One run's questions to a relation about its replication key. They concern only this shard's rows. */
final class CursorScan {
    private final Extract extract;
    private final Column column;
    private final Optional<CursorOrder> order;
    private @Nullable JsonNode highest;

    CursorScan(Extract extract, Column column, Optional<CursorOrder> order) {
        this.extract = extract;
        this.column = column;
        this.order = order;
    }

    Extract extract() {
        return extract;
    }

    Column column() {
        return column;
    }

    /** Whether the database can sort and filter by it. If not, no value is known before the read. */
    boolean isOrdered() {
        return order.isPresent();
    }

    boolean isKeyed() {
        return !extract.identity().isEmpty();
    }

    /** It is asked for once. */
    Optional<CursorValue> highest() {
        return isOrdered() ? CursorValue.placed(highestCell()) : Optional.empty();
    }

    private JsonNode highestCell() {
        if (highest == null) {
            highest = extract.relation().aggregate("max", column, extract.share());
        }
        return highest;
    }

    /** Whether no row has a value. */
    boolean isEmpty() {
        return highestCell().isNull();
    }

    boolean endsBelow(CursorValue value) {
        return highest()
                .filter(own -> own.isComparableTo(value) && own.compareTo(value) < 0)
                .isPresent();
    }

    Optional<CursorValue> lowest() {
        return CursorValue.placed(extract.relation().aggregate("min", column, extract.share()));
    }

    /** Lets through at least the rows from a value on, and those without one. */
    Optional<Condition> from(CursorValue value) {
        return order.flatMap(known -> known.bound().at(value, true));
    }

    /** Lets through exactly the rows above a number. */
    Condition above(CursorValue number) {
        return Condition.of(
                column.sql() + " > ?",
                extract.relation()
                        .source()
                        .parameter(column.type(), number.json())
                        .orElseThrow());
    }

    Stream<ObjectNode> rowsAt(CursorValue value) {
        Optional<Condition> near = order.flatMap(known -> known.near().apply(value));
        return near.isEmpty()
                ? Stream.empty()
                : rows(near.stream(), List.of())
                        .filter(row -> compare(row, value).equals(Optional.of(0)));
    }

    /** Whether a row below a value meets a condition. */
    boolean hasRowBelow(CursorValue value, Condition condition) {
        Optional<Condition> upTo = order.flatMap(known -> known.bound().at(value, false));
        try (Stream<ObjectNode> rows = rows(Stream.concat(Stream.of(condition), upTo.stream()), List.of())) {
            return rows.anyMatch(row -> compare(row, value).orElse(0) < 0);
        }
    }

    private Optional<Integer> compare(ObjectNode row, CursorValue value) {
        return CursorValue.placed(row.path(column.name()))
                .filter(value::isComparableTo)
                .map(own -> own.compareTo(value));
    }

    /** The rows of a slice that also meet a condition, in order if there is one. */
    Stream<ObjectNode> records(Slice slice, Optional<Condition> narrower) {
        Optional<Condition> upTo =
                order.flatMap(known -> slice.end().flatMap(end -> known.bound().at(end, false)));
        return rows(
                Stream.of(slice.start().flatMap(this::from), upTo, narrower).flatMap(Optional::stream),
                order.map(CursorOrder::expression).stream().toList());
    }

    private Stream<ObjectNode> rows(Stream<Condition> conditions, List<String> sorted) {
        List<Condition> all = new ArrayList<>(extract.share());
        conditions.forEach(all::add);
        return extract.relation().records(all, sorted);
    }
}
