package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Row;
import dev.singer4j.simulation.model.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a run could see of one stream.
 *
 * @param offers the stream as the run began, and after each change during it; none if the source no longer offers it
 * @param complete whether the run had to load all of it, being neither killed nor kept from it
 * @param columns those whose name and type the destination must have by now
 * @param bookmarked whether an earlier run must have left a bookmark. A run without one may read a cursor's table as a snapshot.
 */
record Window(List<Snapshot> offers, boolean complete, Set<String> columns, boolean bookmarked) {
    Set<String> ids() {
        return offers.stream().flatMap(offer -> offer.rows().keySet().stream()).collect(Collectors.toSet());
    }

    /** The versions that a row had. An empty one stands for its absence. */
    List<Optional<Row>> versionsOf(String id) {
        return offers.stream()
                .map(offer -> Optional.ofNullable(offer.rows().get(id)).map(row -> row.only(columns)))
                .distinct()
                .toList();
    }

    List<Optional<Row>> supersededVersionsOf(String id) {
        return offers.stream()
                .flatMap(offer -> offer.superseded().stream())
                .filter(row -> row.id().equals(id))
                .map(row -> Optional.of(row.only(columns)))
                .toList();
    }
}
