package dev.singer4j.csv;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Tells whether the row under a header is part of the heading: its columns' units, or a rule of dashes. */
final class UnitsRow {
    private UnitsRow() {}

    static boolean isUnder(int header, List<Row> sample, DataFile file) {
        if (header + 1 >= sample.size()) {
            return false;
        }
        Row names = sample.get(header);
        Row row = sample.get(header + 1);
        if (row.fault() != null || Arrays.stream(row.cells()).anyMatch(Evidence::isValue)) {
            return false;
        }
        if (isRule(row, names)) {
            return true;
        }
        SampleRows below = SampleRows.below(header + 1, sample);
        boolean isOnlyLetters =
                row.filled().stream().allMatch(cell -> cell.strip().matches("\\p{L}"));
        if (below.rows().isEmpty()) {
            // A logger writes its units before it has a value.
            return row.cells().length > 1
                    && !isOnlyLetters
                    && row.filled().stream().allMatch(CellWords::isUnit)
                    && row.filled().stream().anyMatch(cell -> cell.length() > 1);
        }
        return !(isOnlyLetters && names.extent() == 1)
                && givesUnits(below.amongValues(row))
                && IntStream.range(0, row.extent())
                        .allMatch(column -> CellWords.isNoUnit(row.cell(column))
                                || (below.holdsValues(column)
                                        ? CellWords.isUnit(row.cell(column))
                                                || !TableLayout.isId(file, names.cell(column))
                                        : below.cellsOf(column).isEmpty() && CellWords.isUnit(row.cell(column))));
    }

    /** Not every unit is known, so half of them will do. */
    private static boolean givesUnits(List<String> cells) {
        long units = cells.stream().filter(CellWords::isUnit).count();
        return units > 0
                && 2 * units
                        >= cells.stream()
                                .filter(cell -> !CellWords.isPlaceholder(cell))
                                .count();
    }

    /** A dash or two in each cell may be missing values, unless they are as long as the names. */
    private static boolean isRule(Row row, Row names) {
        return row.filled().size() >= names.filled().size()
                && row.filled().stream().allMatch(CellWords::isRule)
                && IntStream.range(0, row.extent())
                        .allMatch(column -> row.cell(column).strip().length()
                                >= Math.min(3, names.cell(column).strip().length()));
    }
}
