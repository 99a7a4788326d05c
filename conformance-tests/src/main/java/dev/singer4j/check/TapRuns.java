package dev.singer4j.check;

import static java.util.Objects.requireNonNull;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.internal.ChildProcess;
import dev.singer4j.protocol.Json;
import java.util.ArrayList;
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
    private @Nullable Comparison comparison;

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
        if (first.rows.isEmpty() && !first.sourceIsEmpty() && catalog.isPresent() && !first.limited()) {
            beforeEachTry.run();
            Extract second = sync("first run", "--properties", catalog, Json.object(), process -> {});
            if (!second.rows.isEmpty()) {
                wantsProperties("With --catalog it sent no record, and with --properties " + second.rows.size() + ".");
                first = second;
            }
        }
        if (first.rows.isEmpty() && !first.sourceIsEmpty()) {
            throw subject.cannotCheck("sent no record, and " + first.ending());
        }
        baseline = first;
        comparison = new Comparison(first, () -> sync("control run"), findings);
        return first;
    }

    void wantsProperties(String evidence) {
        catalogFlag = "--properties";
        findings.add(Rule.SELECT_FLAG, "selection", evidence);
    }

    Extract baseline() {
        return requireNonNull(baseline);
    }

    Comparison comparison() {
        return requireNonNull(comparison);
    }

    boolean hasConfig() {
        return !configArguments.isEmpty();
    }

    /** Runs from a state that the tap did not write, so the stream rules do not count. */
    Extract probe(String step, JsonNode state) {
        Extract extract = new Extract(step, subject, recordLimit);
        extract.take(arguments(catalogFlag, catalog, state), state, new Findings(Set.of()), process -> {});
        return extract;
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
        Extract extract = new Extract(step, subject, recordLimit);
        extract.take(arguments(flag, chosen, state), state, findings, atFirstRecord);
        return extract;
    }

    private List<String> arguments(String flag, Optional<Catalog> chosen, JsonNode state) {
        List<String> arguments = new ArrayList<>(configArguments);
        chosen.ifPresent(given ->
                arguments.addAll(List.of(flag, subject.scratch.write("catalog.json", Json.text(given.toJson())))));
        if (!state.equals(Json.object())) {
            arguments.addAll(List.of("--state", subject.scratch.write("state.json", Json.text(state))));
        }
        return arguments;
    }

    /** Whether a run that nothing disturbed went to its end. If not, that is a finding, and the rules are left untried. */
    boolean finished(Extract run, Rule... rules) {
        if (!run.limited()) {
            findings.tried(Rule.EXIT_SYNC);
        }
        if (!run.finished()) {
            findings.unfinished("In the " + run.step + ", the tap " + run.ending(), rules);
        }
        if (run.failed()) {
            findings.add(Rule.EXIT_SYNC, run.step, "The tap " + run.ending());
        } else if (run.timedOut()) {
            findings.warn(
                    Rule.EXIT_SYNC, run.step, "The tap " + run.ending() + " If it is only slow, raise --timeout.");
        }
        return run.finished();
    }
}
