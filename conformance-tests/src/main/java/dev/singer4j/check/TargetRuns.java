package dev.singer4j.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.internal.ChildProcess;
import dev.singer4j.internal.Threads;
import dev.singer4j.schema.ContentHash;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs a target under test on a feed, and applies the rules on the states that it prints. */
final class TargetRuns {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /**
     * How a run ended.
     *
     * @param ending completes "The target ..."
     * @param printed the feed's state that it printed last
     */
    record Load(boolean succeeded, boolean timedOut, String ending, Optional<Feed.State> printed) {}

    private final Subject subject;
    private final List<String> arguments;
    private final Findings findings;

    TargetRuns(Subject subject, List<String> arguments, Findings findings) {
        this.subject = subject;
        this.arguments = arguments;
        this.findings = findings;
    }

    /** Loads each of the feed's runs in turn, as long as they succeed. */
    Load load(String step, Feed feed) {
        Load last = run(step, feed, feed.runs.get(0), false);
        for (int i = 1; i < feed.runs.size() && last.succeeded(); i++) {
            last = run(step, feed, feed.runs.get(i), false);
        }
        return last;
    }

    /** Keeps the input open, and kills the target at its first state, or when it has had time enough to print one. */
    Load kill(String step, Feed feed) {
        return run(step, feed, feed.runs.get(0), true);
    }

    private Load run(String step, Feed feed, CharSequence input, boolean killing) {
        AtomicInteger printed = new AtomicInteger(-1);
        Subject.Run run = subject.new Run(step, arguments);
        try (run) {
            Threads.start("singer-check-feed", () -> {
                write(run.process.stdin(), input);
                if (!killing) {
                    run.process.closeStdin();
                } else if (!run.process.endsWithin(PATIENCE)) {
                    run.process.kill();
                }
            });
            ChildProcess.readLines(run.process.stdout(), StreamInspector.MAX_LINE_BYTES, line -> {
                if (killing && line.contains(feed.word)) {
                    run.process.kill();
                }
                checkLine(step, feed, line, printed);
            });
            run.process.await();
        }
        return new Load(
                run.process.await() == 0,
                run.timedOut(),
                run.ending(),
                Optional.of(printed.get()).filter(i -> i >= 0).map(feed.states::get));
    }

    private static void write(OutputStream stdin, CharSequence input) {
        try {
            stdin.write(input.toString().getBytes(UTF_8));
            stdin.flush();
        } catch (IOException e) {
            // The target has stopped reading, and its exit code tells why.
        }
    }

    private void checkLine(String step, Feed feed, String line, AtomicInteger printed) {
        subject.scan(step + ", stdout", () -> line);
        findings.tried(Rule.TARGET_STDOUT);
        Optional<Long> hash = Subject.json(line).map(ContentHash::of);
        int index = feed.states.stream()
                .map(state -> Optional.of(ContentHash.of(state.value())))
                .toList()
                .indexOf(hash);
        if (index < 0) {
            findings.add(
                    Rule.TARGET_STDOUT,
                    hash.isPresent() ? "json" : "text",
                    step,
                    () -> "It printed a line that is no STATE's value: " + line);
            return;
        }
        if (index < printed.getAndSet(index)) {
            findings.add(Rule.TARGET_STDOUT, "order", step, () -> "It printed " + line + " after a later state.");
        }
    }
}
