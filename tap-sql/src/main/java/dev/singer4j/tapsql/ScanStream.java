package dev.singer4j.tapsql;

import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.TapStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a relation in one statement: whole, or from its bookmark on. */
final class ScanStream extends TapStream {
    private final Extract extract;
    private final Optional<CursorOrder> order;

    private ScanStream(StreamDefinition definition, Extract extract, Optional<CursorOrder> order) {
        super(definition);
        this.extract = extract;
        this.order = order;
    }

    static ScanStream of(Extract extract) {
        if (extract.cursor().isEmpty()) {
            return new ScanStream(extract.definition(), extract, Optional.empty());
        }
        Relation relation = extract.relation();
        Column cursor = relation.column(extract.cursor().get());
        Optional<CursorOrder> order = relation.source().cursorOrder(relation, cursor);
        StreamDefinition definition = order.isPresent()
                ? extract.definition().sortedCursor(cursor.name())
                : extract.definition().cursor(cursor.name());
        return new ScanStream(extract.lag().map(units -> definition.lag(units)).orElse(definition), extract, order);
    }

    @Override
    protected TapStream chosenBy(CatalogEntry entry) {
        return extract.chosenBy(entry).stream();
    }

    @Override
    protected Stream<?> records(Slice slice) {
        List<Condition> conditions = new ArrayList<>(extract.share());
        order.map(CursorOrder::bound).ifPresent(bound -> {
            slice.start().flatMap(start -> bound.at(start, true)).ifPresent(conditions::add);
            slice.end().flatMap(end -> bound.at(end, false)).ifPresent(conditions::add);
        });
        return extract.relation()
                .records(conditions, order.map(CursorOrder::expression).stream().toList());
    }
}
