package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The rule of append: each version that a run could see is there once, or twice if the source has a twin, and stays. */
final class AppendedRows implements RowRule {
    /** All that is known of the rows of one revision. */
    private static final class Revision {
        final Set<String> everOffered = new HashSet<>();
        final Set<String> owed = new HashSet<>();

        /** How the rows may read: as they were stored, or as this run saw them. */
        List<Row> readings = new ArrayList<>();

        int stored;
    }

    private final Map<String, Revision> revisions = new TreeMap<>();

    @Override
    public List<String> differences(Window window, List<Row> stored) {
        for (String id : window.ids()) {
            List<Optional<Row>> versions = window.versionsOf(id);
            versions.stream().flatMap(Optional::stream).forEach(row -> {
                Revision revision = revisionOf(row);
                revision.everOffered.add(id);
                revision.readings.add(row);
                if (window.complete() && versions.size() == 1) {
                    revision.owed.add(id);
                }
            });
        }
        stored.forEach(this::revisionOf);

        Map<String, List<Row>> found = stored.stream().collect(Collectors.groupingBy(Row::revision));
        List<String> differences = new ArrayList<>();
        revisions.forEach((name, revision) -> {
            List<Row> rows = found.getOrDefault(name, List.of());
            int fewest = Math.max(revision.owed.size(), window.bookmarked() ? revision.stored : 0);
            int most = revision.everOffered.size();
            if (rows.size() < fewest || rows.size() > most) {
                differences.add("revision " + name + " is there " + rows.size() + " times, and should be "
                        + (rows.size() > most ? most : fewest) + " times: "
                        + (rows.isEmpty() ? revision.readings : rows)
                                .stream().distinct().toList());
            }
            List<Row> matched = new ArrayList<>();
            for (Row row : rows) {
                revision.readings.stream()
                        .filter(row::agreesWith)
                        .findFirst()
                        .ifPresentOrElse(
                                matched::add,
                                () -> differences.add("a row is " + row + "\n        and should be one of "
                                        + revision.readings.stream().distinct().toList()));
            }
            revision.readings = matched;
            revision.stored = rows.size();
        });
        return differences;
    }

    private Revision revisionOf(Row row) {
        return revisions.computeIfAbsent(row.revision(), name -> new Revision());
    }

    @Override
    public void keepOnly(Set<String> columns) {
        revisions.values().forEach(revision -> revision.readings.replaceAll(row -> row.only(columns)));
    }
}
