package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Row;
import dev.singer4j.simulation.model.Stream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The rule of merge, replace and scd2: one live row for each of the source's, in a version that it had during the run. */
final class CurrentRows implements RowRule {
    private final Stream stream;
    private Map<String, Row> held = new HashMap<>();

    CurrentRows(Stream stream) {
        this.stream = stream;
    }

    @Override
    public List<String> differences(Window window, List<Row> stored) {
        Map<String, Row> found = Row.byId(stored);
        Set<String> ids = new TreeSet<>(window.ids());
        ids.addAll(found.keySet());
        ids.addAll(held.keySet());

        List<String> differences = new ArrayList<>();
        Map<String, Row> nowHeld = new HashMap<>();
        for (String id : ids) {
            Optional<Row> row = Optional.ofNullable(found.get(id));
            List<Optional<Row>> permitted = permitted(id, window);
            permitted.stream()
                    .filter(version -> (version.isPresent() && row.isPresent())
                            ? version.get().agreesWith(row.get())
                            : version.isEmpty() && row.isEmpty())
                    .findFirst()
                    .ifPresentOrElse(
                            version -> version.ifPresent(matched -> nowHeld.put(id, matched)),
                            () -> differences.add("row " + id + " is " + describe(List.of(row))
                                    + "\n        and should be " + describe(permitted)));
        }
        held = nowHeld;
        return differences;
    }

    private List<Optional<Row>> permitted(String id, Window window) {
        List<Optional<Row>> versions = window.versionsOf(id);
        Optional<Row> asBefore = Optional.ofNullable(held.get(id));
        boolean changed = versions.size() > 1;
        boolean deleted = versions.contains(Optional.<Row>empty());

        List<Optional<Row>> permitted = new ArrayList<>();
        if (!window.complete()) {
            permitted.add(asBefore);
        }
        versions.stream()
                .filter(version -> version.isPresent() || stream.seesDeletes() || !window.bookmarked())
                .forEach(permitted::add);
        // A cursor cannot see a delete, and an edit can move a row past the place where the run ends.
        if (!stream.seesDeletes() && (deleted || changed)) {
            permitted.add(asBefore);
        }
        if (!window.complete() || changed) {
            permitted.addAll(window.supersededVersionsOf(id));
        }
        return permitted;
    }

    private static String describe(List<Optional<Row>> versions) {
        return versions.stream()
                .map(version -> version.map(Row::toString).orElse("absent"))
                .distinct()
                .collect(Collectors.joining(" or "));
    }

    @Override
    public void keepOnly(Set<String> columns) {
        held.replaceAll((id, row) -> row.only(columns));
    }
}
