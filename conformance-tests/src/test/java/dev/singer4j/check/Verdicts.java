package dev.singer4j.check;

import java.util.List;

/** Reads reports in tests. */
final class Verdicts {
    private Verdicts() {}

    /** The ids of the rules that were broken. */
    static List<String> broken(Report report) {
        return report.outcomes().stream()
                .filter(outcome -> outcome.count() > 0)
                .map(Report.Outcome::id)
                .toList();
    }

    static List<String> with(Report report, Report.Status status) {
        return report.outcomes().stream()
                .filter(outcome -> outcome.status() == status)
                .map(Report.Outcome::id)
                .toList();
    }

    static String text(Report report) {
        return ReportFormat.TEXT.render(report);
    }
}
