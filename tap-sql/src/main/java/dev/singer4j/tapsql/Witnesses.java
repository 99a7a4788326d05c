package dev.singer4j.tapsql;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.state.CursorValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A few of the oldest and newest rows that were read. They tell a table that was filled anew from one that only lost rows. */
final class Witnesses {
    private static final int MOST = 8;

    /** What is now at a witness's place, from the best sign of the same table to the worst. */
    enum Finding {
        INTACT,
        /** A row with most of its values. */
        AKIN,
        /** A row that has little in common with it. */
        OTHER,
        GONE
    }

    /**
     * @param cells a 16-bit hash of each of the row's other values, which shows no value itself
     * @param alone whether no other row had its place
     */
    private record Witness(CursorValue place, Set<Short> cells, boolean alone) {}

    private final String cursor;
    private final NavigableMap<CursorValue, Witness> byPlace = new TreeMap<>();
    private long rows;
    private @Nullable ObjectNode last;
    private boolean lastIsAlone;

    Witnesses(String cursor, JsonNode stored) {
        this.cursor = cursor;
        for (JsonNode json : stored) {
            Set<Short> cells = new TreeSet<>();
            for (ByteBuffer bytes = ByteBuffer.wrap(
                            Base64.getDecoder().decode(json.path(1).asString()));
                    bytes.hasRemaining(); ) {
                cells.add(bytes.getShort());
            }
            CursorValue.of(json.path(0))
                    .ifPresent(place -> byPlace.put(
                            place, new Witness(place, cells, json.path(2).asBoolean())));
        }
    }

    /** The place of the lowest row that was ever read. */
    Optional<CursorValue> lowest() {
        return byPlace.isEmpty() ? Optional.empty() : Optional.of(byPlace.firstKey());
    }

    /** Looks for the witnesses, newest first. If that one is intact, the others are not looked for. */
    List<Finding> examine(Function<CursorValue, Stream<ObjectNode>> rowsAt) {
        List<Finding> findings = new ArrayList<>();
        for (Witness witness : byPlace.descendingMap().values()) {
            try (Stream<ObjectNode> found = rowsAt.apply(witness.place())) {
                findings.add(found.map(row -> compare(witness, row))
                        .min(Finding::compareTo)
                        .orElse(Finding.GONE));
            }
            if (findings.get(0) == Finding.INTACT) {
                break;
            }
        }
        return findings;
    }

    /** A value where the witness had none, as in a new column, makes no difference. */
    private Finding compare(Witness witness, ObjectNode row) {
        long same = cellsOf(row).stream().filter(witness.cells()::contains).count();
        if (same == witness.cells().size()) {
            return Finding.INTACT;
        }
        return !witness.alone() ? Finding.GONE : 2 * same >= witness.cells().size() ? Finding.AKIN : Finding.OTHER;
    }

    private Set<Short> cellsOf(ObjectNode row) {
        Set<Short> cells = new TreeSet<>();
        row.forEachEntry((name, value) -> {
            if (!name.equals(cursor) && !Json.isAbsent(value)) {
                cells.add((short)
                        ContentHash.of(name + "=" + (value.isString() ? value.stringValue() : Json.text(value))));
            }
        });
        return cells;
    }

    /** Takes each row of a read in the order of the cursor, and keeps the first few, some on the way and the last. */
    ObjectNode observe(ObjectNode row) {
        JsonNode value = row.path(cursor);
        if (!value.isNull()) {
            boolean tied = last != null && last.path(cursor).equals(value);
            if (last != null && (rows <= MOST / 2 || Long.bitCount(rows) == 1)) {
                add(last, lastIsAlone && !tied);
            }
            rows++;
            last = row;
            lastIsAlone = !tied;
        }
        return row;
    }

    void add(ObjectNode row, boolean alone) {
        CursorValue.placed(row.path(cursor))
                .filter(place -> lowest().map(place::isComparableTo).orElse(true))
                .ifPresent(place -> byPlace.put(place, new Witness(place, cellsOf(row), alone)));
        if (byPlace.size() > MOST) {
            byPlace.remove(List.copyOf(byPlace.keySet()).get(MOST / 2));
        }
    }

    ArrayNode toJson() {
        if (last != null) {
            add(last, lastIsAlone);
        }
        ArrayNode json = Json.array();
        for (Witness witness : byPlace.values()) {
            ByteBuffer bytes = ByteBuffer.allocate(witness.cells().size() * Short.BYTES);
            witness.cells().forEach(bytes::putShort);
            json.addArray()
                    .add(witness.place().json())
                    .add(Base64.getEncoder().encodeToString(bytes.array()))
                    .add(witness.alone());
        }
        return json;
    }
}
