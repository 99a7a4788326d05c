package dev.singer4j.simulation.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The events that are possible at one moment, of which one is drawn. A name is no likelier for having many subjects. */
public final class Events {
    private record Event(List<Stream> streams, Action action) {}

    private static final int RARE_WEIGHT = 5;

    private final Month month;
    private final Map<String, List<Event>> possible = new TreeMap<>();

    private final Set<String> rare = new HashSet<>();

    public Events(Month month) {
        this.month = month;
    }

    /** An event for a stream that is in the middle of no other. */
    public void add(String name, Stream stream, boolean applies, Action action) {
        add(name, List.of(stream), applies, action);
    }

    public void add(String name, List<Stream> streams, boolean applies, Action action) {
        if (applies && streams.stream().allMatch(month::isFree)) {
            possible.computeIfAbsent(name, key -> new ArrayList<>()).add(new Event(streams, action));
        }
    }

    /** An event that can come on top of any other. */
    public void add(String name, Action action) {
        add(name, List.of(), true, action);
    }

    /** For an event that is seldom possible, and so should be likelier when it is. */
    public void addRare(String name, List<Stream> streams, boolean applies, Action action) {
        rare.add(name);
        add(name, streams, applies, action);
    }

    /** Lets one event happen, and gives its name. */
    public Optional<String> playOne(Predicate<String> wanted) throws Exception {
        List<String> names = possible.keySet().stream()
                .filter(wanted)
                .flatMap(name -> Collections.nCopies(rare.contains(name) ? RARE_WEIGHT : 1, name).stream())
                .toList();
        if (names.isEmpty()) {
            return Optional.empty();
        }
        String name = month.dice().pick(names);
        Event event = month.dice().pick(possible.get(name));
        month.note("EVENT " + name + " "
                + event.streams().stream().map(Stream::name).toList());
        event.streams().forEach(month::engage);
        event.action().perform();
        return Optional.of(name);
    }
}
