package dev.singer4j.tapsql;

import dev.singer4j.protocol.Json;
import dev.singer4j.state.CursorValue;
import dev.singer4j.state.Epoch;
import dev.singer4j.state.Horizon;
import dev.singer4j.state.Position;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds a bookmark back for the transactions that are open. A plain role cannot see when one began. But one that the last
 * run did not find open began later, and so gives its rows values above the highest that the table had then.
 */
final class Hold {
    private static final String HIGHEST = "highest";
    private static final String OPEN = "open";
    private static final String SNAPSHOT = "snapshot";

    private static final Duration LONG = Duration.ofHours(1);
    private static final Duration BLIND_TIME = Duration.ofMinutes(15);
    private static final int BLIND_COUNT = 5000;

    /** The transactions that one run was the first to find. Their rows lie at or above {@code floor}, if that is known. */
    private record Group(List<String> names, Optional<CursorValue> floor, Instant since) {
        static Group parse(JsonNode json) {
            return new Group(
                    Json.texts(json.path("names")),
                    CursorValue.of(json.path("floor")),
                    Instant.parse(json.path("since").asString()));
        }

        ObjectNode toJson() {
            ObjectNode json = Json.object().set("names", Json.array(names)).put("since", since.toString());
            floor.ifPresent(value -> json.set("floor", value.json()));
            return json;
        }
    }

    private final List<Group> groups = new ArrayList<>();
    private final Optional<CursorValue> highest;
    private final String snapshot;
    private final String lastSnapshot;
    private boolean outrun;

    /** {@code highest} was read before {@code activity}. */
    Hold(Position position, JsonNode notes, Optional<CursorValue> highest, Activity activity) {
        this.highest = highest;
        snapshot = activity.snapshot();
        lastSnapshot = notes.path(SNAPSHOT).stringValue("");
        boolean renamed = activity.open().stream().anyMatch(name -> name.startsWith(Activity.PREPARED));
        Set<String> unknown = new TreeSet<>(activity.open());
        for (JsonNode json : notes.path(OPEN)) {
            Group group = Group.parse(json);
            List<String> left = group.names().stream()
                    .filter(name -> unknown.remove(name) || renamed)
                    .toList();
            outrun |= left.size() < group.names().size() && hasPassed(position, group);
            if (!left.isEmpty()) {
                groups.add(new Group(left, group.floor(), group.since()));
            }
        }
        if (!unknown.isEmpty()) {
            Optional<CursorValue> floor = position.highest()
                    .map(read -> read.min(CursorValue.of(notes.path(HIGHEST)).orElse(null))
                            .max(position.settled().orElse(null)));
            groups.add(new Group(List.copyOf(unknown), floor, Instant.now().truncatedTo(ChronoUnit.SECONDS)));
        }
    }

    /** The transactions that earlier runs have found, which are not worth waiting for. */
    static List<String> known(JsonNode notes) {
        return notes.path(OPEN)
                .valueStream()
                .flatMap(group -> Group.parse(group).names().stream())
                .toList();
    }

    /** Where the transactions cannot be seen, the last few minutes or ids are read again. */
    static CursorValue blindLimit(String column, CursorValue highest) {
        return highest.isTime()
                        || (Epoch.isTimeName(column) && highest.instant().isPresent())
                ? highest.plusSeconds(-BLIND_TIME.toSeconds())
                : highest.plus(-BLIND_COUNT);
    }

    private static boolean hasPassed(Position position, Group group) {
        return position.settled()
                .filter(settled ->
                        group.floor().map(floor -> floor.compareTo(settled) < 0).orElse(true))
                .isPresent();
    }

    /** Whether a transaction has ended that the bookmark had to pass, because too many rows lay above it to remember. */
    boolean wasOutrun() {
        return outrun;
    }

    /** The moment of the last run's survey. */
    String lastSnapshot() {
        return lastSnapshot;
    }

    Horizon horizon() {
        if (groups.stream().anyMatch(group -> group.floor().isEmpty())) {
            return Horizon.at(Optional.empty());
        }
        Optional<CursorValue> limit = groups.stream()
                .flatMap(group -> group.floor().stream())
                .reduce(CursorValue::min)
                .map(floor -> floor.min(highest.orElse(null)))
                .or(() -> highest);
        return limit.isPresent() ? Horizon.at(limit) : Horizon.endless();
    }

    /** When the oldest transaction was first found, if that is long ago. */
    Optional<Instant> stalledSince() {
        return groups.stream()
                .map(Group::since)
                .findFirst()
                .filter(since -> since.plus(LONG).isBefore(Instant.now()));
    }

    void addTo(ObjectNode notes) {
        highest.ifPresent(value -> notes.set(HIGHEST, value.json()));
        if (!groups.isEmpty()) {
            notes.putArray(OPEN).addAll(groups.stream().map(Group::toJson).toList());
            notes.put(SNAPSHOT, snapshot);
        }
    }
}
