package dev.singer4j.check;

import java.util.Locale;

/** How bad a finding is. */
public enum Level {
    /** A breach of the specification, or lost or wrong data. */
    ERROR,
    /** Legal, but risky. */
    WARNING;

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
