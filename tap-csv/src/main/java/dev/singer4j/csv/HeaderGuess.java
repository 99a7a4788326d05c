package dev.singer4j.csv;

import dev.singer4j.DataException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the header below any title rows, and refuses to take a row of data for one. */
final class HeaderGuess {
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private HeaderGuess() {}

    /** The header's index among a file's first rows. */
    static int of(DataFile file, List<Row> sample, Notes notes) {
        int header = 0;
        while (header + 1 < sample.size() && isTitle(sample, header)) {
            header++;
        }
        Row row = sample.get(header);
        if (file.source().find(Source.HEADER).isEmpty()
                && looksLikeData(row, sample.subList(header + 1, Math.min(sample.size(), header + 6)))) {
            throw new DataException("Line " + row.line() + " of " + file
                    + " would be its header, but looks like data; set 'header' to false if there is none, or else 'header_row'"
                    + (header > 0 ? " and 'delimiter'." : "."));
        }
        if (header > 0) {
            notes.guess(file, "taking line " + row.line() + " as the 'header_row', and the lines above it as a title");
        }
        return header;
    }

    /** A title is narrower than the header that follows, and does not read as a row of names. */
    private static boolean isTitle(List<Row> sample, int index) {
        Row row = sample.get(index);
        List<String> cells = row.filled();
        List<Row> below = sample.subList(index + 1, sample.size());
        int[] widths =
                below.stream().mapToInt(later -> later.filled().size()).sorted().toArray();
        Optional<Row> wider = below.stream()
                .limit(30)
                .filter(later -> later.filled().size() > cells.size())
                .findFirst();
        if (row.fault() != null || wider.isEmpty()) {
            return false;
        }
        boolean beforeGap = sample.get(index + 1).line() > row.line() + 1;
        boolean namesFollow = wider.get().filled().stream().allMatch(HeaderGuess::isName);
        if (cells.size() == 1) {
            // One column whose text has a stray delimiter; or an index column with no name, beside one that has.
            boolean isSingleColumn = row.cells().length == 1 && widths[widths.length * 3 / 4] == 1;
            return !isSingleColumn
                    && (namesFollow
                            || (row.cells().length < wider.get().extent())
                            || (row.extent() == 1 && hasYearsOrDates(wider.get())));
        }
        boolean labelled = cells.get(0).strip().endsWith(":")
                || cells.get(0).startsWith("#")
                || !cells.stream().allMatch(HeaderGuess::isName);
        boolean narrow =
                row.extent() < wider.get().extent() && (beforeGap || 2 * cells.size() <= widths[widths.length / 2]);
        return (labelled || narrow)
                && below.stream()
                        .limit(30)
                        .anyMatch(later -> later.filled().size() > cells.size()
                                && later.filled().stream().allMatch(HeaderGuess::isName)
                                && standsOverData(later, below));
    }

    private static boolean hasYearsOrDates(Row row) {
        return row.filled().stream().allMatch(cell -> isName(cell) || Evidence.familyOf(cell) == Evidence.DATES);
    }

    /** In a table of nothing but text any row could be the header, so only one after a gap or a label is taken for it. */
    private static boolean standsOverData(Row candidate, List<Row> rows) {
        int index = rows.indexOf(candidate);
        return index + 1 == rows.size() || rows.get(index + 1).extent() <= candidate.extent();
    }

    private static boolean isName(String cell) {
        return Evidence.familyOf(cell) == 0 || YEAR.matcher(cell.strip()).matches();
    }

    /** Some cell is a value like those below it, and no cell is a name over values. */
    private static boolean looksLikeData(Row header, List<Row> below) {
        boolean alike = false;
        for (int i = 0; i < header.cells().length; i++) {
            int column = i;
            String cell = header.cells()[i];
            List<Integer> families = below.stream()
                    .filter(row -> column < row.cells().length && !row.cells()[column].isBlank())
                    .map(row -> Evidence.familyOf(row.cells()[column]))
                    .toList();
            if (!cell.isBlank()
                    && isName(cell)
                    && !families.isEmpty()
                    && !families.contains(0)
                    && !YEAR.matcher(cell.strip()).matches()) {
                return false;
            }
            alike |= !isName(cell) && (below.isEmpty() || families.contains(Evidence.familyOf(cell)));
        }
        return alike;
    }
}
