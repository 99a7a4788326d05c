package dev.singer4j.check;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.protocol.Json;
import dev.singer4j.state.Bookmarks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The rules on what a tap does with its own states. */
final class ResumeRules {
    private static final int FEWEST_STATES = 4;
    /** Further states are tried for this long. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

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
        return catalog.flatMap(known -> known.sending(stream));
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
        if (!runs.finished(rerun, Rule.STATE_USED)) {
            return;
        }
        findings.tried(Rule.STATE_USED);
        List<Extract.StreamFacts> reread = resumable.stream()
                .filter(stream -> rerun.count(stream.rules.name) >= stream.count)
                .toList();
        if (reread.isEmpty()) {
            return;
        }
        // A look-back that spans the whole source also sends everything again, but not from a far later bookmark.
        Extract later = runs.probe("rerun from a far later state", farLater(state));
        if (!later.finished()) {
            findings.unfinished(
                    "It sent everything again, as a long look-back would. From a far later state it " + later.ending(),
                    Rule.STATE_USED);
            return;
        }
        for (Extract.StreamFacts stream : reread) {
            String name = stream.rules.name;
            if (later.count(name) < stream.count) {
                findings.untried(
                        "It looks back over all of '" + name + "', and reads less only from a later state.",
                        Rule.STATE_USED);
            } else {
                findings.add(
                        Rule.STATE_USED,
                        rerun.step,
                        "It sent " + rerun.count(name) + " records of '" + name + "', against " + stream.count
                                + " without a state.");
            }
        }
    }

    /** The state with its dates moved on by ten years and its whole numbers more than doubled. */
    private static JsonNode farLater(JsonNode part) {
        if (part.isObject()) {
            ObjectNode moved = Json.object();
            part.forEachEntry((key, value) -> moved.set(key, NO_POSITION.contains(key) ? value : farLater(value)));
            return moved;
        }
        if (part.isArray()) {
            return JsonNodeFactory.instance
                    .arrayNode()
                    .addAll(part.valueStream().map(ResumeRules::farLater).toList());
        }
        if (part.isInt() || part.isLong()) {
            return LongNode.valueOf(Math.min(part.longValue(), Long.MAX_VALUE / 4) * 2 + 1_000_000);
        }
        String text = part.stringValue("");
        return text.matches("[12]\\d{3}-\\d\\d-\\d\\d.*")
                ? StringNode.valueOf((Integer.parseInt(text.substring(0, 4)) + 10) + "-12-31" + text.substring(10))
                : part;
    }

    void checkIntermediateStates() {
        List<Extract.State> midway = first.states.stream()
                .filter(state -> state.rowsBefore() < first.rows.size() && holdsPosition(state.value()))
                .toList();
        if (midway.isEmpty()) {
            findings.untried("No STATE with a position is followed by a record.", Rule.RESUME_LOSS, Rule.RESUME_REPEAT);
            return;
        }
        List<Integer> order = IntStream.concat(
                        IntStream.range(0, FEWEST_STATES).map(i -> i * (midway.size() - 1) / (FEWEST_STATES - 1)),
                        IntStream.range(0, midway.size()))
                .distinct()
                .boxed()
                .toList();
        Instant deadline = Instant.now().plus(PATIENCE);
        int tried = 0;
        while (tried < order.size() && (tried < FEWEST_STATES || Instant.now().isBefore(deadline))) {
            resume(midway.get(order.get(tried++)));
        }
        findings.untried(
                "It was resumed from " + tried + " of " + (midway.size() + first.statesLeftOut()) + " states.",
                Rule.RESUME_LOSS);
    }

    private void resume(Extract.State state) {
        Extract resumed = runs.resume("run resumed from the STATE on line " + state.line(), state.value());
        if (!runs.finished(resumed, Rule.RESUME_LOSS, Rule.RESUME_REPEAT)) {
            return;
        }
        List<Extract.Row> lost = runs.comparison().lostByResuming(first, state, resumed, Rule.RESUME_LOSS);
        if (!lost.isEmpty()) {
            findings.add(
                    Rule.RESUME_LOSS,
                    resumed.step,
                    "It lost " + runs.comparison().describe(lost) + ". The state was " + Json.text(state.value())
                            + ".");
        }
        List<Extract.Row> keyless = first.before(state).stream()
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
