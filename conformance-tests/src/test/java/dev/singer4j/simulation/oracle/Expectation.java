package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Kind;
import dev.singer4j.simulation.model.Snapshot;
import dev.singer4j.simulation.model.Stream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What one stream's tables must hold, from run to run. */
final class Expectation {
    private final Stream stream;
    private final Destination destination;
    private final RowRule rule;
    private final KeptVersions versions = new KeptVersions();

    /** The columns that the source last offered. */
    private Map<String, Kind> declared = Map.of();

    /** Those that a whole run has loaded, and that have not changed since. */
    private Map<String, Kind> settled = Map.of();

    private boolean bookmarked;

    Expectation(Stream stream, Destination destination) {
        this.stream = stream;
        this.destination = destination;
        rule = stream.method() == Stream.Method.APPEND ? new AppendedRows() : new CurrentRows(stream);
    }

    List<String> differences(List<Snapshot> offers, boolean complete, StoredTable stored) {
        if (!offers.isEmpty() && (complete || declared.isEmpty())) {
            settled = new HashMap<>(offers.get(0).columns());
        }
        offers.forEach(this::follow);

        List<String> differences = new ArrayList<>(stored.orphans());
        settled.forEach((column, kind) -> {
            if (stored.hasValuesIn(column) && !stored.types().get(column).matches(destination.typesOf(kind))) {
                differences.add("the column " + column + " has the type "
                        + stored.types().get(column) + ", and holds a " + kind);
            }
        });
        differences.addAll(
                rule.differences(new Window(offers, complete, settled.keySet(), bookmarked), stored.live(settled)));
        if (stream.method() == Stream.Method.SCD2) {
            differences.addAll(versions.differences(stored.all(settled)));
        }
        bookmarked |=
                complete && offers.stream().noneMatch(offer -> offer.rows().isEmpty());
        return differences;
    }

    /** Every change of type in the simulation keeps the stored values, but for giving times a zone, which may be any. */
    private void follow(Snapshot offer) {
        Map<String, Kind> columns = offer.columns();
        settled.entrySet().retainAll(columns.entrySet());
        rule.keepOnly(columns.keySet().stream()
                .filter(column -> columns.get(column) != Kind.INSTANT || declared.get(column) == Kind.INSTANT)
                .collect(Collectors.toSet()));
        if ((!declared.isEmpty() && !declared.equals(columns))
                || !offer.superseded().isEmpty()) {
            versions.allowRepeats();
        }
        declared = columns;
    }
}
