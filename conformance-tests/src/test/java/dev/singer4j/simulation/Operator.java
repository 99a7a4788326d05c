package dev.singer4j.simulation;

import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Stream;
import dev.singer4j.simulation.model.User;
import dev.singer4j.simulation.oracle.Oracle;
import dev.singer4j.simulation.run.Outcome;
import dev.singer4j.simulation.run.Pipeline;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The pipeline's user, who applies remedies, and checks that the notices of the design are there and no others. */
final class Operator implements User {
    private final Map<Stream, List<String>> warningsSinceDue = new LinkedHashMap<>();
    private Oracle oracle;
    private boolean seenOnce;
    private boolean tolerant;

    void worksWith(Oracle oracle) {
        this.oracle = oracle;
    }

    @Override
    public void dropTables(Stream stream) throws SQLException {
        forgetNotice(stream);
        oracle.dropTables(stream);
    }

    @Override
    public void awaitNotice(Stream stream) {
        warningsSinceDue.putIfAbsent(stream, new ArrayList<>());
    }

    @Override
    public void forgetNotice(Stream stream) {
        warningsSinceDue.remove(stream);
    }

    @Override
    public void tolerateNotices() {
        tolerant = true;
    }

    /** A notice that is due must stand after a good run and after the next. Then it is dismissed. */
    void checkNotices(Pipeline pipeline, Outcome run, Month month) throws Finding, IOException, InterruptedException {
        warningsSinceDue.values().forEach(warnings -> warnings.addAll(run.warnings()));
        if (!run.succeeded() || warningsSinceDue.isEmpty()) {
            return;
        }
        if (!pipeline.hasStatus()) {
            for (Stream stream : warningsSinceDue.keySet()) {
                require(names(warningsSinceDue.get(stream), stream), "No warning names " + stream + ".", run);
            }
            warningsSinceDue.clear();
            return;
        }
        Outcome status = pipeline.status();
        for (Stream stream : warningsSinceDue.keySet()) {
            require(
                    status.exit() == 1 && names(status.log(), stream),
                    "The status has no notice for " + stream + ".",
                    status);
        }
        if (seenOnce) {
            month.note("the user dismisses the notices");
            pipeline.dismissNotices();
            warningsSinceDue.clear();
            status = pipeline.status();
            require(status.succeeded(), "The status is not 0 after the notices were dismissed.", status);
        }
        seenOnce = !seenOnce;
    }

    /** After the last run, which is a good one. */
    void checkAllClear(Pipeline pipeline) throws Finding, IOException, InterruptedException {
        if (pipeline.hasStatus() && warningsSinceDue.isEmpty() && !tolerant) {
            Outcome status = pipeline.status();
            require(status.succeeded(), "The status is not 0, although no table is stale or short.", status);
        }
    }

    private static boolean names(List<String> lines, Stream stream) {
        return lines.stream()
                .anyMatch(Pattern.compile("\\b" + stream.name() + "\\b").asPredicate());
    }

    private static void require(boolean holds, String otherwise, Outcome evidence) throws Finding {
        if (!holds) {
            throw new Finding(Finding.Type.WRONG_STATUS, otherwise, evidence.log());
        }
    }
}
