package dev.singer4j.check;

import static java.util.Objects.requireNonNull;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.protocol.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rules on whether a tap obeys its catalog. */
final class SelectionRules {
    private static final int STREAMS_TO_TRY = 4;

    private final TapRuns runs;
    private final Findings findings;
    private final Catalog catalog;

    SelectionRules(TapRuns runs, Catalog catalog) {
        this.runs = runs;
        this.findings = runs.findings;
        this.catalog = catalog;
    }

    private List<String> cataloguedStreams(Extract run) {
        return run.streams.keySet().stream()
                .filter(name -> catalog.sending(name).isPresent())
                .toList();
    }

    private CatalogEntry entryOf(String stream) {
        return catalog.sending(stream).orElseThrow();
    }

    /** Selects one stream alone; or, if there is only one, none. */
    void checkStreams() {
        List<String> sent = cataloguedStreams(runs.baseline());
        if (sent.isEmpty()) {
            return;
        }
        if (sent.size() == 1) {
            checkStreams(List.of(), select(List.of()));
            return;
        }
        // A tap may refuse a child stream without its parent, so a failure counts only if every stream fails.
        for (int i = 0; i < Math.min(sent.size(), STREAMS_TO_TRY); i++) {
            List<String> kept = List.of(sent.get(i));
            Extract run = select(kept);
            if (!run.failed() || i == sent.size() - 1) {
                checkStreams(kept, run);
                return;
            }
        }
        findings.untried(
                "The tap failed with each of its first " + STREAMS_TO_TRY + " streams selected alone.",
                Rule.SELECT_STREAM,
                Rule.SELECT_FLAG);
    }

    private Catalog narrowedTo(List<String> kept) {
        return catalog.map(entry -> entry.withSelected(
                kept.stream().anyMatch(name -> entryOf(name).id().equals(entry.id()))));
    }

    private Extract select(List<String> kept) {
        return runs.select(
                "run with " + (kept.isEmpty() ? "no stream" : "only '" + kept.get(0) + "'") + " selected",
                narrowedTo(kept));
    }

    private void checkStreams(List<String> kept, Extract run) {
        String step = run.step;
        if (!cataloguedStreams(run).equals(kept)
                && runs.selectByProperties(step, narrowedTo(kept))
                        .filter(other ->
                                other.finished() && cataloguedStreams(other).equals(kept))
                        .isPresent()) {
            runs.wantsProperties("It ignores the selection in --catalog, and obeys it in --properties.");
            findings.tried(Rule.SELECT_STREAM);
            return;
        }
        // Some taps take an empty selection for a mistake, which is fair.
        if (run.reachedRecordLimit()
                || (kept.isEmpty() && run.failed())
                || runs.finished(run, Rule.SELECT_STREAM, Rule.SELECT_FLAG)) {
            findings.tried(Rule.SELECT_STREAM, Rule.SELECT_FLAG);
        }
        cataloguedStreams(run).stream()
                .filter(name -> !kept.contains(name))
                .forEach(name -> findings.add(
                        Rule.SELECT_STREAM,
                        step,
                        "It sent " + run.count(name) + " records of the deselected stream '" + name + "'."));
        kept.stream()
                .filter(name -> run.finished() && run.count(name) == 0)
                .forEach(name -> findings.add(
                        Rule.SELECT_STREAM,
                        step,
                        "It sent no record of '" + name + "', of which the first run had "
                                + runs.baseline().count(name) + "."));
    }

    /** Deselects one field of each stream. */
    void checkFields() {
        Map<String, String> dropped = new LinkedHashMap<>();
        Map<String, CatalogEntry> changed = new HashMap<>();
        for (String name : cataloguedStreams(runs.baseline())) {
            optionalField(name).ifPresent(field -> {
                dropped.put(name, field);
                changed.put(
                        entryOf(name).id(),
                        entryOf(name)
                                .withMetadata(Map.of(
                                        List.of("properties", field),
                                        Json.object().put("selected", false))));
            });
        }
        if (dropped.isEmpty()) {
            findings.untried("The catalog marks no field with values as \"available\".", Rule.SELECT_FIELD);
            return;
        }
        Extract run = runs.select(
                "run with fields deselected", catalog.map(entry -> changed.getOrDefault(entry.id(), entry)));
        if (run.reachedRecordLimit() || runs.finished(run, Rule.SELECT_FIELD)) {
            findings.tried(Rule.SELECT_FIELD);
        }
        run.streams.forEach((name, stream) -> {
            if (stream.samples.containsKey(dropped.get(name))) {
                findings.add(
                        Rule.SELECT_FIELD,
                        run.step,
                        "Records of '" + name + "' still hold the deselected field '" + dropped.get(name) + "'.");
            }
        });
    }

    private Optional<String> optionalField(String name) {
        Extract.StreamFacts stream = requireNonNull(runs.baseline().streams.get(name));
        CatalogEntry entry = entryOf(name);
        List<String> needed = new ArrayList<>(stream.rules.keys());
        stream.rules.cursor().or(entry::replicationKey).ifPresent(needed::add);
        needed.addAll(Json.texts(entry.metadata(List.of()).path("valid-replication-keys")));
        return stream.samples.keySet().stream()
                .filter(field -> !needed.contains(field))
                .filter(field -> entry.metadata(List.of("properties", field))
                        .path("inclusion")
                        .stringValue("")
                        .equals("available"))
                .reduce((first, last) -> last);
    }
}
