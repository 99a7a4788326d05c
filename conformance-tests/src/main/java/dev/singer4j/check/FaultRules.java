package dev.singer4j.check;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The rules on what an HTTP tap does when its API misbehaves: it may recover or fail, but not lose rows. */
final class FaultRules {
    static final Map<Rule, Integer> STATUSES = Collections.unmodifiableMap(new EnumMap<>(
            Map.of(Rule.HTTP_429, 429, Rule.HTTP_5XX, 503, Rule.HTTP_401, 401, Rule.HTTP_CUT, FaultProxy.CUT_BODY)));
    private static final int MAX_SHAPES = 4;

    private final TapRuns runs;
    private final Comparison comparison;
    private final FaultProxy proxy;
    private final List<FaultProxy.Call> calls;

    /** {@code calls} has one of each shape, the weightiest first. */
    FaultRules(TapRuns runs, FaultProxy proxy, List<FaultProxy.Call> calls) {
        this.runs = runs;
        this.comparison = runs.comparison();
        this.proxy = proxy;
        this.calls = calls;
    }

    static Rule[] rules() {
        return STATUSES.keySet().toArray(Rule[]::new);
    }

    void check() {
        if (calls.size() > MAX_SHAPES) {
            runs.findings.untried(
                    "Requests to " + MAX_SHAPES + " of " + calls.size() + " paths were spoiled.", rules());
        }
        STATUSES.forEach((rule, status) -> {
            if (runs.findings.wants(rule)) {
                check(rule, new FaultProxy.Fault(status, calls.get(0), false));
                // A cut body cannot ask for a short wait, so a lasting one would only measure the tap's patience.
                boolean lasting =
                        status != FaultProxy.CUT_BODY && check(rule, new FaultProxy.Fault(status, calls.get(0), true));
                calls.stream()
                        .limit(MAX_SHAPES)
                        .skip(1)
                        .forEach(call -> check(rule, new FaultProxy.Fault(status, call, lasting)));
            }
        });
    }

    /** Returns whether the tap ended within the limits. */
    private boolean check(Rule rule, FaultProxy.Fault fault) {
        proxy.reset(fault);
        Extract run = runs.sync(
                "run with " + (fault.status() == FaultProxy.CUT_BODY ? "a cut body" : "HTTP " + fault.status())
                        + (fault.lasting() ? " from" : " at") + " request "
                        + (fault.call().number() + 1) + " of " + fault.call().shape());
        boolean injected = proxy.hasSeen(fault.call());
        proxy.reset(null);
        if (run.limited()) {
            runs.findings.unfinished("In the " + run.step + ", the tap " + run.ending(), rule);
        } else if (!injected) {
            runs.findings.untried("In the " + run.step + ", the tap made no such request.", rule);
        } else if (run.finished()) {
            report(rule, run, "It exited 0 without ", comparison.lost(run.rows, rule));
            report(rule, run, "It exited 0 with other values in ", comparison.changed(run.rows));
        } else {
            runs.findings.tried(rule);
            run.lastState().ifPresent(state -> checkStateLeft(rule, run, state));
        }
        return !run.limited();
    }

    private void checkStateLeft(Rule rule, Extract run, Extract.State state) {
        Extract resumed = runs.resume("run resumed after the " + run.step, state.value());
        if (runs.finished(resumed, rule)) {
            report(
                    rule,
                    run,
                    "It failed, but left a state from which the next run skips ",
                    comparison.lostByResuming(run, state, resumed, rule));
            report(
                    rule,
                    run,
                    "It failed, but left a state from which the next run does not mend other values in ",
                    Extract.without(comparison.changed(run.before(state)), resumed.rows));
        }
    }

    private void report(Rule rule, Extract run, String what, List<Extract.Row> rows) {
        if (!rows.isEmpty()) {
            runs.findings.add(rule, run.step, what + comparison.describe(rows) + ".");
        }
    }
}
