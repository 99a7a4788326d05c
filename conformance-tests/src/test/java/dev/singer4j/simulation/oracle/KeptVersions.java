package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What scd2 promises beyond its live rows: a version stays, and an unchanged row gets no second one. */
final class KeptVersions {
    private Set<String> kept = Set.of();
    private boolean mayRepeat;

    /** A row that has other columns, or that the source holds in several versions, may rightly get another. */
    void allowRepeats() {
        mayRepeat = true;
    }

    List<String> differences(List<Row> versions) {
        List<String> differences = new ArrayList<>();
        Set<String> found = new HashSet<>();
        for (Row version : versions) {
            if (!found.add(version.revision()) && !mayRepeat) {
                differences.add("an unchanged row has a second version: " + version);
            }
        }
        kept.stream()
                .filter(revision -> !found.contains(revision))
                .forEach(revision -> differences.add("the version of revision " + revision + " has gone"));
        kept = found;
        return differences;
    }
}
