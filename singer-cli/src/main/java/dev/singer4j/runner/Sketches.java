package dev.singer4j.runner;

import com.dynatrace.hash4j.distinctcount.HyperLogLog;
import dev.singer4j.pipeline.RunReport;
import java.util.Base64;

/** Works on the sketches of {@link RunReport.Keys}, of which an empty text has seen no key. */
final class Sketches {
    /** HyperLogLog's 1.04 over the root of its 2^14 registers, in percent. */
    static final String STANDARD_ERROR = "0.8";

    private Sketches() {}

    private static HyperLogLog decode(String sketch) {
        return HyperLogLog.wrap(Base64.getDecoder().decode(sketch));
    }

    static String union(String first, String second) {
        return first.isEmpty() || second.isEmpty()
                ? first + second
                : Base64.getEncoder()
                        .encodeToString(decode(first).add(decode(second)).getState());
    }

    static long estimate(String sketch) {
        return sketch.isEmpty() ? 0 : Math.round(decode(sketch).getDistinctCountEstimate());
    }
}
