package dev.singer4j.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The rules on ACTIVATE_VERSION. */
final class VersionRules {
    /** A run of records with one version, which is empty if they have none. */
    private record Run(String version, Place first) {}

    private static final class OfStream {
        final List<Run> sinceActivation = new ArrayList<>();

        @Nullable
        Run activated;

        boolean followedRecords;
    }

    private final Findings findings;
    private final Map<String, OfStream> streams = new LinkedHashMap<>();

    VersionRules(Findings findings) {
        this.findings = findings;
    }

    private static String text(JsonNode version) {
        return version.isIntegralNumber() ? version.asString() : "";
    }

    void record(String name, JsonNode version, Place place) {
        List<Run> runs = streams.computeIfAbsent(name, key -> new OfStream()).sinceActivation;
        // Two versions are enough to show that no activation can keep both.
        if (runs.isEmpty() || (runs.size() == 1 && !runs.get(0).version().equals(text(version)))) {
            runs.add(new Run(text(version), place));
        }
    }

    void activate(String name, JsonNode version, Place place) {
        findings.tried(Rule.VERSION_MATCH, Rule.VERSION_EARLY);
        OfStream stream = streams.computeIfAbsent(name, key -> new OfStream());
        stream.activated = new Run(text(version), place);
        stream.followedRecords |= !stream.sinceActivation.isEmpty();
        checkMatch(name, stream.sinceActivation, stream.activated);
        stream.sinceActivation.clear();
    }

    private void checkMatch(String name, List<Run> runs, Run activated) {
        runs.stream()
                .filter(run -> !run.version().equals(activated.version()))
                .findFirst()
                .ifPresent(run -> findings.add(
                        Rule.VERSION_MATCH,
                        name,
                        activated.first(),
                        () -> "Version " + activated.version() + " of '" + name
                                + "' is activated, but the record on line "
                                + run.first().line() + " has " + (run.version().isEmpty() ? "none" : run.version())
                                + "."));
    }

    void end() {
        streams.forEach((name, stream) -> {
            if (stream.activated != null && !stream.followedRecords && !stream.sinceActivation.isEmpty()) {
                checkMatch(name, stream.sinceActivation, stream.activated);
                findings.add(
                        Rule.VERSION_EARLY,
                        stream.activated.first(),
                        "Stream '" + name + "' is activated only before its records.");
            }
        });
    }
}
