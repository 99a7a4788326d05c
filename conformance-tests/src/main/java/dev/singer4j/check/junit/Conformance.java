package dev.singer4j.check.junit;

import dev.singer4j.check.Check;
import dev.singer4j.check.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.api.io.TempDir;

/** Runs a check once, and makes a test of each of its rules. A rule that was waived or not tried is a skipped test. */
abstract class Conformance {
    /** The rules not to fail on. An id may end in {@code *}. */
    protected List<String> waived() {
        return List.of();
    }

    /** Whether warnings fail too. */
    protected boolean strict() {
        return true;
    }

    abstract Check check(Path scratch) throws IOException;

    @TestFactory
    public final Stream<DynamicTest> rules(@TempDir Path scratch, TestReporter reporter) throws IOException {
        Check check = check(scratch).waive(waived().toArray(String[]::new));
        Report report = (strict() ? check.strict() : check).run();
        return report.outcomes().stream()
                .map(outcome -> DynamicTest.dynamicTest(outcome.id(), () -> {
                    String text = outcome.id() + ": " + outcome.title() + "\n" + outcome.details();
                    if (report.fails(outcome)) {
                        Assertions.fail(text);
                    } else if (outcome.status() == Report.Status.WARNING) {
                        reporter.publishEntry(text);
                    } else if (outcome.status() != Report.Status.PASSED) {
                        Assumptions.abort(text);
                    }
                }));
    }
}
