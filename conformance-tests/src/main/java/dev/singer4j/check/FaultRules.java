package dev.singer4j.check;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The rules on what an HTTP tap does when its API misbehaves: it may recover or fail, but not lose rows. */
final class FaultRules {
    static final Map<Rule, Integer> STATUSES = Collections.unmodifiableMap(new EnumMap<>(
            Map.of(Rule.HTTP_429, 429, Rule.HTTP_5XX, 503, Rule.HTTP_401, 401, Rule.HTTP_CUT, FaultProxy.CUT_BODY)));

    private final TapRuns runs;
    private final FaultProxy proxy;
    private final int request;

    FaultRules(TapRuns runs, FaultProxy proxy, int request) {
        this.runs = runs;
        this.proxy = proxy;
        this.request = request;
    }

    static Rule[] rules() {
        return STATUSES.keySet().toArray(Rule[]::new);
    }

    void check() {
        STATUSES.forEach((rule, status) -> {
            if (runs.findings.wants(rule)) {
                check(rule, new FaultProxy.Fault(status, request, false));
                // A cut body cannot ask for a short wait, so a lasting one would only measure the tap's patience.
                if (status != FaultProxy.CUT_BODY) {
                    check(rule, new FaultProxy.Fault(status, request, true));
                }
            }
        });
    }

    private void check(Rule rule, FaultProxy.Fault fault) {
        proxy.reset(fault);
        Extract run = runs.sync(
                "run with " + (fault.status() == FaultProxy.CUT_BODY ? "a cut body" : "HTTP " + fault.status())
                        + (fault.lasting() ? " from" : " at") + " request " + (request + 1));
        boolean injected = proxy.requests() > request;
        proxy.reset(null);
        if (run.limited() || !injected) {
            runs.findings.untried(
                    "In the " + run.step + ", the tap " + (injected ? run.ending() : "made fewer requests."), rule);
        } else if (run.finished()) {
            report(rule, run, "It exited 0 without ", runs.lost(run.rows, rule));
        } else {
            runs.findings.tried(rule);
            run.lastState().ifPresent(state -> {
                Extract resumed = runs.resume("run resumed after the " + run.step, state.value());
                if (runs.finished(resumed, rule)) {
                    report(
                            rule,
                            run,
                            "It failed, but left a state from which the next run skips ",
                            runs.lostByResuming(run, state, resumed, rule));
                }
            });
        }
    }

    private void report(Rule rule, Extract run, String what, List<Extract.Row> lost) {
        if (!lost.isEmpty()) {
            runs.findings.add(rule, run.step, what + runs.describe(lost) + ".");
        }
    }
}
