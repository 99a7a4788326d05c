package dev.singer4j.check;

import dev.singer4j.internal.ChildProcess;
import java.util.List;

/** The rules on a tap's exit code when it cannot, or may not, finish. */
final class ExitRules {
    private ExitRules() {}

    /** The file is not JSON at all: given merely too few settings, a tap might turn to its default host. */
    static void checkBrokenConfig(TapRuns runs) {
        String step = "run with a broken config";
        if (!runs.hasConfig()) {
            runs.findings.untried("The tap was given no --config, and may read none.", Rule.EXIT_CONFIG);
            return;
        }
        runs.findings.tried(Rule.EXIT_CONFIG);
        if (runs.subject
                .run(step, List.of("--config", runs.subject.scratch.write("broken.json", "{\"cut\": ")))
                .succeeded()) {
            runs.findings.add(Rule.EXIT_CONFIG, step, "It exited 0, although its config file was not JSON.");
        }
    }

    static void checkSigterm(TapRuns runs) {
        Extract run = runs.signalled("run with SIGTERM at the first record", ChildProcess::terminate);
        if (run.limited() || run.rows.isEmpty()) {
            runs.findings.untried("The tap " + run.ending(), Rule.EXIT_SIGTERM);
        } else if (run.rows.size() >= runs.baseline().rows.size()) {
            runs.findings.untried(
                    "The tap sent everything in spite of the signal; a larger source may tell more.",
                    Rule.EXIT_SIGTERM);
        } else if (!run.finished()) {
            runs.findings.tried(Rule.EXIT_SIGTERM);
        } else {
            List<Extract.Row> lost = runs.comparison().lost(run.rows, Rule.EXIT_SIGTERM);
            if (!lost.isEmpty()) {
                runs.findings.add(
                        Rule.EXIT_SIGTERM,
                        run.step,
                        "It exited 0 without " + runs.comparison().describe(lost) + ".");
            }
        }
    }
}
