package dev.singer4j.target;

import static java.util.stream.Collectors.joining;

import dev.singer4j.DataException;
import dev.singer4j.SingerException;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSource;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.state.Bookmarks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lets a run's other streams load when the destination refuses one. What was not committed is rolled back, and the input is
 * loaded again from the last commit without that stream. The run fails at its end.
 */
final class Recovery {
    /** Keys under which taps keep their place in a database's log, which all their streams share. */
    private static final List<String> LOG_POSITIONS = List.of("lsn", "log_pos", "gtid", "scn");

    /**
     * A stream that was open at the last commit.
     *
     * @param started whether that commit has records of it
     * @param unversioned whether those have no version, so that a later load cannot tell them from an earlier run's
     */
    record Unfinished(StreamHeader header, OptionalLong activated, boolean started, boolean unversioned) {}

    private static final int MOST_NAMED = 5;

    private final TargetContext context;
    private final Map<String, SingerException> refused;
    private final List<SingerException> newFailures = new ArrayList<>();
    private final Map<String, StreamHeader> headers = new HashMap<>();
    final Map<String, Unfinished> unfinished = new LinkedHashMap<>();
    final Set<String> ownedBookmarks = new HashSet<>();
    boolean endPromised;
    boolean sentState;

    Recovery(TargetContext context) {
        this.context = context;
        refused = new LinkedHashMap<>(context.tally().refusals());
    }

    /** Loads a run, by as many loads as that takes. Refusals are kept for {@link #throwIfRefused}. */
    void run(Message first, MessageSource source, BiConsumer<Message, MessageSource> load) {
        for (Message next = first; next != null; ) {
            try {
                load.accept(next, source);
                return;
            } catch (StreamRefusal e) {
                context.tally().rollBack();
                refuse(e);
                if (!source.rewind()) {
                    context.tally().askForRerun();
                    throw e.failure();
                }
                warnOf(e);
                next = skipRefused(source);
            }
        }
    }

    /** Leaves out a stream of which the destination has nothing. */
    void goOnWithout(StreamRefusal refusal) {
        refuse(refusal);
        warnOf(refusal);
    }

    /** Throws if there is no point in going on. */
    private void refuse(StreamRefusal refusal) {
        if (refused.putIfAbsent(refusal.stream(), refusal.failure()) != null) {
            throw refusal.failure();
        }
        newFailures.add(refusal.failure());
        context.tally().refused(refusal.stream(), refusal.failure());
        if (!othersMayLoad()) {
            throw refusal.failure();
        }
    }

    private void warnOf(StreamRefusal refusal) {
        context.log()
                .warn("Going on without stream '" + refusal.stream() + "'. "
                        + context.log().describe(refusal.failure()));
    }

    private boolean othersMayLoad() {
        return !hasOnlyRefusals()
                || headers.values().stream().noneMatch(header -> header.says(StreamMarker.Trait.LAST));
    }

    /** The destination is opened again only if there is something to store. */
    private @Nullable Message skipRefused(MessageSource source) {
        Message message = source.next();
        while (message != null && hasOnlyRefusals() && (message instanceof StateMessage || skips(message))) {
            message = message instanceof StateMessage state && state.end() ? null : source.next();
        }
        return message;
    }

    void announced(StreamHeader header) {
        headers.put(header.name(), header);
        endPromised |= header.marker().isPresent();
    }

    boolean hasRefusals() {
        return !refused.isEmpty();
    }

    /** Whether every stream so far has been refused, so that there is nothing to store. */
    boolean hasOnlyRefusals() {
        return hasRefusals() && refused.keySet().containsAll(headers.keySet());
    }

    boolean isRefused(String stream) {
        return refused.containsKey(stream);
    }

    /** Whether a message is one of a refused stream. */
    boolean skips(Message message) {
        if (refused.isEmpty() || !(message instanceof Message.OfStream part) || !isRefused(part.stream())) {
            return false;
        }
        if (message instanceof SchemaMessage schema) {
            announced(new StreamHeader(schema.stream(), Optional.of(schema)));
        }
        return true;
    }

    private List<String> refusedKeys() {
        return refused.keySet().stream()
                .map(stream -> headers.containsKey(stream) ? headers.get(stream).bookmark() : stream)
                .toList();
    }

    boolean isForeign() {
        return headers.values().stream().anyMatch(header -> header.tap().isEmpty());
    }

    /**
     * The state with the refused streams where they were. Empty if the others must not move on without them: a stream that
     * has no position of its own may be read through its parent's.
     */
    Optional<JsonNode> apart(JsonNode state, Checkpoint stored) {
        if (refused.isEmpty() || state.isNull()) {
            return Optional.of(state);
        }
        boolean waits = isForeign()
                && (isInseparable(state, stored)
                        || refusedKeys().stream()
                                .map(key -> Positions.entry(state, key))
                                .anyMatch(entry -> Positions.of(entry) == 0 || entry.has("partitions")));
        if (waits || !(state.deepCopy() instanceof ObjectNode rest)) {
            return Optional.empty();
        }
        for (String key : refusedKeys()) {
            ObjectNode holder =
                    rest.get(Bookmarks.KEY) instanceof ObjectNode bookmarks && bookmarks.has(key) ? bookmarks : rest;
            JsonNode before = Positions.entry(stored.state(), key);
            if (holder.remove(key) != null && !before.isMissingNode()) {
                holder.set(key, before);
            }
        }
        return Optional.of(rest);
    }

    /** Whether a position has moved that a refused stream may share with others. */
    boolean isInseparable(JsonNode state, Checkpoint stored) {
        Predicate<String> known =
                key -> stored.knowsBookmark(key) || refusedKeys().contains(key);
        JsonNode now = Positions.unclaimed(state, known);
        JsonNode before = Positions.unclaimed(stored.state(), known);
        return !now.isObject()
                || now.propertyStream()
                        .anyMatch(part -> Positions.of(part.getValue()) != 0
                                && !part.getValue().equals(before.path(part.getKey())))
                || refusedKeys().stream()
                        .anyMatch(key -> LOG_POSITIONS.stream().anyMatch(Positions.entry(state, key)::hasNonNull));
    }

    /** Why the run is going to fail, without secrets. */
    String reason() {
        return describe(List.copyOf(refused.values()));
    }

    /** The failure to report for this run's refusals, and for whatever else has ended it. */
    RuntimeException failure(RuntimeException last) {
        List<RuntimeException> all = Stream.<RuntimeException>concat(newFailures.stream(), Stream.of(last))
                .distinct()
                .toList();
        return all.size() == 1 ? last : new DataException(describe(all), last);
    }

    private String describe(List<RuntimeException> failures) {
        return failures.stream()
                        .limit(MOST_NAMED)
                        .map(context.log()::describe)
                        .distinct()
                        .collect(joining(" "))
                + (failures.size() > MOST_NAMED
                        ? " The log has " + (failures.size() - MOST_NAMED) + " more failures."
                        : "");
    }

    void throwIfRefused() {
        if (!newFailures.isEmpty()) {
            throw newFailures.get(0);
        }
    }

    /** For streams that cannot load without a refused one. */
    SingerException failTogether() {
        return refused.values().iterator().next();
    }
}
