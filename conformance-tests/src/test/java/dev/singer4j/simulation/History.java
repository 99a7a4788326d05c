package dev.singer4j.simulation;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Snapshot;
import dev.singer4j.simulation.model.Source;
import dev.singer4j.simulation.model.Stream;
import dev.singer4j.simulation.oracle.Destination;
import dev.singer4j.simulation.oracle.Oracle;
import dev.singer4j.simulation.run.Mode;
import dev.singer4j.simulation.run.Outcome;
import dev.singer4j.simulation.run.Pipeline;
import dev.singer4j.simulation.run.Run;
import dev.singer4j.simulation.run.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One seed's month: each day the source changes, a run is made and perhaps disturbed, and the result is judged. */
final class History {
    private enum Disturbance {
        NONE,
        KILL,
        CHANGE
    }

    private static final int EVENTS_A_DAY = 2;

    private final Setup setup;
    private final Options options;
    private final Tally tally;
    private final Dice dice;
    private final Signals signals = new Signals();
    private final Operator operator = new Operator();
    private final Month month;
    private Source source;
    private Pipeline pipeline;
    private Oracle oracle;

    /** How many requests the last whole run made, which is the best guess for the next. */
    private int requests = 12;

    History(long seed, Path folder, Options options, Tally tally) {
        this.options = options;
        this.tally = tally;
        setup = Setup.of(seed);
        dice = new Dice(seed);
        month = new Month(dice, folder, operator, () -> signals.raise(Signals.Sign.REQUEST));
    }

    List<String> log() {
        return month.log();
    }

    void play() throws Exception {
        try (Source opened = setup.source().maker().make(month);
                Destination destination = setup.destination().maker().make(month)) {
            source = opened;
            oracle = new Oracle(destination);
            operator.worksWith(oracle);
            pipeline = new Pipeline(setup.mode(), options.executables(), month, source, destination);
            while (month.day() < options.runs() - 1) {
                playDay();
            }
            // Every cause is removed, and nothing stands in the way of the last run.
            month.startDay(true);
            run(Disturbance.NONE);
            operator.checkAllClear(pipeline);
        }
    }

    private void playDay() throws Exception {
        month.startDay(false);
        Disturbance disturbance = dice.oneOf(
                Disturbance.NONE,
                Disturbance.NONE,
                Disturbance.NONE,
                Disturbance.KILL,
                Disturbance.KILL,
                Disturbance.CHANGE,
                Disturbance.CHANGE);
        if (disturbance == Disturbance.KILL && !options.events().test("kill")) {
            disturbance = Disturbance.NONE;
        }
        for (int i = 0; i < EVENTS_A_DAY; i++) {
            Events events = new Events(month);
            source.offerEvents(events);
            events.playOne(options.events()).ifPresent(tally::countEvent);
        }
        Stream busy = dice.pick(source.streams());
        for (Stream stream : source.streams()) {
            if (!month.rests(stream)) {
                source.live(stream, disturbance == Disturbance.KILL && stream.equals(busy));
            }
        }
        run(disturbance);
        month.endDay(source.streams(), disturbance == Disturbance.NONE);
    }

    private void run(Disturbance disturbance) throws Exception {
        Map<Stream, List<Snapshot>> offers = new LinkedHashMap<>();
        observe(offers);
        Run run = pipeline.prepare(disturbance == Disturbance.KILL);
        signals.reset();
        if (disturbance == Disturbance.KILL) {
            planKill(run);
        } else if (disturbance == Disturbance.CHANGE) {
            planChange(offers);
        }
        Outcome outcome = run.complete(signals);
        signals.finish();
        if (outcome.succeeded()) {
            requests = signals.count(Signals.Sign.REQUEST);
        }
        record(outcome);
        judge(outcome, offers);
        operator.checkNotices(pipeline, outcome, month);
    }

    private void observe(Map<Stream, List<Snapshot>> offers) throws Exception {
        for (Stream stream : source.streams()) {
            List<Snapshot> offered = offers.computeIfAbsent(stream, key -> new ArrayList<>());
            source.read(stream).ifPresent(offered::add);
        }
    }

    private void planKill(Run run) {
        // The runner commits once for each stream, and a slow pipe at each checkpoint.
        int step = dice.between(1, setup.mode() == Mode.PIPE ? 7 : 3);
        Signals.Moment moment = dice.oneIn(source.reportsRequests() ? 2 : 6)
                ? whileTapReads(150)
                : new Signals.Moment(Signals.Sign.LOAD_STEP, step, dice.oneOf(0, 0, 5, 25));
        boolean atTap = dice.oneIn(2);
        boolean forcibly = !dice.oneIn(3);
        signals.plan(moment, () -> run.kill(atTap, forcibly));
    }

    private void planChange(Map<Stream, List<Snapshot>> offers) {
        signals.plan(whileTapReads(30), () -> {
            month.note("during the run, after " + signals.count(Signals.Sign.REQUEST) + " requests:");
            Events events = new Events(month);
            source.offerEventsDuringRun(events);
            events.playOne(options.events()).ifPresent(name -> {
                tally.countEvent(name);
                tally.count(Tally.CHANGED_RUNS);
            });
            observe(offers);
        });
    }

    /** Late requests are likelier, since the early ones only log in and discover. */
    private Signals.Moment whileTapReads(int longestDelay) {
        double progress = Math.sqrt(dice.between(1, 90) / 100.0);
        int delay = dice.between(0, longestDelay);
        return source.reportsRequests()
                ? new Signals.Moment(Signals.Sign.REQUEST, (int) Math.ceil(progress * requests), delay)
                : new Signals.Moment(Signals.Sign.LOG_LINE, 1, delay);
    }

    private void record(Outcome outcome) throws IOException {
        Files.write(month.folder().resolve("day-" + month.day() + ".log"), outcome.log());
        month.note("RUN exits " + outcome.exit()
                + outcome.kill().map(kill -> " after " + kill).orElse(""));
        outcome.warnings().forEach(line -> month.note("  " + line));
        outcome.errors().forEach(line -> month.note("  " + line));
        tally.count(Tally.RUNS);
        if (outcome.wasKilled()) {
            tally.count(Tally.KILLS);
            if (outcome.endedInLoad()) {
                tally.count(Tally.KILLS_IN_LOAD);
                if (outcome.hasCommitted()) {
                    tally.count(Tally.KILLS_BETWEEN_COMMITS);
                }
            }
        }
    }

    private void judge(Outcome outcome, Map<Stream, List<Snapshot>> offers) throws Finding, SQLException {
        boolean failed = !outcome.succeeded() && !outcome.wasKilled();
        if (failed && month.causes().isEmpty()) {
            throw new Finding(Finding.Type.REFUSAL, "The run failed with no cause in force.", outcome.errors());
        }
        String errors = String.join("\n", outcome.errors());
        if (failed && month.causes().stream().noneMatch(cause -> cause.isNamedIn(errors))) {
            throw new Finding(
                    Finding.Type.UNNAMED_CAUSE, "The error names none of " + month.causes() + ".", outcome.errors());
        }
        List<String> differences =
                oracle.differences(offers, stream -> outcome.succeeded() || (failed && !month.isTroubled(stream)));
        if (!differences.isEmpty()) {
            String ending = outcome.succeeded() ? "succeeded" : failed ? "failed for a cause" : "was killed";
            throw new Finding(Finding.Type.WRONG_TABLE, "The run " + ending + ", and left a wrong table.", differences);
        }
        if (failed) {
            tally.count(Tally.RIGHTFUL_FAILURES);
        }
    }
}
