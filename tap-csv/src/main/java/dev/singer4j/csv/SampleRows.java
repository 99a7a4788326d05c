package dev.singer4j.csv;

import java.util.List;
import java.util.stream.IntStream;

/** A few rows of a table, by which another row is judged. */
record SampleRows(List<Row> rows) {
    /** Whether most of a column's cells are numbers, dates or times. */
    boolean holdsValues(int column) {
        int balance = 0;
        for (Row row : rows) {
            String cell = row.cell(column);
            balance += cell.isBlank() ? 0 : Evidence.isValue(cell) ? 1 : -1;
        }
        return balance > 0;
    }

    /** A row's filled cells in those columns. */
    List<String> amongValues(Row row) {
        return IntStream.range(0, row.cells().length)
                .filter(column -> !row.cell(column).isBlank() && holdsValues(column))
                .mapToObj(row::cell)
                .toList();
    }

    /** Whether a row has words, and nothing else, where these rows have values. */
    boolean hasWordsForValues(Row row) {
        List<String> cells = amongValues(row);
        return cells.stream().noneMatch(Evidence::isValue) && !cells.stream().allMatch(CellWords::isPlaceholder);
    }

    /** Whether the row above these gives their units. */
    boolean hasUnitsIn(Row row) {
        List<String> cells = amongValues(row);
        return hasWordsForValues(row)
                && 2 * cells.stream().filter(CellWords::isUnit).count()
                        >= cells.stream()
                                .filter(cell -> !CellWords.isPlaceholder(cell))
                                .count();
    }
}
