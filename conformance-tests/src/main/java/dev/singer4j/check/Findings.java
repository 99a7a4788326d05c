package dev.singer4j.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.singer4j.cli.Log;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers what the rules find, in bounded memory. Safe for use by several threads. */
final class Findings {
    private static final int EXAMPLES = 5;
    private static final int MAX_EVIDENCE_CHARS = 400;
    /** Texts are cut to length only in the report, since a secret in them may become known later. */
    private static final int MAX_KEPT_CHARS = 20_000;

    private static final Pattern AUTHORIZATION =
            Pattern.compile("(?i)(authorization\\W{1,6}(?:basic|bearer) )[\\w+/=.~*-]+");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]+");

    private static final class Tally {
        final Map<String, Report.Finding> examples = new LinkedHashMap<>();
        final Set<String> notes = new LinkedHashSet<>();
        long count;
        boolean hasError;
        boolean unfinished;
        volatile boolean tried;
    }

    private final Map<Rule, Tally> tallies = new EnumMap<>(Rule.class);
    private final Set<Rule> wanted;
    private final Log masking = new Log("singer-check", System.err, false);

    Findings(Set<Rule> wanted) {
        this.wanted = wanted;
        Stream.of(Rule.values()).forEach(rule -> tallies.put(rule, new Tally()));
    }

    void hide(String secret) {
        masking.hide(secret);
    }

    /** One printable line of bounded length, without secrets. */
    String clean(String text) {
        String line = UNPRINTABLE
                .matcher(AUTHORIZATION.matcher(masking.mask(text)).replaceAll("$1***"))
                .replaceAll(" ")
                .strip();
        return line.length() <= MAX_EVIDENCE_CHARS
                ? line
                : line.substring(0, line.offsetByCodePoints(MAX_EVIDENCE_CHARS, -1)) + "...";
    }

    private String kept(String text) {
        String masked = masking.mask(text);
        return masked.substring(0, Math.min(masked.length(), MAX_KEPT_CHARS));
    }

    boolean wants(Rule... rules) {
        return Stream.of(rules).anyMatch(wanted::contains);
    }

    private Tally of(Rule rule) {
        return requireNonNull(tallies.get(rule));
    }

    /** Notes that a rule had something to look at. Without this it is skipped, not passed. */
    void tried(Rule... rules) {
        for (Rule rule : rules) {
            of(rule).tried = true;
        }
    }

    /** Says why all or part of some rules could not be tried. */
    synchronized void untried(String reason, Rule... rules) {
        for (Rule rule : rules) {
            if (of(rule).notes.size() < EXAMPLES) {
                of(rule).notes.add(kept(reason));
            }
        }
    }

    /** Says that a trial was begun and gave no answer, so that these rules cannot pass, whatever else was tried. */
    synchronized void unfinished(String reason, Rule... rules) {
        untried(reason, rules);
        for (Rule rule : rules) {
            of(rule).unfinished = true;
        }
    }

    void add(Rule rule, Object place, String evidence) {
        add(rule, rule.level, evidence, place, () -> evidence);
    }

    /** Of the findings on one topic, such as a field, only the first is kept as an example. */
    void add(Rule rule, String topic, Object place, Supplier<String> evidence) {
        add(rule, rule.level, topic, place, evidence);
    }

    /** A lesser case of a rule whose findings are otherwise errors. */
    void warn(Rule rule, Object place, String evidence) {
        add(rule, Level.WARNING, evidence, place, () -> evidence);
    }

    synchronized void add(Rule rule, Level level, String topic, Object place, Supplier<String> evidence) {
        Tally tally = of(rule);
        boolean firstError = level == Level.ERROR && !tally.hasError;
        tally.tried = true;
        tally.hasError |= firstError;
        tally.count++;
        if (firstError || (tally.examples.size() < EXAMPLES && !tally.examples.containsKey(topic))) {
            tally.examples.put(topic, new Report.Finding(level, kept(place.toString()), kept(evidence.get())));
        }
    }

    synchronized Report report(String subject, Set<Rule> waived, boolean strict) {
        return new Report(
                clean(subject),
                strict,
                wanted.stream()
                        .map(rule -> outcome(rule, waived.contains(rule)))
                        .toList());
    }

    private Report.Outcome outcome(Rule rule, boolean waived) {
        Tally tally = of(rule);
        Report.Status broken = tally.hasError ? Report.Status.ERROR : Report.Status.WARNING;
        Report.Status clear = tally.tried && !tally.unfinished ? Report.Status.PASSED : Report.Status.SKIPPED;
        String note = tally.tried || !tally.notes.isEmpty()
                ? tally.notes.stream().map(this::clean).collect(joining(" "))
                : "Nothing that it applies to was seen.";
        return new Report.Outcome(
                rule.id,
                rule.title,
                tally.count == 0 ? clear : waived ? Report.Status.WAIVED : broken,
                tally.examples.values().stream()
                        .sorted(Comparator.comparing(Report.Finding::level))
                        .map(found -> new Report.Finding(found.level(), clean(found.place()), clean(found.evidence())))
                        .toList(),
                tally.count,
                rule.remedy,
                note);
    }
}
