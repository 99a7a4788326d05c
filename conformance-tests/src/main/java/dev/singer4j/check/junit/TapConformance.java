package dev.singer4j.check.junit;

import dev.singer4j.check.Check;
import dev.singer4j.check.TapCheck;
import java.io.IOException;
import java.nio.file.Path;

/** Extend this to have a JUnit 5 test for each rule on taps and their output. */
public abstract class TapConformance extends Conformance {
    /** The check of your tap. Its config and data may be written to the empty folder {@code scratch}. */
    protected abstract TapCheck tap(Path scratch) throws IOException;

    @Override
    final Check check(Path scratch) throws IOException {
        return tap(scratch);
    }
}
