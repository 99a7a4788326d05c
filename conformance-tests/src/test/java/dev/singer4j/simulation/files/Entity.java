package dev.singer4j.simulation.files;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Kind;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Row;
import dev.singer4j.simulation.model.Snapshot;
import dev.singer4j.simulation.model.Stream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The files of one stream. With a key, the last file that has it wins. */
final class Entity {
    final Stream stream;
    final Format format;
    final Path folder;

    /** By their place in the order of names. */
    final NavigableMap<Integer, DataFile> files = new TreeMap<>();

    /** Its entry in the tap's settings. */
    final Map<String, Object> settings = new TreeMap<>();

    private final Month month;
    private final Dice dice;
    private final List<String> columns =
            new ArrayList<>(List.of(Row.ID, Row.REVISION, "name", "quantity", "amount", "day"));

    /** What ids start with. Under {@code 1.}, the ids 1 and 10 are one number in two spellings. */
    private final String idPrefix;

    private int lastId;
    private int lastRevision;
    private int lastSettledDay;

    Entity(Stream stream, Month month) {
        this.stream = stream;
        this.month = month;
        dice = month.dice();
        format = dice.oneIn(5) ? new JsonLines() : Csv.draw(dice);
        folder = month.folder().resolve(stream.name());
        idPrefix = stream.keyed() ? dice.oneOf("", "", "A-", "1.") : "";
        settings.put("entity", stream.name());
        if (stream.keyed()) {
            settings.put("keys", List.of(Row.ID));
        }
        month.note("the files of " + stream + ", as " + format);
    }

    /** A file that is not on disk yet. */
    DataFile newFile(int place, String name) {
        DataFile file = new DataFile(folder.resolve(name), format, columns);
        files.put(place, file);
        return file;
    }

    DataFile newest() {
        return files.lastEntry().getValue();
    }

    /** Later files get another column, and the old ones in another order. */
    void changeColumns() {
        Collections.swap(columns, 2, 4);
        columns.add(columns.size() - 1, "added_" + columns.size());
    }

    /** Adds rows, without saving them. With a key, some are new versions of earlier rows. */
    void addRows(DataFile file, int count) {
        int known = lastId;
        for (int i = 0; i < count; i++) {
            int id = stream.keyed() && known > 0 && dice.oneIn(3) ? dice.between(1, known) : ++lastId;
            file.lines.add(newLine(file, idPrefix.isEmpty() ? id : idPrefix + id));
        }
        file.grownOn = month.day();
        month.note("%s/%s gains %d rows, up to revision %d".formatted(stream.name(), file.name(), count, lastRevision));
    }

    DataFile.Line newLine(DataFile file, Object id) {
        Map<String, Object> values = new HashMap<>();
        file.columns.stream()
                .filter(column -> column.startsWith("added_"))
                .forEach(column -> values.put(column, dice.text()));
        values.put(Row.ID, id);
        values.put(Row.REVISION, ++lastRevision);
        values.put("name", dice.oneIn(8) ? null : dice.text());
        values.put("quantity", dice.between(1, 500));
        values.put("amount", dice.decimal(2));
        values.put("day", dice.date().toString());
        return new DataFile.Line(id.toString(), values);
    }

    /** A row that happens to equal another in every column. */
    DataFile.Line twinOf(DataFile.Line line) {
        return new DataFile.Line(line.identity() + "'" + ++lastRevision, line.values());
    }

    /** Called every day, to keep track of what has been loaded. */
    void startDay() {
        lastSettledDay = month.isSettled(stream) ? month.day() - 1 : lastSettledDay;
    }

    /** Whether the file, as it is now, is sure to have been loaded. */
    boolean isLoaded(DataFile file) {
        return lastSettledDay > 0 && file.grownOn <= lastSettledDay;
    }

    Snapshot read() {
        Map<String, Kind> kinds = new HashMap<>();
        columns.forEach(column -> kinds.put(column, Kind.TEXT));
        kinds.putAll(Map.of(
                Row.ID,
                stream.keyed() ? Kind.LABEL : Kind.INTEGER,
                Row.REVISION,
                Kind.INTEGER,
                "quantity",
                Kind.INTEGER,
                "amount",
                Kind.NUMBER,
                "day",
                format.readAs(Kind.DATE)));
        Map<String, Row> rows = new HashMap<>();
        List<Row> superseded = new ArrayList<>();
        for (DataFile file : files.values()) {
            for (DataFile.Line line : file.wholeLines()) {
                Optional.ofNullable(rows.put(line.identity(), Row.of(kinds, line.values())))
                        .ifPresent(superseded::add);
            }
        }
        boolean appended = stream.method() == Stream.Method.APPEND;
        return new Snapshot(kinds, appended ? rows : Row.byId(rows.values()), superseded);
    }
}
