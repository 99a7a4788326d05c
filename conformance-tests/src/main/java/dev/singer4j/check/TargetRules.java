package dev.singer4j.check;

import dev.singer4j.protocol.Json;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** Judges a target's loads. Losing or changing a value is an error; refusing it, and so losing nothing, is a warning. */
final class TargetRules {
    /** A prime, and so is its sum with the second stream's rows: no batch ends at a STATE by chance. */
    private static final int ROWS_BETWEEN_STATES = 1999;

    /** Enough to fill small batches, so that such a target prints a state, and too few for one of 1,000. */
    private static final int SECOND_STREAM_ROWS = 238;

    private final Subject subject;
    private final TargetRuns runs;
    private final Optional<ReadBack> readBack;
    private final Findings findings;

    TargetRules(Subject subject, TargetRuns runs, Optional<ReadBack> readBack, Findings findings) {
        this.subject = subject;
        this.runs = runs;
        this.readBack = readBack;
        this.findings = findings;
    }

    void check() {
        check(Trial.PLAIN);
        Trial.OTHERS.stream().filter(trial -> findings.wants(trial.rule())).forEach(this::check);
        if (findings.wants(Rule.TARGET_CUT_INPUT, Rule.TARGET_STATE_AHEAD)) {
            checkCutInput();
        }
        if (findings.wants(Rule.TARGET_CHECKPOINT, Rule.TARGET_STATE_AHEAD, Rule.TARGET_RECOVERY)) {
            checkKill();
        }
    }

    private void check(Trial trial) {
        String step = "loading " + trial.what();
        Feed feed = trial.feed().apply(new Feed());
        TargetRuns.Load load = runs.load(step, feed);
        if (load.succeeded()) {
            if (trial.rule() == Rule.TARGET_FINAL_STATE || trial.equals(Trial.PLAIN)) {
                checkFinalState(step, feed, load);
            }
            stored(feed, trial.rule() == Rule.TARGET_FINAL_STATE ? Rule.TARGET_ROWS : trial.rule())
                    .ifPresent(rows -> checkRows(trial, step, feed, rows));
            return;
        }
        if (trial.equals(Trial.PLAIN)) {
            throw subject.cannotCheck("failed on plain records: it " + load.ending());
        }
        if (load.timedOut()) {
            findings.add(trial.rule(), step, "The target " + load.ending());
        } else if (!trial.equals(Trial.NULL_KEYS)) {
            findings.warn(trial.rule(), step, "It refuses " + trial.what() + ", and " + load.ending());
        }
        checkStateIsBacked(step, feed, load);
    }

    private Optional<StoredRows> stored(Feed feed, Rule rule) {
        if (readBack.isEmpty()) {
            findings.untried("Whether the rows were stored needs --read-back.", rule);
        }
        return readBack.map(reader -> new StoredRows(
                feed.words.stream().flatMap(word -> reader.rows(word).stream()).toList()));
    }

    private void checkFinalState(String step, Feed feed, TargetRuns.Load load) {
        findings.tried(Rule.TARGET_FINAL_STATE);
        Feed.State last = feed.states.get(feed.states.size() - 1);
        if (!load.printed().equals(Optional.of(last))) {
            // Holding a state back costs only a second reading, so in these corners it is merely risky.
            Level level = feed.endsWithState() && !feed.expected.isEmpty() ? Level.ERROR : Level.WARNING;
            findings.add(
                    Rule.TARGET_FINAL_STATE,
                    level,
                    step,
                    step,
                    () -> "It exited 0 after "
                            + load.printed()
                                    .map(state -> "printing only state " + (feed.states.indexOf(state) + 1))
                                    .orElse("printing no state")
                            + " of " + feed.states.size() + ".");
        }
    }

    private void checkRows(Trial trial, String step, Feed feed, StoredRows rows) {
        Rule rule = trial.rule() == Rule.TARGET_FINAL_STATE ? Rule.TARGET_ROWS : trial.rule();
        if (trial.equals(Trial.PLAIN) && feed.expected.stream().allMatch(record -> rows.count(record) == 0)) {
            findings.untried("No plain record was found at all: is --read-back the place that the config names?", rule);
        }
        findings.tried(rule);
        for (ObjectNode record : feed.expected) {
            int wanted = Collections.frequency(feed.expected, record);
            if (rows.count(record) != wanted) {
                findings.add(
                        rule,
                        step,
                        step,
                        () -> "It exited 0 with the record " + Json.text(record) + " stored " + rows.count(record)
                                + " times, not " + wanted + ".");
            }
            rows.changes(record).forEach(change -> findings.add(rule, step, step, () -> change));
        }
        if (readBack.orElseThrow().hasKeys() && feed.supersededTags.stream().anyMatch(tag -> rows.count(tag) > 0)) {
            findings.warn(rule, step, "The table also holds the earlier record of the key.");
        }
    }

    private void checkStateIsBacked(String step, Feed feed, TargetRuns.Load load) {
        load.printed()
                .ifPresent(state -> stored(feed, Rule.TARGET_STATE_AHEAD).ifPresent(rows -> {
                    findings.tried(Rule.TARGET_STATE_AHEAD);
                    long missing = feed.expected.subList(0, state.recordsBefore()).stream()
                            .filter(record -> rows.count(record) == 0)
                            .count();
                    if (missing > 0) {
                        findings.add(
                                Rule.TARGET_STATE_AHEAD,
                                step,
                                "It printed a state, but " + missing + " of the " + state.recordsBefore()
                                        + " records before it are not stored.");
                    }
                }));
    }

    private void checkCutInput() {
        String step = "loading input that is cut short";
        Feed feed = new Feed().schema("").records(3).state().records(2).cut();
        TargetRuns.Load load = runs.load(step, feed);
        findings.tried(Rule.TARGET_CUT_INPUT);
        if (load.succeeded() || load.timedOut()) {
            findings.add(
                    Rule.TARGET_CUT_INPUT, step, "The last line was half a record, and the target " + load.ending());
        }
        checkStateIsBacked(step, feed, load);
    }

    private void checkKill() {
        String step = "a kill while input is open";
        Feed feed = new Feed().schema("").inSecondStream(second -> second.schema(""));
        IntStream.range(0, 3)
                .forEach(i -> feed.inSecondStream(second -> second.records(SECOND_STREAM_ROWS))
                        .records(ROWS_BETWEEN_STATES)
                        .state());
        TargetRuns.Load killed = runs.kill(step, feed);
        findings.tried(Rule.TARGET_CHECKPOINT, Rule.TARGET_RECOVERY);
        if (killed.printed().isEmpty()) {
            findings.add(
                    Rule.TARGET_CHECKPOINT,
                    step,
                    "It had printed no state five seconds after " + feed.expected.size()
                            + " records and three STATE messages.");
            findings.untried("It printed no state before the kill.", Rule.TARGET_STATE_AHEAD);
        }
        checkStateIsBacked(step, feed, killed);
        String again = "loading again after the kill";
        TargetRuns.Load second = runs.load(again, feed);
        if (!second.succeeded()) {
            findings.add(Rule.TARGET_RECOVERY, again, "The target " + second.ending());
            return;
        }
        stored(feed, Rule.TARGET_RECOVERY)
                .map(rows -> feed.expected.stream()
                        .filter(record -> rows.count(record) == 0)
                        .count())
                .filter(missing -> missing > 0)
                .ifPresent(missing -> findings.add(
                        Rule.TARGET_RECOVERY,
                        again,
                        "It exited 0 with " + missing + " of " + feed.expected.size() + " records missing."));
    }
}
