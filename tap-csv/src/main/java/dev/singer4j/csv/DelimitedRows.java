package dev.singer4j.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.singer4j.SingerException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The rows of delimited text. */
final class DelimitedRows implements Rows {
    private static final int MAX_CELLS = 16_384;

    /** Ctrl-Z, with which DOS ends a file. */
    private static final char END_MARK = 0x1A;

    private final CsvDialect dialect;
    private final Reader source;
    private final Reader text;
    private final @Nullable LineReplay replay;
    private Iterator<Row> rows;
    private long linesBefore;
    private long line;
    private @Nullable Row pending;

    /** With {@code recovers}, reading goes on from the line after one whose quote is broken; otherwise it ends there. */
    DelimitedRows(Reader source, CsvDialect dialect, long linesBefore, boolean recovers) {
        this.source = source;
        this.dialect = dialect;
        RowLimit.startRow(source, linesBefore + 1);
        this.linesBefore = linesBefore;
        Reader unescaped = dialect.escape().isPresent() ? new EscapeReader(source, dialect) : source;
        replay = recovers ? new LineReplay(unescaped, linesBefore) : null;
        text = replay == null ? unescaped : replay;
        rows = parse();
    }

    private Iterator<Row> parse() {
        return CsvReader.builder()
                .fieldSeparator(dialect.delimiter())
                .quoteCharacter(dialect.quote())
                .trimWhitespacesAroundQuotes(dialect.skipInitialSpace())
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .build(new Cells(), text)
                .iterator();
    }

    @Override
    public @Nullable Row next() throws IOException {
        Row row = pending == null ? nextFilled() : pending;
        pending = null;
        if (row != null && endsWithMark(row)) {
            pending = nextFilled();
            if (pending == null) {
                String[] cells = row.cells();
                String last = cells[cells.length - 1];
                cells[cells.length - 1] = last.substring(0, last.length() - 1);
            }
        }
        return row;
    }

    private static boolean endsWithMark(Row row) {
        String last = row.cell(Math.max(0, row.cells().length - 1));
        return !last.isEmpty() && last.charAt(last.length() - 1) == END_MARK;
    }

    private static boolean isOnlyMark(Row row) {
        return row.cells().length == 1 && row.cell(0).length() == 1 && endsWithMark(row);
    }

    private @Nullable Row nextFilled() throws IOException {
        try {
            while (rows.hasNext()) {
                Row row = rows.next();
                if (row.fault() != null || (row.extent() > 0 && !isOnlyMark(row))) {
                    return row;
                }
            }
            return null;
        } catch (CsvParseException e) {
            // The library wraps even a lack of memory, for which no row may be blamed and skipped.
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            if (e.getCause() instanceof SingerException failure) {
                throw failure;
            }
            return brokenQuote();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private Row brokenQuote() throws IOException {
        Row bad = Row.bad(
                line,
                "has a quote that is not closed where its cell ends (or over 16,384 cells, or one of over 16 MiB); fix it, or set 'quotechar' or 'escapechar'");
        rows = Collections.emptyIterator();
        if (replay != null) {
            replay.restartAfter(line);
            linesBefore = line;
            rows = parse();
        }
        return bad;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    private final class Cells extends AbstractBaseCsvCallbackHandler<Row> {
        private final boolean isPlain = dialect.escape().isEmpty() && !dialect.skipInitialSpace();
        private String[] cells = new String[16];
        private boolean hasBadBytes;

        @Override
        protected void handleBegin(long startingLine) {
            line = linesBefore + startingLine;
            RowLimit.startRow(source, line);
            hasBadBytes = false;
            if (replay != null) {
                replay.forgetBefore(line);
            }
        }

        @Override
        protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
            if (index == cells.length) {
                if (index == MAX_CELLS) {
                    throw new CsvParseException("Too many cells");
                }
                cells = Arrays.copyOf(cells, 2 * index);
            }
            String cell = new String(buffer, offset, length);
            hasBadBytes |= cell.indexOf(DataFile.BAD_BYTES) >= 0;
            cells[index] = isPlain
                    ? cell
                    : EscapeReader.restore(dialect.skipInitialSpace() && !quoted ? cell.stripLeading() : cell, dialect);
        }

        @Override
        protected Row buildRecord() {
            return new Row(line, Arrays.copyOf(cells, getFieldCount()), null, hasBadBytes ? Row.BAD_BYTES : null);
        }
    }
}
