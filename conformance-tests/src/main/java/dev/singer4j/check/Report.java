package dev.singer4j.check;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What a check found, rule by rule. It holds no secret of the config.
 *
 * @param subject what was checked
 * @param strict whether warnings fail the check
 */
public record Report(String subject, boolean strict, List<Outcome> outcomes) {

    /** How a rule came out. */
    public enum Status {
        ERROR,
        WARNING,
        /** It was broken, but the user has accepted that. */
        WAIVED,
        /** It could not be tried. */
        SKIPPED,
        PASSED;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One breach of a rule.
     *
     * @param place the line or step
     */
    public record Finding(Level level, String place, String evidence) {}

    /**
     * One rule's result.
     *
     * @param findings the first few that differ
     * @param count how often it was broken
     * @param note why it was skipped, or what was left untried
     */
    public record Outcome(
            String id, String title, Status status, List<Finding> findings, long count, String remedy, String note) {

        /** The findings and the remedy, or else the note, as lines. */
        public String details() {
            List<String> lines = new ArrayList<>();
            findings.forEach(
                    finding -> lines.add(finding.level().word() + ", " + finding.place() + ": " + finding.evidence()));
            if (count > findings.size()) {
                lines.add(count + " times in all");
            }
            if (!findings.isEmpty()) {
                lines.add("Remedy: " + remedy);
            }
            if (!note.isEmpty()) {
                lines.add(note);
            }
            return String.join("\n", lines);
        }
    }

    /** Whether an outcome fails the check: an error, or a warning if the check is strict. */
    public boolean fails(Outcome outcome) {
        return outcome.status() == Status.ERROR || (strict && outcome.status() == Status.WARNING);
    }

    /** Whether no outcome {@link #fails}. Rules that were skipped do not count. */
    public boolean passed() {
        return outcomes.stream().noneMatch(this::fails);
    }

    long count(Status status) {
        return outcomes.stream().filter(outcome -> outcome.status() == status).count();
    }

    String summary() {
        return (passed() ? "Passed" : "Failed") + ". Of " + outcomes.size() + " rules: "
                + Stream.of(Status.values())
                        .filter(status -> count(status) > 0)
                        .map(status -> count(status) + " "
                                + (status.compareTo(Status.WAIVED) < 0 ? "with " + status.word() + "s" : status.word()))
                        .collect(joining(", "))
                + ".";
    }
}
