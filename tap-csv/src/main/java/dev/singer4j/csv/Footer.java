package dev.singer4j.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the totals and notes among a table's last rows. */
final class Footer {
    private static final int SAMPLE_ROWS = 20;

    /** {@code afterGap} says whether empty rows set it apart from the one above. */
    record Line(Row row, boolean afterGap) {}

    private final ParsedFile file;
    private final Map<Long, Boolean> totals = new HashMap<>();
    private @Nullable List<Row> firstRows;

    Footer(ParsedFile file) {
        this.file = file;
    }

    /** How many of the file's last rows are no data. */
    int length(List<Line> last) throws IOException {
        Row end = last.get(last.size() - 1).row();
        boolean isBare = file.layout.named() > 1 && end.filled().size() < 2;
        if (!isBare && !Totals.isLabelled(end) && last.stream().noneMatch(Line::afterGap)) {
            return 0;
        }
        for (int start = 0; start < last.size(); start++) {
            if (isFooter(last.subList(start, last.size()))) {
                return last.size() - start;
            }
        }
        return 0;
    }

    private boolean isFooter(List<Line> lines) throws IOException {
        SampleRows table = rowsAbove(lines.get(0).row());
        boolean apart = false;
        boolean afterNote = false;
        List<Row> labelled = new ArrayList<>();
        for (Line line : lines) {
            apart |= line.afterGap();
            if ((apart || line.row().filled().size() == 1) && isNote(line.row(), table, apart, afterNote)) {
                afterNote = true;
            } else if (Totals.isLabelled(line.row())) {
                labelled.add(line.row());
                apart = true;
            } else {
                return false;
            }
        }
        // Checking a sum reads the whole file, so it comes last.
        for (Row row : labelled) {
            if (!totals.containsKey(row.line())) {
                totals.put(row.line(), Totals.isTotal(file, row));
            }
            if (!totals.getOrDefault(row.line(), false)) {
                return false;
            }
        }
        return true;
    }

    private boolean isNote(Row row, SampleRows table, boolean apart, boolean afterNote) {
        List<String> cells = row.filled();
        if (cells.isEmpty() || Row.BAD_BYTES.equals(row.fault())) {
            return false;
        }
        String first = cells.get(0).strip();
        int fewest = table.rows().stream()
                .mapToInt(above -> above.filled().size())
                .min()
                .orElse(file.layout.named());
        boolean narrow = cells.size() < fewest && cells.size() <= 2;
        boolean prose = first.contains(" ") || first.endsWith(":");
        boolean misfit = table.holdsValues(List.of(row.cells()).indexOf(cells.get(0)))
                && !Evidence.isValue(first)
                && !CellWords.isPlaceholder(first);
        if (cells.size() == 1
                && CellWords.isFooter(first)
                && (narrow || (misfit && (apart || file.layout.named() > 1)))) {
            return true;
        }
        if (!apart) {
            return narrow && prose && misfit && !row.cell(0).isBlank();
        }
        return (misfit && (narrow || (prose && table.hasWordsForValues(row))))
                || (narrow
                        && !table.rows().isEmpty()
                        && !Evidence.isValue(first)
                        && (afterNote || first.endsWith(":") || (prose && cells.size() == 1)));
    }

    /** The table's first rows, as far as they come before this one. */
    SampleRows rowsAbove(Row row) throws IOException {
        if (firstRows == null) {
            firstRows = new ArrayList<>();
            try (Rows rows = file.dataRows(0, 0)) {
                long chars = 0;
                for (Row next = rows.next();
                        next != null && firstRows.size() < SAMPLE_ROWS && chars < TableLayout.SAMPLE_CHARS;
                        next = rows.next()) {
                    if (next.fault() == null && !file.layout.isHeading(next)) {
                        firstRows.add(next);
                        chars += next.chars();
                    }
                }
            }
        }
        return new SampleRows(
                firstRows.stream().filter(above -> above.line() < row.line()).toList());
    }
}
