package dev.singer4j.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares what a run delivered with the first run. Before a record is called lost or changed, the tap runs whole once
 * more, so no fault may be set: what differs between two plain runs proves nothing.
 */
final class Comparison {
    private final Extract first;
    private final Supplier<Extract> plainRun;
    private final Findings findings;
    private @Nullable Extract control;

    Comparison(Extract first, Supplier<Extract> plainRun, Findings findings) {
        this.first = first;
        this.plainRun = plainRun;
        this.findings = findings;
    }

    /** The first run's records that are not among those delivered. Those that differ each time are only counted. */
    List<Extract.Row> lost(List<Extract.Row> delivered, Rule rule) {
        if (Extract.without(first.rows, delivered).isEmpty()) {
            findings.tried(rule);
            return List.of();
        }
        Extract second = control == null ? plainRun.get() : control;
        control = second;
        List<Extract.Row> varying = Extract.without(first.rows, second.rows);
        Set<Extract.Row> unstable = new HashSet<>(varying);
        List<Extract.Row> stable =
                first.rows.stream().filter(row -> !unstable.contains(row)).toList();
        List<Extract.Row> lost = new ArrayList<>(Extract.without(stable, delivered));
        if (!stable.isEmpty()) {
            findings.tried(rule);
        }
        Map<String, List<Extract.Row>> arrived = byStream(delivered);
        Map<String, List<Extract.Row>> gone = byStream(lost);
        byStream(varying).forEach((stream, rows) -> {
            boolean countable = first.count(stream) == second.count(stream);
            findings.untried(
                    rows.size() + " records of '" + stream + "' differ between plain runs, and were "
                            + (countable ? "only counted." : "left out."),
                    rule);
            if (countable) {
                findings.tried(rule);
                int missing = first.count(stream)
                        - arrived.getOrDefault(stream, List.of()).size()
                        - gone.getOrDefault(stream, List.of()).size();
                lost.addAll(rows.subList(rows.size() - Math.max(0, missing), rows.size()));
            }
        });
        return lost;
    }

    private static Map<String, List<Extract.Row>> byStream(List<Extract.Row> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row.stream().rules.name));
    }

    /** The first run's records that neither came before a run's state nor after resuming from it. */
    List<Extract.Row> lostByResuming(Extract run, Extract.State state, Extract resumed, Rule rule) {
        return lost(
                Stream.concat(run.before(state).stream(), resumed.rows.stream()).toList(), rule);
    }

    /** The first run's records whose key was delivered with other content. */
    List<Extract.Row> changed(List<Extract.Row> delivered) {
        Set<Long> keys = delivered.stream().map(Extract.Row::identity).collect(Collectors.toSet());
        Set<Long> contents = contents(delivered);
        List<Extract.Row> suspects = first.rows.stream()
                .filter(row -> keys.contains(row.identity()) && !contents.contains(row.content()))
                .toList();
        suspects = control == null ? suspects : unchangedIn(control, suspects);
        if (suspects.isEmpty()) {
            return suspects;
        }
        // A new run, since a value such as the hour of extraction may have moved on since the last.
        control = plainRun.get();
        return unchangedIn(control, suspects);
    }

    private static List<Extract.Row> unchangedIn(Extract run, List<Extract.Row> rows) {
        Set<Long> contents = contents(run.rows);
        return rows.stream().filter(row -> contents.contains(row.content())).toList();
    }

    private static Set<Long> contents(List<Extract.Row> rows) {
        return rows.stream().map(Extract.Row::content).collect(Collectors.toSet());
    }

    String describe(List<Extract.Row> rows) {
        return rows.size() + " of " + first.rows.size() + " records, such as that of '"
                + rows.get(0).stream().rules.name + "' on line " + rows.get(0).line() + " of the first run";
    }
}
