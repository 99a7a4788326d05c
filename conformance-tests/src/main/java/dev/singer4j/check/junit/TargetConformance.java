package dev.singer4j.check.junit;

import dev.singer4j.check.Check;
import dev.singer4j.check.TargetCheck;
import java.io.IOException;
import java.nio.file.Path;

/** Extend this to have a JUnit 5 test for each rule on targets. */
public abstract class TargetConformance extends Conformance {
    /** The check of your target. Its config and destination may be in the empty folder {@code scratch}. */
    protected abstract TargetCheck target(Path scratch) throws IOException;

    @Override
    final Check check(Path scratch) throws IOException {
        return target(scratch);
    }
}
