package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** One file's new rows. They are read twice: once to check them and learn their types, and once to send them. */
final class FileRead {
    static final Map<String, FieldType> METADATA = metadata();

    private final FileStart start;
    private final DataFile file;
    private final Notes notes;
    private final FileMark.Whole whole;
    private final List<TypedColumn> columns = new ArrayList<>();
    private final List<TypedColumn.Use> uses = new ArrayList<>();
    private final Set<String> nullValues;
    private final boolean keepsEmpty;
    private final boolean addsMetadata;
    private long rows;
    private long content;
    private boolean finished;
    long skippedRows;
    long shortRows;

    FileRead(FileStart start, long checksum, Notes notes) {
        this.start = start;
        this.notes = notes;
        file = start.parsed().file;
        whole = FileMark.Whole.of(file, checksum);
        nullValues = Set.copyOf(file.source().get(Source.NULL_VALUES));
        keepsEmpty = !file.source().get(Source.INFER_TYPES);
        addsMetadata = file.source().get(Source.METADATA);
        rows = start.mark().rows();
        content = start.mark().content();
    }

    private static Map<String, FieldType> metadata() {
        Map<String, FieldType> fields = new LinkedHashMap<>();
        fields.put("_sdc_source_file", FieldType.of(Kind.TEXT));
        fields.put("_sdc_source_file_mtime", FieldType.of(Kind.DATE_TIME));
        fields.put("_sdc_source_lineno", FieldType.of(Kind.INTEGER));
        return Collections.unmodifiableMap(fields);
    }

    DataFile file() {
        return file;
    }

    /** Covers the rows that have been yielded. */
    FileMark mark() {
        return new FileMark(rows, content, finished ? Optional.of(whole) : Optional.empty());
    }

    /** The first pass, which tells whether there are rows. A bad one fails here, before any record of the entity is sent. */
    boolean survey(EntitySchema schema, List<String> keys) throws IOException {
        TableLayout layout = start.parsed().layout;
        Map<String, Kind> wanted = new HashMap<>();
        file.source()
                .find(Source.COLUMNS)
                .ifPresent(types -> types.forEach((name, kind) -> wanted.put(TableLayout.fold(name), kind)));
        for (String name : layout.names()) {
            TypedColumn column = schema.column(name);
            column.exists |= columns.size() >= layout.indent() && columns.size() < layout.named();
            columns.add(column);
            uses.add(column.use(start.parsed(), Optional.ofNullable(wanted.get(TableLayout.fold(name)))));
        }
        checkKeys(keys, layout);
        Evidence[] evidence = uses.stream().map(use -> use.evidence).toArray(Evidence[]::new);
        boolean hasRows = false;
        try (Rows source = start.newRows()) {
            for (Row row = source.next(); row != null; row = source.next()) {
                hasRows = true;
                if (row.fault() != null) {
                    failUnlessSkipping(row, row.fault());
                } else if (row.json() != null) {
                    schema.add(row.json());
                } else {
                    survey(row, evidence);
                }
            }
        }
        return hasRows;
    }

    private void survey(Row row, Evidence[] evidence) {
        String[] cells = row.cells();
        BitSet fractions = row.fractions();
        for (int i = Math.min(cells.length, evidence.length) - 1; i >= 0; i--) {
            if (!isNull(cells[i])) {
                evidence[i].add(cells[i], row.line());
                if (fractions != null && fractions.get(i)) {
                    evidence[i].numberConventions &= cells[i].indexOf(',') < 0 ? Evidence.FIRST : Evidence.SECOND;
                }
            }
        }
    }

    private boolean isNull(String cell) {
        return !nullValues.isEmpty() && nullValues.contains(cell.strip());
    }

    private void checkKeys(List<String> keys, TableLayout layout) {
        for (String key : layout.names().isEmpty() ? List.<String>of() : keys) {
            if (layout.names().stream().map(TableLayout::fold).noneMatch(TableLayout.fold(key)::equals)
                    && !(addsMetadata && METADATA.containsKey(key))) {
                throw new ConfigException(file + " lacks the key column '" + key + "', having "
                        + layout.names().subList(0, Math.min(20, layout.names().size()))
                        + "; check 'keys', 'delimiter' and 'header_row'.");
            }
        }
    }

    private void failUnlessSkipping(Row row, String fault) {
        if (file.source().get(Source.ON_BAD_ROW) == Source.OnBadRow.FAIL) {
            throw new DataException(
                    "In " + file + ", line " + row.line() + " " + fault + ", or set 'on_bad_row' to skip.");
        }
    }

    /** The second pass, once the types are decided. */
    Stream<ObjectNode> records() {
        int[] sent = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).exists)
                .toArray();
        String[] names = Arrays.stream(sent).mapToObj(i -> columns.get(i).name).toArray(String[]::new);
        CellReader[] readers =
                Arrays.stream(sent).mapToObj(i -> uses.get(i).reader).toArray(CellReader[]::new);
        try {
            Rows source = start.newRows();
            return Stream.generate(() -> nextRecord(source, sent, names, readers))
                    .takeWhile(Objects::nonNull)
                    .onClose(() -> close(source));
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private @Nullable ObjectNode nextRecord(Rows source, int[] sent, String[] names, CellReader[] readers) {
        try {
            for (Row row = source.next(); row != null; row = source.next()) {
                rows++;
                content = row.chain(content);
                ObjectNode record = row.fault() != null
                        ? skip(row, row.fault())
                        : row.json() != null ? row.json() : convert(row, sent, names, readers);
                if (record != null) {
                    return addsMetadata
                            ? record.put("_sdc_source_file", file.toString())
                                    .put(
                                            "_sdc_source_file_mtime",
                                            file.stamp()
                                                    .modified()
                                                    .truncatedTo(ChronoUnit.MICROS)
                                                    .toString())
                                    .put("_sdc_source_lineno", rows)
                            : record;
                }
            }
        } catch (IOException e) {
            throw file.unreadable(e);
        }
        finished = true;
        return null;
    }

    private @Nullable ObjectNode convert(Row row, int[] sent, String[] names, CellReader[] readers) {
        String[] cells = row.cells();
        JsonNode[] values = new JsonNode[sent.length];
        for (int i = 0; i < sent.length; i++) {
            CellReader reader = readers[i];
            String cell = sent[i] < cells.length ? cells[sent[i]] : null;
            boolean isText = reader.kind() == Kind.TEXT;
            if (cell == null || isNull(cell) || (isText ? cell.isEmpty() && !keepsEmpty : cell.isBlank())) {
                values[i] = NullNode.getInstance();
                continue;
            }
            JsonNode value = isText ? null : reader.read(cell);
            if (value == null && !isText && reader.chosen()) {
                return skip(
                        row,
                        "has a value in the column '" + names[i]
                                + "' that is not of its type; fix it, or change 'columns' or 'null_values'");
            }
            values[i] = value == null ? StringNode.valueOf(cell) : value;
        }
        shortRows += file.format() == FileFormat.CSV
                        && cells.length < start.parsed().layout.named()
                ? 1
                : 0;
        return Json.object(names, values);
    }

    private @Nullable ObjectNode skip(Row row, String fault) {
        failUnlessSkipping(row, fault);
        skippedRows++;
        notes.example("skipped", "Skipping a row: in " + file + ", line " + row.line() + " " + fault + ".");
        return null;
    }

    private void close(Rows source) {
        try {
            source.close();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }
}
