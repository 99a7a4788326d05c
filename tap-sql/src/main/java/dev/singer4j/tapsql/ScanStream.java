package dev.singer4j.tapsql;

import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.Survey;
import dev.singer4j.tap.TapStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a relation in one statement: whole, or from its bookmark on. */
final class ScanStream extends TapStream {
    private final Extract extract;
    private final Optional<CursorScan> scan;

    private ScanStream(StreamDefinition definition, Extract extract, Optional<CursorScan> scan) {
        super(definition);
        this.extract = extract;
        this.scan = scan;
    }

    static ScanStream of(Extract extract) {
        if (extract.cursor().isEmpty()) {
            return new ScanStream(extract.definition(), extract, Optional.empty());
        }
        Relation relation = extract.relation();
        Column cursor = relation.column(extract.cursor().get());
        Optional<CursorOrder> order = relation.source().cursorOrder(relation, cursor);
        StreamDefinition plain = extract.definition().origins(relation.origins());
        StreamDefinition definition =
                order.isPresent() ? plain.sortedCursor(cursor.name()) : plain.cursor(cursor.name());
        return new ScanStream(
                extract.lag().map(units -> definition.lag(units)).orElse(definition),
                extract,
                Optional.of(new CursorScan(extract, cursor, order)));
    }

    @Override
    protected TapStream chosenBy(CatalogEntry entry) {
        return extract.chosenBy(entry).stream();
    }

    @Override
    protected Optional<Survey> survey(Survey.Resumption from) {
        return scan.map(own -> new CursorSurvey(own, from));
    }

    @Override
    protected Stream<?> records(Slice slice) {
        extract.checkKeys();
        return scan.isPresent()
                ? scan.get().records(slice, Optional.empty())
                : extract.relation().records(extract.share(), List.of());
    }
}
