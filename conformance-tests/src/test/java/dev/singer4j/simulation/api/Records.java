package dev.singer4j.simulation.api;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Kind;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Row;
import dev.singer4j.simulation.model.Snapshot;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The records behind one resource. They have a nested object, and lists that go two deep. */
final class Records {
    /** A comment list that is longer is cut short in its record. */
    static final int EMBEDDED_COMMENTS = 2;

    record Entry(int id, long updated, Map<String, Object> fields) {}

    final NavigableMap<Integer, Entry> entries = new TreeMap<>();

    /** The ids that still take a place in a page, and are left out of it. */
    final Set<Integer> hidden = new HashSet<>();

    private final String name;
    private final Month month;
    private final Dice dice;
    private final ApiClock clock;
    private final Map<String, Kind> columns = new HashMap<>();
    private int lastId;
    private int lastRevision;

    Records(String name, Month month, ApiClock clock) {
        this.name = name;
        this.month = month;
        this.clock = clock;
        dice = month.dice();
        columns.putAll(Map.of(
                Row.ID,
                Kind.INTEGER,
                Row.REVISION,
                Kind.INTEGER,
                "updated_at",
                clock.kind(),
                "name",
                Kind.TEXT,
                "amount",
                Kind.NUMBER,
                "active",
                Kind.BOOLEAN,
                "address__city",
                Kind.TEXT,
                "tags",
                Kind.LIST,
                "lines",
                Kind.LIST,
                "comments__data",
                Kind.LIST));
        int count = dice.between(12, 24);
        for (int i = 0; i < count; i++) {
            write(++lastId, clock.tick() - dice.between(1, 200) * 3_600_000L, 0);
        }
    }

    private void write(int id, long time, int extraComments) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put(Row.ID, id);
        fields.put(Row.REVISION, ++lastRevision);
        fields.put("updated_at", clock.write(time));
        fields.put("name", dice.oneIn(8) ? null : dice.text());
        fields.put("amount", dice.oneIn(4) ? BigDecimal.valueOf(dice.between(1, 99)) : dice.decimal(2));
        fields.put("active", dice.oneIn(2));
        fields.put("address", dice.oneIn(5) ? null : Map.of("city", dice.text()));
        fields.put("tags", some(dice.between(0, 3), dice::text));
        fields.put(
                "lines",
                some(
                        dice.between(0, 2),
                        () -> Map.of(
                                "quantity",
                                dice.between(1, 9),
                                "serials",
                                some(dice.between(0, 2), () -> "S" + dice.between(1, 999)))));
        fields.put(
                "comments",
                Map.of(
                        "data",
                        some(dice.between(0, EMBEDDED_COMMENTS) + extraComments, () -> Map.of("text", dice.text()))));
        new TreeSet<>(columns.keySet())
                .stream()
                        .filter(column -> column.startsWith("added_"))
                        .forEach(column -> fields.put(column, dice.text()));
        entries.put(id, new Entry(id, time, fields));
    }

    private static List<Object> some(int count, Supplier<Object> element) {
        return IntStream.range(0, count).mapToObj(i -> element.get()).toList();
    }

    List<Integer> visibleIds() {
        return entries.keySet().stream().filter(id -> !hidden.contains(id)).toList();
    }

    void insert(int count) {
        for (int i = 0; i < count; i++) {
            write(++lastId, clock.tick(), 0);
        }
        month.note(name + ": gains " + count + " records, up to id " + lastId);
    }

    void edit(int id, int extraComments) {
        write(id, clock.tick(), extraComments);
        month.note(name + ": edits " + id + " to revision " + lastRevision);
    }

    void delete(int id) {
        entries.remove(id);
        month.note(name + ": deletes " + id);
    }

    /** Records that are written from now on have it. */
    void addField() {
        columns.put("added_" + columns.size(), Kind.TEXT);
    }

    /** A record as the API sends it. */
    static Object json(Entry entry) {
        List<?> comments = (List<?>) ((Map<?, ?>) entry.fields().get("comments")).get("data");
        Map<String, Object> json = new LinkedHashMap<>(entry.fields());
        json.put(
                "comments",
                Map.of(
                        "data",
                        comments.stream().limit(EMBEDDED_COMMENTS).toList(),
                        "has_more",
                        comments.size() > EMBEDDED_COMMENTS));
        return json;
    }

    Snapshot read() {
        List<Row> rows = visibleIds().stream()
                .map(id -> Row.of(columns, flatten("", entries.get(id).fields())))
                .toList();
        return new Snapshot(Map.copyOf(columns), Row.byId(rows));
    }

    /** The columns that a value has in a table. A null and an empty list have none. */
    private static Map<String, Object> flatten(String column, Object value) {
        Map<String, Object> columns = new TreeMap<>();
        String own = column.isEmpty() ? "value" : column;
        if (value instanceof Map<?, ?> object) {
            object.forEach(
                    (field, inner) -> columns.putAll(flatten((column.isEmpty() ? "" : column + "__") + field, inner)));
        } else if (value instanceof List<?> list) {
            if (!list.isEmpty()) {
                columns.put(
                        own, list.stream().map(element -> flatten("", element)).toList());
            }
        } else if (value != null) {
            columns.put(own, value);
        }
        return columns;
    }
}
