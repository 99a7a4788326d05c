package dev.singer4j.tap;

import static java.util.stream.Collectors.toSet;

import dev.singer4j.ConfigException;
import dev.singer4j.catalog.FieldPatterns;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Spelling;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.state.Bookmarks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A misspelt exclusion would let a field through. So a stream whose fields only its records can tell is held back until they
 * have matched each {@code select} pattern that was written for it alone.
 */
final class PatternCheck implements MessageSink {
    private final MessageSink sink;
    private final Log log;
    private final Map<String, FieldPatterns> streams = new HashMap<>();
    private final Set<String> loadedBefore;
    private final Set<String> begun = new HashSet<>();
    private final List<Message> held = new ArrayList<>();
    private @Nullable String holding;
    private int heldRecords;

    private PatternCheck(List<StreamPlan> plans, JsonNode state, MessageSink sink, Log log) {
        this.sink = sink;
        this.log = log;
        plans.forEach(plan -> streams.put(plan.name(), plan.selection().patterns()));
        loadedBefore = plans.stream()
                .filter(plan -> state.path(Bookmarks.KEY).has(plan.id()))
                .map(StreamPlan::name)
                .collect(toSet());
    }

    static MessageSink before(MessageSink sink, List<StreamPlan> plans, JsonNode state, Log log) {
        boolean needed = plans.stream()
                .anyMatch(plan -> !plan.selection().patterns().unconfirmed().isEmpty());
        return needed ? new PatternCheck(plans, state, sink, log) : sink;
    }

    @Override
    public void accept(Message message) {
        if (holding != null && endsSample(message, holding)) {
            release(holding);
        }
        // The few new rows of a resumed stream may well lack a field that others have.
        if (message instanceof SchemaMessage schema
                && begun.add(schema.stream())
                && schema.marker().flatMap(StreamMarker::from).isEmpty()
                && schema.marker().flatMap(StreamMarker::shard).isEmpty()) {
            holding = schema.stream();
        }
        if (holding == null) {
            sink.accept(message);
        } else {
            held.add(message);
            heldRecords += message instanceof RecordMessage ? 1 : 0;
            if (heldRecords == Sampling.INFERENCE_RECORDS || unmatched(holding).isEmpty()) {
                release(holding);
            }
        }
        if (message instanceof StateMessage state && state.end()) {
            warnOfUnmatched();
        }
    }

    private static boolean endsSample(Message message, String stream) {
        return message instanceof StateMessage state
                ? state.finished().contains(stream) || state.offer().isPresent()
                : message instanceof SchemaMessage schema && !schema.stream().equals(stream);
    }

    private List<String> unmatched(String stream) {
        return streams.containsKey(stream)
                ? streams.get(stream).unconfirmed().stream()
                        .filter(pattern -> pattern.candidates() == 1)
                        .map(FieldPatterns.Pattern::text)
                        .toList()
                : List.of();
    }

    private void release(String stream) {
        // The day's records of a stream that has loaded before may lack an optional field.
        List<String> unmatched = unmatched(stream).stream()
                .filter(pattern -> !loadedBefore.contains(stream) || looksMisspelt(pattern))
                .toList();
        if (heldRecords > 0 && !unmatched.isEmpty()) {
            throw new ConfigException("Setting 'select' has the pattern '" + unmatched.get(0)
                    + "', which matches nothing in the first " + heldRecords + " records of '" + stream
                    + "'; singer discover lists the streams and fields.");
        }
        held.forEach(sink::accept);
        held.clear();
        heldRecords = 0;
        holding = null;
    }

    private boolean looksMisspelt(String pattern) {
        Set<String> names = new HashSet<>();
        held.stream()
                .filter(RecordMessage.class::isInstance)
                .forEach(message -> addNames(((RecordMessage) message).record(), names));
        return Spelling.closest(
                        pattern.substring(pattern.lastIndexOf('.') + 1),
                        names.stream().filter(name -> name.length() > 2).toList())
                .isPresent();
    }

    private static void addNames(JsonNode value, Set<String> names) {
        names.addAll(value.propertyNames());
        value.forEach(inner -> addNames(inner, names));
    }

    private void warnOfUnmatched() {
        Map<String, Integer> misses = new HashMap<>();
        for (FieldPatterns patterns : streams.values()) {
            for (FieldPatterns.Pattern pattern : patterns.unconfirmed()) {
                if (patterns.hasSeenFields() && misses.merge(pattern.text(), 1, Integer::sum) == pattern.candidates()) {
                    log.warn("Setting 'select' has the pattern '" + pattern.text()
                            + "', which matches no field of this run's first records; singer discover checks it.");
                }
            }
        }
    }
}
