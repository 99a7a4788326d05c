package dev.singer4j.check;

import static java.util.Objects.requireNonNull;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.internal.ChildProcess;
import dev.singer4j.protocol.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Runs a tap under test with its config, a catalog and a state, and compares each run with the first. */
final class TapRuns {
    final Subject subject;
    final Findings findings;

    private final List<String> configArguments;
    private final int recordLimit;
    private String catalogFlag = "--catalog";
    private Optional<Catalog> catalog = Optional.empty();
    private @Nullable Extract baseline;
    private @Nullable List<Extract.Row> stableRows;

    TapRuns(Subject subject, List<String> configArguments, int recordLimit, Findings findings) {
        this.subject = subject;
        this.configArguments = configArguments;
        this.recordLimit = recordLimit;
        this.findings = findings;
    }

    Subject.Printed discover() {
        return subject.run(
                "discovery",
                Stream.concat(configArguments.stream(), Stream.of("--discover")).toList());
    }

    /** Runs the tap whole, and finds out how it takes its catalog. A tap of singer-python's family may ignore --catalog. */
    Extract establishBaseline(Optional<Catalog> selected, Runnable beforeEachTry) {
        catalog = selected;
        beforeEachTry.run();
        Extract first = sync("first run");
        if (first.rows.isEmpty() && catalog.isPresent() && !first.limited()) {
            beforeEachTry.run();
            Extract second = sync("first run", "--properties", catalog, Json.object(), process -> {});
            if (!second.rows.isEmpty()) {
                wantsProperties("With --catalog it sent no record, and with --properties " + second.rows.size() + ".");
                first = second;
            }
        }
        if (first.rows.isEmpty()) {
            throw subject.cannotCheck("sent no record, and " + first.ending());
        }
        baseline = first;
        return first;
    }

    void wantsProperties(String evidence) {
        catalogFlag = "--properties";
        findings.add(Rule.SELECT_FLAG, "selection", evidence);
    }

    Extract baseline() {
        return requireNonNull(baseline);
    }

    Extract sync(String step) {
        return resume(step, Json.object());
    }

    Extract resume(String step, JsonNode state) {
        return sync(step, catalogFlag, catalog, state, process -> {});
    }

    Extract signalled(String step, Consumer<ChildProcess> atFirstRecord) {
        return sync(step, catalogFlag, catalog, Json.object(), atFirstRecord);
    }

    Extract select(String step, Catalog chosen) {
        return sync(step, catalogFlag, Optional.of(chosen), Json.object(), process -> {});
    }

    /** Empty if that is the flag in use already. */
    Optional<Extract> selectByProperties(String step, Catalog chosen) {
        return catalogFlag.equals("--catalog")
                ? Optional.of(sync(step, "--properties", Optional.of(chosen), Json.object(), process -> {}))
                : Optional.empty();
    }

    private Extract sync(
            String step, String flag, Optional<Catalog> chosen, JsonNode state, Consumer<ChildProcess> atFirstRecord) {
        List<String> arguments = new ArrayList<>(configArguments);
        chosen.ifPresent(given ->
                arguments.addAll(List.of(flag, subject.scratch.write("catalog.json", Json.text(given.toJson())))));
        if (!state.equals(Json.object())) {
            arguments.addAll(List.of("--state", subject.scratch.write("state.json", Json.text(state))));
        }
        Extract extract = new Extract(step, subject, recordLimit);
        extract.take(arguments, state, findings, atFirstRecord);
        return extract;
    }

    /** Whether a run that nothing disturbed went to its end. If not, that is a finding, and the rules are left untried. */
    boolean finished(Extract run, Rule... rules) {
        if (!run.limited()) {
            findings.tried(Rule.EXIT_SYNC);
        }
        if (!run.finished()) {
            findings.untried("In the " + run.step + ", the tap " + run.ending(), rules);
            if (!run.limited()) {
                findings.add(Rule.EXIT_SYNC, run.step, "The tap " + run.ending());
            }
        }
        return run.finished();
    }

    /**
     * The first run's records that are not among those delivered. Before any is called lost, the tap runs whole once more:
     * a record that is gone from that run too has left the source, or differs each time.
     */
    List<Extract.Row> lost(List<Extract.Row> delivered, Rule rule) {
        if (Extract.without(baseline().rows, delivered).isEmpty()) {
            findings.tried(rule);
            return List.of();
        }
        List<Extract.Row> stable = stableRows();
        if (stable.size() < baseline().rows.size()) {
            findings.untried(
                    (baseline().rows.size() - stable.size()) + " records differ between plain runs, and were left out.",
                    rule);
        }
        if (!stable.isEmpty()) {
            findings.tried(rule);
        }
        return Extract.without(stable, delivered);
    }

    /** Runs the tap the first time that it is called, so no fault may be set then. */
    private List<Extract.Row> stableRows() {
        if (stableRows == null) {
            Set<Extract.Row> gone = new HashSet<>(Extract.without(baseline().rows, sync("control run").rows));
            stableRows =
                    baseline().rows.stream().filter(row -> !gone.contains(row)).toList();
        }
        return stableRows;
    }

    /** The first run's records that neither came before a run's state nor after resuming from it. */
    List<Extract.Row> lostByResuming(Extract run, Extract.State state, Extract resumed, Rule rule) {
        return lost(
                Stream.concat(run.rows.subList(0, state.rowsBefore()).stream(), resumed.rows.stream())
                        .toList(),
                rule);
    }

    String describe(List<Extract.Row> rows) {
        return rows.size() + " of " + baseline().rows.size() + " records, such as that of '"
                + rows.get(0).stream().rules.name + "' on line " + rows.get(0).line() + " of the first run";
    }
}
