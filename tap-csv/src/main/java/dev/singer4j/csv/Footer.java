package dev.singer4j.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the totals and notes among a table's last rows. */
final class Footer {
    private static final int SAMPLE_ROWS = 20;

    /** {@code afterGap} says whether empty rows set it apart from the one above. */
    record Line(Row row, boolean afterGap) {}

    private final ParsedFile file;
    private final Map<Long, Optional<Set<Integer>>> sumsByLine = new HashMap<>();
    private @Nullable List<Row> firstRows;

    Footer(ParsedFile file) {
        this.file = file;
    }

    /** Those of the file's last rows that are no data. */
    List<LeftOutRow> find(List<Line> last) throws IOException {
        Row end = last.get(last.size() - 1).row();
        boolean isBare = file.layout.named() > 1 && end.filled().size() < 2;
        if (!isBare && !Totals.maySummarize(end) && last.stream().noneMatch(Line::afterGap)) {
            return List.of();
        }
        for (int start = 0; start < last.size(); start++) {
            List<LeftOutRow> footer = asFooter(last.subList(start, last.size()));
            if (!footer.isEmpty()) {
                return footer;
            }
        }
        return List.of();
    }

    /** Empty unless all the lines are notes or a summary, which starts with a total. */
    private List<LeftOutRow> asFooter(List<Line> lines) throws IOException {
        SampleRows table = rowsAbove(lines.get(0).row());
        Totals totals = new Totals(file, table);
        List<LeftOutRow> footer = new ArrayList<>();
        boolean apart = false;
        boolean afterNote = false;
        int total = -1;
        for (int i = 0; i < lines.size(); i++) {
            Row row = lines.get(i).row();
            List<Row> later = lines.stream().skip(i + 1L).map(Line::row).toList();
            apart |= lines.get(i).afterGap();
            if ((apart || row.filled().size() == 1) && isNote(row, table, apart, afterNote, later)) {
                afterNote = true;
                footer.add(new LeftOutRow(row, column -> isMisfit(row.cell(column), column, table)));
            } else if (total < 0
                    ? Totals.isLabelled(row)
                    : totals.continuesSummary(row, later.stream().anyMatch(Totals::isLabelled))) {
                total = total < 0 ? i : total;
                apart = true;
                footer.add(new LeftOutRow(row, column -> false));
            } else {
                return List.of();
            }
        }
        if (total >= 0) {
            // Checking a sum reads the whole file, so it comes last.
            Row row = lines.get(total).row();
            Optional<Set<Integer>> sums = sumsOf(row, totals);
            if (sums.isEmpty()) {
                return List.of();
            }
            footer.set(
                    total,
                    new LeftOutRow(row, column -> sums.get().contains(column) || CellWords.isTotal(row.cell(column))));
        }
        return footer;
    }

    private Optional<Set<Integer>> sumsOf(Row row, Totals totals) throws IOException {
        if (!sumsByLine.containsKey(row.line())) {
            sumsByLine.put(row.line(), totals.verify(row));
        }
        return sumsByLine.getOrDefault(row.line(), Optional.empty());
    }

    private boolean isNote(Row row, SampleRows table, boolean apart, boolean afterNote, List<Row> later) {
        List<String> cells = row.filled();
        if (cells.isEmpty() || Row.BAD_BYTES.equals(row.fault())) {
            return false;
        }
        String first = cells.get(0).strip();
        int column = List.of(row.cells()).indexOf(cells.get(0));
        List<String> above = table.cellsOf(column);
        int fewest = table.rows().stream()
                .mapToInt(data -> data.filled().size())
                .min()
                .orElse(file.layout.named());
        boolean narrow = cells.size() < fewest && cells.size() <= 2;
        boolean prose = CellWords.isPhrase(first) || first.endsWith(":");
        boolean misfit = isMisfit(first, column, table);
        // Whoever writes a row writes all its delimiters. A sheet has none to go by.
        boolean undelimited = file.file.format() == FileFormat.CSV && row.cells().length < file.layout.named();
        boolean worded = (CellWords.isFooter(first) && above.stream().noneMatch(CellWords::isFooter))
                || (CellWords.isRemark(first)
                        && (apart || undelimited)
                        && above.stream().noneMatch(CellWords::isRemark));
        if (cells.size() == 1 && worded && (narrow || (misfit && (apart || file.layout.named() > 1)))) {
            return true;
        }
        if (!apart) {
            return narrow && prose && misfit && column == 0;
        }
        if (misfit) {
            return narrow ? prose || undelimited || afterNote : prose && table.hasWordsForValues(row);
        }
        if (!narrow || table.rows().isEmpty() || Evidence.isValue(first)) {
            return false;
        }
        int mostWords = above.stream().mapToInt(Footer::countWords).max().orElse(0);
        boolean unlikeData = undelimited
                ? countWords(first) > mostWords + 1
                        || CellWords.isTitlePhrase(first)
                        || later.stream().anyMatch(note -> CellWords.isFooter(note.cell(0)))
                : countWords(first) > 2 * (mostWords + 1);
        return afterNote || first.endsWith(":") || (prose && cells.size() == 1 && unlikeData);
    }

    /** Whether it is words where the table has numbers or dates. */
    private static boolean isMisfit(String cell, int column, SampleRows table) {
        return table.holdsValues(column) && !Evidence.isValue(cell) && !CellWords.isPlaceholder(cell);
    }

    private static int countWords(String cell) {
        return cell.strip().split("\\s+", -1).length;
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
