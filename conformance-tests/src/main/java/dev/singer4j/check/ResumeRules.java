package dev.singer4j.check;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.protocol.Json;
import dev.singer4j.state.Bookmarks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules on what a tap does with its own states. */
final class ResumeRules {
    private static final int STATES_TO_TRY = 4;

    /** What singer-python's taps keep for a stream that they read whole. */
    private static final List<String> NO_POSITION = List.of(
            "version",
            "initial_full_table_complete",
            "last_replication_method",
            "replication_key",
            "starting_replication_value",
            "context");

    private final TapRuns runs;
    private final Findings findings;
    private final Optional<Catalog> catalog;
    private final Extract first;

    ResumeRules(TapRuns runs, Optional<Catalog> catalog) {
        this.runs = runs;
        this.findings = runs.findings;
        this.catalog = catalog;
        this.first = runs.baseline();
    }

    private Optional<CatalogEntry> entryOf(String stream) {
        return catalog.flatMap(known -> CatalogRules.entryOf(known, stream));
    }

    private Optional<String> cursorOf(Extract.StreamFacts stream) {
        return stream.rules.cursor().or(() -> entryOf(stream.rules.name).flatMap(CatalogEntry::replicationKey));
    }

    private static boolean holdsPosition(JsonNode part) {
        if (part.isObject()) {
            return part.propertyStream()
                    .anyMatch(entry -> !NO_POSITION.contains(entry.getKey()) && holdsPosition(entry.getValue()));
        }
        return part.isArray() ? part.valueStream().anyMatch(ResumeRules::holdsPosition) : !Json.isAbsent(part);
    }

    /** The state is free in form, so whatever belongs to no other stream may be this one's. */
    private boolean hasBookmark(JsonNode state, String stream) {
        if (!(state.deepCopy() instanceof ObjectNode rest)) {
            return holdsPosition(state);
        }
        ObjectNode bookmarks = rest.get(Bookmarks.KEY) instanceof ObjectNode given ? given : Json.object();
        Set<String> others = new HashSet<>(first.streams.keySet());
        catalog.ifPresent(known -> known.entries().forEach(entry -> others.add(entry.id())));
        others.remove(stream);
        entryOf(stream).ifPresent(entry -> others.remove(entry.id()));
        bookmarks.remove(others);
        return holdsPosition(rest.remove(others).without(List.of("currently_syncing", "activate_versions")));
    }

    void checkFinalState() {
        JsonNode state = first.lastState().map(Extract.State::value).orElse(Json.object());
        List<Extract.StreamFacts> resumable = new ArrayList<>();
        first.streams.forEach((name, stream) -> {
            Optional<String> method = entryOf(name).flatMap(CatalogEntry::replicationMethod);
            Optional<String> cursor = cursorOf(stream);
            boolean incremental = method.map(word -> !word.equals("FULL_TABLE")).orElse(cursor.isPresent());
            if (incremental) {
                findings.tried(Rule.STATE_SENT);
                if (!hasBookmark(state, name)) {
                    findings.add(
                            Rule.STATE_SENT,
                            first.step,
                            "The incremental stream '" + name + "' has no bookmark in the last state, "
                                    + Json.text(state) + ".");
                }
            }
            // An inclusive bound rightly sends everything again if all the records lie on it.
            boolean spread = cursor.map(field ->
                                    stream.samples.getOrDefault(field, Set.of()).size() != 1)
                            .orElse(true)
                    && stream.count > 1;
            boolean ownBookmark = holdsPosition(Bookmarks.of(state, name)) || first.streams.size() == 1;
            if ((incremental || (method.isEmpty() && ownBookmark)) && hasBookmark(state, name) && spread) {
                resumable.add(stream);
            }
        });
        if (resumable.isEmpty()) {
            findings.untried("No stream has a bookmark with records below it.", Rule.STATE_USED);
        } else if (findings.wants(Rule.STATE_USED)) {
            checkRerun(state, resumable);
        }
    }

    private void checkRerun(JsonNode state, List<Extract.StreamFacts> resumable) {
        Extract rerun = runs.resume("rerun from the final state", state);
        if (runs.finished(rerun, Rule.STATE_USED)) {
            findings.tried(Rule.STATE_USED);
            resumable.stream()
                    .filter(stream -> rerun.count(stream.rules.name) >= stream.count)
                    .forEach(stream -> findings.add(
                            Rule.STATE_USED,
                            rerun.step,
                            "It sent " + rerun.count(stream.rules.name) + " records of '" + stream.rules.name
                                    + "', against " + stream.count + " without a state."));
        }
    }

    void checkIntermediateStates() {
        List<Extract.State> midway = first.states.stream()
                .filter(state -> state.rowsBefore() < first.rows.size() && holdsPosition(state.value()))
                .toList();
        if (midway.isEmpty()) {
            findings.untried("No STATE with a position is followed by a record.", Rule.RESUME_LOSS, Rule.RESUME_REPEAT);
            return;
        }
        IntStream.range(0, STATES_TO_TRY)
                .map(i -> i * (midway.size() - 1) / (STATES_TO_TRY - 1))
                .distinct()
                .mapToObj(midway::get)
                .forEach(this::resume);
    }

    private void resume(Extract.State state) {
        Extract resumed = runs.resume("run resumed from the STATE on line " + state.line(), state.value());
        if (!runs.finished(resumed, Rule.RESUME_LOSS, Rule.RESUME_REPEAT)) {
            return;
        }
        List<Extract.Row> lost = runs.lostByResuming(first, state, resumed, Rule.RESUME_LOSS);
        if (!lost.isEmpty()) {
            findings.add(
                    Rule.RESUME_LOSS,
                    resumed.step,
                    "It lost " + runs.describe(lost) + ". The state was " + Json.text(state.value()) + ".");
        }
        List<Extract.Row> keyless = first.rows.subList(0, state.rowsBefore()).stream()
                .filter(row -> row.stream().rules.keys().isEmpty())
                .toList();
        if (keyless.isEmpty()) {
            findings.untried("Every record before those states has a key.", Rule.RESUME_REPEAT);
            return;
        }
        findings.tried(Rule.RESUME_REPEAT);
        List<Extract.Row> extra =
                Extract.without(resumed.rows, first.rows.subList(state.rowsBefore(), first.rows.size()));
        int repeated = keyless.size() - Extract.without(keyless, extra).size();
        if (repeated > 0) {
            findings.add(
                    Rule.RESUME_REPEAT,
                    resumed.step,
                    "It sent " + repeated + " records again that came before that STATE and have no key.");
        }
    }
}
