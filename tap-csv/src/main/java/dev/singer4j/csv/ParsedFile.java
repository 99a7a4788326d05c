package dev.singer4j.csv;

import static java.util.Objects.requireNonNull;

import dev.singer4j.schema.ContentHash;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** A file whose layout is known, so that its data rows can be read any number of times. */
final class ParsedFile {
    final DataFile file;
    final TableLayout layout;

    private final Notes notes;
    private final @Nullable CsvDialect dialect;

    /** Gets the number of rows so far, and the hash of the header and of those rows. */
    interface Links {
        void add(long rows, long content);
    }

    static ParsedFile of(DataFile file, Notes notes) {
        try {
            return new ParsedFile(file, notes);
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private ParsedFile(DataFile file, Notes notes) throws IOException {
        this.file = file;
        this.notes = notes;
        dialect = file.format() == FileFormat.CSV ? CsvDialect.of(file, notes) : null;
        if (isTable()) {
            try (Rows rows = allRows(0, 0)) {
                layout = TableLayout.of(file, rows, notes);
            }
        } else {
            layout = TableLayout.NONE;
        }
    }

    boolean isTable() {
        return file.format() == FileFormat.CSV || file.format() == FileFormat.XLSX;
    }

    /** Whether a point in a number is sure to be a decimal point. Where decimal commas are used, cells are not separated by commas. */
    boolean usesDecimalPoints() {
        return dialect != null && dialect.delimiter() == ',';
    }

    private Rows allRows(long offset, long linesBefore) throws IOException {
        return switch (file.format()) {
            case CSV ->
                new DelimitedRows(
                        RowLimit.ofLines(file, offset, linesBefore),
                        requireNonNull(dialect),
                        linesBefore,
                        file.source().get(Source.ON_BAD_ROW) == Source.OnBadRow.SKIP);
            case XLSX -> file.size() == 0 ? new JsonLineRows(Reader.nullReader(), 0) : new SheetRows(file, notes);
            case JSONL -> new JsonLineRows(RowLimit.ofLines(file, offset, linesBefore), linesBefore);
            case JSON -> new JsonRows(file);
        };
    }

    /** The {@link FileMark#content} of the first rows, or of all if there are fewer. */
    long chain(long count, Links links) {
        long content = layout.hash();
        try (Rows rows = PrefetchedRows.ifWorthIt(dataRows(0, 0), count > 1 ? file.size() : 0)) {
            for (long number = 1; number <= count; number++) {
                Row row = rows.next();
                if (row == null) {
                    break;
                }
                content = ContentHash.combine(content, row.hash());
                links.add(number, content);
            }
        } catch (IOException e) {
            throw file.unreadable(e);
        }
        return content;
    }

    boolean startsAs(ParsedFile other) {
        return chain(1, (rows, content) -> {}) == other.chain(1, (rows, content) -> {});
    }

    /** The data rows from the line at a byte offset on. One with cells beyond the header's is bad. */
    Rows dataRows(long offset, long linesBefore) throws IOException {
        Rows rows = allRows(offset, linesBefore);
        int width = layout.names().size();
        return new Rows() {
            @Override
            public @Nullable Row next() throws IOException {
                Row row = rows.next();
                while (row != null && row.line() <= layout.headerLine()) {
                    row = rows.next();
                }
                if (row == null || row.cells().length <= width || row.fault() != null || row.extent() <= width) {
                    return row;
                }
                return new Row(
                        row.line(),
                        row.cells(),
                        null,
                        "has " + row.extent() + " cells where its table has " + width
                                + (Totals.isLabelled(row)
                                        ? ", and seems to be a total; remove it"
                                        : "; quote the cell that holds a delimiter, or set 'delimiter' or 'header_row'"));
            }

            @Override
            public void close() throws IOException {
                rows.close();
            }
        };
    }
}
