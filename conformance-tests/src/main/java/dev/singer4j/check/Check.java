package dev.singer4j.check;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.SingerException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A check of a stream, a tap or a target. Each setter returns the same object. */
public abstract sealed class Check permits StreamCheck, TapCheck, TargetCheck {
    private final Set<Rule> rules;
    private final Set<Rule> waived = EnumSet.noneOf(Rule.class);
    private boolean strict;

    Check(Set<Rule> rules) {
        this.rules = EnumSet.copyOf(rules);
    }

    /** Fails on warnings too. */
    public final Check strict() {
        strict = true;
        return this;
    }

    /** Reports these rules without failing on them. An id may end in {@code *}. */
    public final Check waive(String... ids) {
        waived.addAll(Rule.named(List.of(ids)));
        return this;
    }

    /** Tries only these rules, and leaves out the runs that no such rule needs. An id may end in {@code *}. */
    public final Check only(String... ids) {
        rules.retainAll(Rule.named(List.of(ids)));
        if (rules.isEmpty()) {
            throw new ConfigException("None of the rules " + String.join(", ", ids) + " belongs to this check.");
        }
        return this;
    }

    /** Throws a {@link SingerException} if the check could not be run. */
    public final Report run() {
        Findings findings = new Findings(rules);
        Report report = findings.report(inspect(findings), waived, strict);
        if (report.count(Report.Status.SKIPPED) == report.outcomes().size()) {
            Report.Outcome first = report.outcomes().get(0);
            throw new ExternalException("No rule could be tried to its end. " + first.id() + ": " + first.note());
        }
        return report;
    }

    /** Returns the name of what it looked at. */
    abstract String inspect(Findings findings);
}
