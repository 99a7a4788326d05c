package dev.singer4j.simulation.run;

import java.util.List;
import java.util.Optional;

/** How a command ended, and all that it wrote to the terminal. */
public record Outcome(int exit, List<String> log, Optional<Kill> kill) {
    /** A signal that was sent to a live process. */
    public record Kill(String signal, String victim) {
        @Override
        public String toString() {
            return signal + " to the " + victim;
        }
    }

    static boolean isOpening(String line) {
        return line.endsWith(": Opened the destination.");
    }

    static boolean isCommit(String line) {
        return line.startsWith("DEBUG") && line.contains(": Committed");
    }

    public boolean succeeded() {
        return exit == 0;
    }

    public boolean wasKilled() {
        return kill.isPresent() && !succeeded();
    }

    /** Whether the destination was open, and the last commit still to come. */
    public boolean endedInLoad() {
        return log.stream().anyMatch(Outcome::isOpening)
                && log.stream().noneMatch(line -> isCommit(line) && line.contains("for the last time"));
    }

    public boolean hasCommitted() {
        return log.stream().anyMatch(Outcome::isCommit);
    }

    public List<String> errors() {
        return log.stream().filter(line -> line.startsWith("ERROR")).toList();
    }

    public List<String> warnings() {
        return log.stream().filter(line -> line.startsWith("WARNING")).toList();
    }
}
