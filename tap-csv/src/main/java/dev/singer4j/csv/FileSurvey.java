package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.Kind;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The first pass over some of a file's rows, which checks them and learns their types. A bad row fails here, before any
 * record of the entity is sent.
 */
final class FileSurvey {
    /** Gets a row's number in its file, from 1, and its record. */
    interface Visitor {
        void visit(long number, Row row, ObjectNode record);
    }

    final FileStart start;

    private final DataFile file;
    private final List<String> keys;
    private final int[] keyColumns;
    private final Set<String> nullValues;
    private final boolean addsMetadata;
    private final List<TypedColumn> columns = new ArrayList<>();
    private final List<TypedColumn.Use> uses = new ArrayList<>();
    private long rows;
    private List<LeftOutRow> leftOut = List.of();
    private OptionalLong waitingLine = OptionalLong.empty();

    private FileSurvey(FileStart start, List<String> keys) {
        this.start = start;
        this.keys = keys;
        file = start.file();
        nullValues = Set.copyOf(file.source().get(Source.NULL_VALUES));
        addsMetadata = file.source().get(Source.METADATA);
        List<String> names = keys.isEmpty()
                ? List.of()
                : start.parsed().layout.names().stream().map(TableLayout::fold).toList();
        keyColumns = keys.stream()
                .mapToInt(key -> names.indexOf(TableLayout.fold(key)))
                .toArray();
    }

    /** Of the rows after the start's mark. */
    static FileSurvey ofNewRows(FileStart start, EntitySchema schema, List<String> keys) {
        FileSurvey survey = new FileSurvey(start, keys);
        try (BodyRows body = new BodyRows(start)) {
            Row first = body.next();
            // A header that is cut has no names to rely on.
            if (first != null
                    || body.waitingLine().orElse(Long.MAX_VALUE)
                            > start.parsed().layout.headerLine()) {
                survey.read(first, body, Long.MAX_VALUE, schema);
            }
            survey.leftOut = body.leftOut();
            survey.waitingLine = body.waitingLine();
        } catch (IOException e) {
            throw start.file().unreadable(e);
        }
        return survey;
    }

    /** Of a file's first rows, which an earlier run has sent. */
    static FileSurvey ofOldRows(FileStart start, long count, EntitySchema schema, List<String> keys) {
        FileSurvey survey = new FileSurvey(start, keys);
        try (Rows rows = start.newRows()) {
            survey.read(rows.next(), rows, count, schema);
        } catch (IOException e) {
            throw start.file().unreadable(e);
        }
        return survey;
    }

    private void read(@Nullable Row first, Rows source, long count, EntitySchema schema) throws IOException {
        useColumns(schema);
        TableLayout layout = start.parsed().layout;
        Evidence[] evidence = uses.stream().map(use -> use.evidence).toArray(Evidence[]::new);
        for (Row row = first; row != null; row = ++rows < count ? source.next() : null) {
            if (layout.isHeading(row)) {
                continue;
            }
            if (row.fault() != null) {
                failUnlessSkipping(row, row.fault());
            } else if (row.json() != null) {
                schema.add(row.json());
            } else {
                gather(row, evidence);
            }
        }
    }

    private void useColumns(EntitySchema schema) {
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
        for (int i = 0; i < keys.size() && !layout.names().isEmpty(); i++) {
            if (keyColumns[i] < 0 && !(addsMetadata && FileRead.METADATA.containsKey(keys.get(i)))) {
                throw new ConfigException(file + " lacks the key column '" + keys.get(i) + "', having "
                        + layout.names().subList(0, Math.min(20, layout.names().size()))
                        + "; check 'keys', 'delimiter' and 'header_row'.");
            }
        }
    }

    private void gather(Row row, Evidence[] evidence) {
        String[] cells = row.cells();
        BitSet fractions = row.fractions();
        for (int i = Math.min(cells.length, evidence.length) - 1; i >= 0; i--) {
            if (!RecordMaker.isNull(cells[i], nullValues)) {
                evidence[i].add(cells[i], row.line());
                if (fractions != null && fractions.get(i)) {
                    evidence[i].numberConventions &= cells[i].indexOf(',') < 0 ? Evidence.FIRST : Evidence.SECOND;
                }
            }
        }
    }

    void failUnlessSkipping(Row row, String fault) {
        if (file.source().get(Source.ON_BAD_ROW) == Source.OnBadRow.FAIL) {
            throw new DataException(
                    "In " + file + ", line " + row.line() + " " + fault + ", or set 'on_bad_row' to skip.");
        }
    }

    /** How many rows it covers, bad ones and headings too. */
    long rows() {
        return rows;
    }

    /** What follows them. */
    FileMark.Rest rest() {
        return waitingLine.isPresent()
                ? FileMark.Rest.WAITING
                : leftOut.isEmpty() ? FileMark.Rest.NOTHING : FileMark.Rest.LEFT_OUT;
    }

    void reportRest(Notes notes) {
        if (!leftOut.isEmpty()) {
            notes.leftOut(file, leftOut, "a total or a footer");
        }
        waitingLine.ifPresent(line -> notes.waiting("Line " + line + " of " + file + " has no end"));
    }

    RecordMaker recordMaker() {
        return new RecordMaker(file.source(), columns, uses);
    }

    ObjectNode withMetadata(ObjectNode record, long number) {
        return addsMetadata
                ? record.put(FileRead.SOURCE_FILE, file.toString())
                        .put(
                                "_sdc_source_file_mtime",
                                file.stamp()
                                        .modified()
                                        .truncatedTo(ChronoUnit.MICROS)
                                        .toString())
                        .put("_sdc_source_lineno", number)
                : record;
    }

    /** Goes through the good rows again, once the types are decided. */
    void scan(Visitor visitor) {
        RecordMaker maker = recordMaker();
        try (Rows source = start.newRows()) {
            for (long number = start.mark().rows() + 1; number <= start.mark().rows() + rows; number++) {
                Row row = source.next();
                if (row == null) {
                    throw file.changed();
                }
                ObjectNode record = start.parsed().layout.isHeading(row) ? null : maker.make(row);
                if (record != null) {
                    visitor.visit(number, row, withMetadata(record, number));
                }
            }
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    /** A row's key as it is written. */
    List<String> keyCells(Row row) {
        return IntStream.range(0, keys.size()).mapToObj(i -> keyCell(row, i)).toList();
    }

    private String keyCell(Row row, int index) {
        ObjectNode json = row.json();
        return json != null
                ? json.path(keys.get(index)).asString("")
                : keyColumns[index] < 0 ? "" : row.cell(keyColumns[index]);
    }

    /** The hash of a row's key as it is written, but for a cell's outer spaces. States hold it. */
    int keyHash(Row row) {
        long hash = 0;
        for (int i = 0; i < keyColumns.length; i++) {
            String cell = keyCell(row, i);
            hash = 31 * hash + ContentHash.of(row.json() == null ? cell.strip() : cell);
        }
        return (int) hash;
    }
}
