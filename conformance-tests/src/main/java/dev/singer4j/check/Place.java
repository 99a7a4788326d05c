package dev.singer4j.check;

/** A line of a stream, in some step of a check. */
record Place(String step, long line) {
    @Override
    public String toString() {
        return (step.isEmpty() ? "" : step + ", ") + "line " + line;
    }
}
