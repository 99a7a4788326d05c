package dev.singer4j.check;

import java.util.Optional;

/** Checks a target by loading generated streams. It leaves their tables behind, so give it a scratch destination. */
public final class TargetCheck extends Check {
    private final Launch launch;
    private Optional<ReadBack> readBack = Optional.empty();

    public TargetCheck(Launch launch) {
        super(Rule.OF_TARGETS);
        this.launch = launch;
    }

    /** Without this, the rules on stored rows are skipped. */
    public TargetCheck readBack(ReadBack reader) {
        readBack = Optional.of(reader);
        return this;
    }

    @Override
    String inspect(Findings findings) {
        try (Subject subject = new Subject(launch, findings, Rule.TARGET_SECRET);
                ConfigCopy config = new ConfigCopy(launch, subject)) {
            new TargetRules(subject, new TargetRuns(subject, config.arguments(), findings), readBack, findings).check();
        }
        return String.join(" ", launch.command());
    }
}
