package dev.singer4j.simulation;

import java.util.List;

/** A broken promise, which ends its history. */
final class Finding extends Exception {
    private static final long serialVersionUID = 1;

    enum Type {
        WRONG_TABLE("wrong tables"),
        /** A failure with no cause in force. */
        REFUSAL("refusals"),
        UNNAMED_CAUSE("failures that do not name their cause"),
        WRONG_STATUS("missing or needless notices");

        final String plural;

        Type(String plural) {
            this.plural = plural;
        }
    }

    final Type type;

    Finding(Type type, String summary, List<String> details) {
        super(summary + "\n  " + String.join("\n  ", details), null, false, false);
        this.type = type;
    }
}
