package dev.singer4j.check;

import static java.util.Objects.requireNonNull;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.CursorValue;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules on how bookmarks move, against each other and against the records. */
final class BookmarkRules {
    /** Time zones and clocks may differ by this much. */
    private static final Duration CLOCK_SKEW = Duration.ofDays(1);

    /**
     * A bookmark that a STATE held.
     *
     * @param earned whether this run moved it here; one that it started from may be looked back from
     * @param opening whether it came before any record, and so may only echo a start date
     */
    private record Seen(Bookmark bookmark, Place place, boolean earned, boolean opening) {}

    private static final class OfStream {
        final Map<Long, Seen> byContext = new HashMap<>();
        final Set<List<String>> contextFields = new HashSet<>();
    }

    private final Findings findings;
    private final JsonNode startState;
    private final Map<String, OfStream> streams = new HashMap<>();
    private final Set<String> resumed = new HashSet<>();
    private final Set<String> withRecords = new HashSet<>();
    /** For each opening bookmark with a record below it, the finding that a record above it would lift. */
    private final Map<Seen, Runnable> suspicions = new LinkedHashMap<>();

    private final Instant future = Instant.now().plus(CLOCK_SKEW);

    BookmarkRules(Findings findings, JsonNode startState) {
        this.findings = findings;
        this.startState = startState;
    }

    /** The stream says that it was resumed, so its first bookmark may be the one that it started from. */
    void resumed(String stream) {
        resumed.add(stream);
    }

    void state(JsonNode state, Map<String, RecordRules> described, Place place) {
        Function<String, Optional<String>> cursors =
                name -> Optional.ofNullable(described.get(name)).flatMap(RecordRules::cursor);
        for (Bookmark bookmark : Bookmark.in(state, cursors)) {
            if (!streams.containsKey(bookmark.stream())) {
                streams.put(bookmark.stream(), new OfStream());
                Bookmark.in(startState, cursors).stream()
                        .filter(start -> start.stream().equals(bookmark.stream()))
                        .forEach(start -> remember(new Seen(start, place, false, false)));
            }
            check(bookmark, place);
        }
    }

    private void check(Bookmark bookmark, Place place) {
        findings.tried(Rule.STATE_BACKWARDS, Rule.STATE_FUTURE);
        if (bookmark.field().isPresent()) {
            findings.tried(Rule.STATE_AHEAD);
        }
        Seen last = requireNonNull(streams.get(bookmark.stream())).byContext.get(ContentHash.of(bookmark.context()));
        if (last != null
                && last.bookmark().value().json().equals(bookmark.value().json())) {
            return;
        }
        if (last != null
                && last.bookmark().field().equals(bookmark.field())
                && last.bookmark().isAbove(bookmark.value())) {
            findings.add(
                    Rule.STATE_BACKWARDS,
                    bookmark.stream(),
                    place,
                    () -> bookmark.describe() + " goes from "
                            + last.bookmark().value().text() + " back to "
                            + bookmark.value().text() + ".");
        }
        if (bookmark.value().isAfter(future)) {
            findings.add(
                    Rule.STATE_FUTURE,
                    bookmark.stream(),
                    place,
                    () -> bookmark.describe() + " is " + bookmark.value().text() + ".");
        }
        boolean earned = last == null
                ? !startState.isMissingNode() || !resumed.contains(bookmark.stream())
                : last.earned() || bookmark.isAbove(last.bookmark().value());
        boolean opening = last == null && (!bookmark.context().isEmpty() || !withRecords.contains(bookmark.stream()));
        remember(new Seen(bookmark, place, earned, opening));
    }

    private void remember(Seen seen) {
        OfStream stream = requireNonNull(streams.get(seen.bookmark().stream()));
        stream.byContext.put(ContentHash.of(seen.bookmark().context()), seen);
        stream.contextFields.add(List.copyOf(seen.bookmark().context().propertyNames()));
    }

    /** A partition's bookmark is held against a record only if the record has the fields of its context. */
    void record(String name, ObjectNode record, Place place) {
        withRecords.add(name);
        OfStream stream = streams.get(name);
        if (stream == null) {
            return;
        }
        for (List<String> fields : stream.contextFields) {
            ObjectNode context = Json.object();
            fields.forEach(field -> context.set(field, record.path(field)));
            Seen seen = stream.byContext.get(ContentHash.of(context));
            if (seen != null && seen.earned()) {
                seen.bookmark()
                        .field()
                        .flatMap(field -> CursorValue.of(Cursor.fieldOf(record, field)))
                        .ifPresent(value -> compare(seen, value, place));
            }
        }
    }

    private void compare(Seen seen, CursorValue value, Place place) {
        Bookmark bookmark = seen.bookmark();
        if (bookmark.isAbove(value)) {
            Runnable report = () -> findings.add(
                    Rule.STATE_AHEAD,
                    bookmark.stream(),
                    place,
                    () -> bookmark.describe() + " reached " + bookmark.value().text() + " on line "
                            + seen.place().line() + ", before this record at " + value.text()
                            + ", which a run resumed there would skip.");
            if (seen.opening()) {
                suspicions.putIfAbsent(seen, report);
            } else {
                report.run();
            }
        } else if (seen.opening() && bookmark.isBelow(value)) {
            // The records go on beyond it, so it is where the run started.
            suspicions.remove(seen);
            remember(new Seen(bookmark, seen.place(), false, false));
        }
    }

    /** Reports the opening bookmarks that no record went beyond. */
    void end() {
        suspicions.values().forEach(Runnable::run);
    }
}
