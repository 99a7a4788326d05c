package dev.singer4j.simulation;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The counts of all histories together. */
final class Tally {
    static final String HISTORIES = "histories";
    static final String PASSED = "histories that passed";
    static final String RUNS = "runs";
    static final String CHANGED_RUNS = "runs with a change of the source during them";
    static final String KILLS = "kills";
    static final String KILLS_IN_LOAD = "kills in a live load";
    static final String KILLS_BETWEEN_COMMITS = "kills between two commits";
    static final String RIGHTFUL_FAILURES = "rightful failures";

    private final Map<String, Integer> counts = new LinkedHashMap<>();
    private final Map<String, Integer> events = new TreeMap<>();

    Tally() {
        List.of(HISTORIES, PASSED, RUNS, CHANGED_RUNS, KILLS, KILLS_IN_LOAD, KILLS_BETWEEN_COMMITS, RIGHTFUL_FAILURES)
                .forEach(name -> counts.put(name, 0));
        Arrays.stream(Finding.Type.values()).forEach(type -> counts.put(type.plural, 0));
    }

    synchronized void count(String name) {
        counts.merge(name, 1, Integer::sum);
    }

    synchronized void countEvent(String name) {
        events.merge(name, 1, Integer::sum);
    }

    @Override
    public synchronized String toString() {
        return counts.entrySet().stream()
                .map(count -> "%7d %s\n".formatted(count.getValue(), count.getKey()))
                .collect(Collectors.joining("", "The simulation had\n", "and the events " + events));
    }
}
