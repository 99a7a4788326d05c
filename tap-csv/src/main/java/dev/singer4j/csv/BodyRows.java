package dev.singer4j.csv;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A file's new rows, up to its footer or to a last line that may still be being written. Only the end shows what those
 * are, so it reads a few rows ahead.
 */
final class BodyRows implements Rows {
    private static final int MAX_FOOTER_ROWS = 32;
    private static final int MAX_HELD_CHARS = 1 << 18;

    /** A quote that is still open after so many lines is broken. */
    private static final int MAX_LINES_OF_OPEN_CELL = 100;

    private final FileStart start;
    private final DataFile file;
    private final Rows source;
    private final boolean judges;
    private final Footer footer;
    private final StrayRows strays;
    private final ArrayDeque<Footer.Line> ahead = new ArrayDeque<>();
    private long heldChars;
    private @Nullable Row previous;
    private boolean previousAfterGap;
    private boolean ended;

    private List<LeftOutRow> leftOut = List.of();
    private OptionalLong waitingLine = OptionalLong.empty();

    BodyRows(FileStart start) throws IOException {
        this.start = start;
        file = start.file();
        source = start.newRows();
        judges = !file.source().get(Source.KEEP_ALL_ROWS);
        footer = new Footer(start.parsed());
        strays = new StrayRows(start, footer);
    }

    /** Whether a rewritten file is empty or ends inside a line, as it does while it is being written again. */
    static boolean isHalfWritten(FileStart start) {
        DataFile file = start.file();
        if (file.size() == 0) {
            // Where each version is appended, an empty one only says that the next is new.
            return mayBeWritten(start) && !file.source().is(Source.ON_REWRITE, Source.OnRewrite.APPEND);
        }
        if (!file.endsInsideLine()) {
            return false;
        }
        try (BodyRows rows = new BodyRows(start)) {
            while (rows.next() != null) {
                // Only the end matters.
            }
            return rows.waitingLine.isPresent();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private static boolean mayBeWritten(FileStart start) {
        return start.writing() != FileStart.Writing.HAS_ENDED
                && !start.file().stamp().isLongAtRest();
    }

    /** The footer, once the rows have ended. */
    List<LeftOutRow> leftOut() {
        return leftOut;
    }

    /** The line from which on the file waits for a later run, once the rows have ended. */
    OptionalLong waitingLine() {
        return waitingLine;
    }

    @Override
    public @Nullable Row next() throws IOException {
        while (!ended && (ahead.size() < 2 || (ahead.size() <= MAX_FOOTER_ROWS && heldChars < MAX_HELD_CHARS))) {
            Row row = source.next();
            if (row == null) {
                ended = true;
                cutEnd();
            } else {
                hold(row);
            }
        }
        Footer.Line line = ahead.poll();
        if (line == null) {
            if (judges) {
                strays.checkEnd();
            }
            return null;
        }
        heldChars -= line.row().chars();
        if (judges) {
            strays.check(line);
        }
        return line.row();
    }

    private void hold(Row row) {
        long linesAbove = previous != null
                ? previous.line()
                : start.offset() > 0
                        ? start.linesBefore()
                        : start.mark().rows() > 0
                                ? row.line()
                                : start.parsed().layout.headerLine();
        boolean gap = row.line() > linesAbove + 1
                && (previous == null
                        || file.format() != FileFormat.CSV
                        || row.line() > linesAbove + 1 + previous.lineBreaks());
        // Some files have an empty row after each.
        ahead.add(new Footer.Line(row, gap && !previousAfterGap));
        heldChars += row.chars();
        previous = row;
        previousAfterGap = gap;
    }

    private void cutEnd() throws IOException {
        List<Footer.Line> last = new ArrayList<>(ahead);
        if (!cutFooter(last)) {
            cutUnfinished(last);
            if (waitingLine.isPresent()) {
                cutFooter(last);
            }
        }
        while (ahead.size() > last.size()) {
            ahead.removeLast();
        }
    }

    private boolean cutFooter(List<Footer.Line> last) throws IOException {
        if (!judges || last.isEmpty() || !start.parsed().isTable()) {
            return false;
        }
        leftOut = footer.find(last);
        last.subList(last.size() - leftOut.size(), last.size()).clear();
        return !leftOut.isEmpty();
    }

    private void cutUnfinished(List<Footer.Line> last) {
        if (!file.canSeek() || !mayBeWritten(start)) {
            return;
        }
        boolean grows = start.writing() == FileStart.Writing.GOES_ON;
        for (int i = 0; i < last.size(); i++) {
            Row row = last.get(i).row();
            if (isOpenQuote(row, grows)
                    || (i == last.size() - 1
                            && row.json() == null
                            && (grows || isShort(row))
                            && file.endsInsideLine()
                            && !hasOpenQuote(row))) {
                waitingLine = OptionalLong.of(row.line());
                last.subList(i, last.size()).clear();
                return;
            }
        }
        long header = start.parsed().layout.headerLine();
        if (previous == null && start.mark().rows() == 0 && header > 0 && file.endsInsideLine()) {
            waitingLine = OptionalLong.of(header);
        }
    }

    private boolean isShort(Row row) {
        return row.cells().length < Math.max(1, start.parsed().layout.named())
                || row.cells()[row.cells().length - 1].endsWith(String.valueOf(DataFile.BAD_BYTES));
    }

    private boolean hasOpenQuote(Row row) {
        return file.format() == FileFormat.CSV && row.cells().length == 0;
    }

    /** In a growing file, a quoted cell may be cut after any of its lines. */
    private boolean isOpenQuote(Row row, boolean grows) {
        if (!hasOpenQuote(row)) {
            return false;
        }
        long linesAfter = file.prefix(file.size(), true).lines() + 1 - row.line();
        return linesAfter >= 0 && linesAfter <= (grows ? MAX_LINES_OF_OPEN_CELL : 0);
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
