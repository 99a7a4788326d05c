package dev.singer4j.csv;

import java.util.List;
import java.util.stream.IntStream;

/** A few rows of a table, by which another row is judged. */
record SampleRows(List<Row> rows) {
    /** Those under one of a file's first rows. */
    static SampleRows below(int index, List<Row> sample) {
        return new SampleRows(sample.subList(index + 1, Math.min(sample.size(), index + 1 + TableLayout.ROWS_BELOW)));
    }

    /** A column's filled cells. */
    List<String> cellsOf(int column) {
        return rows.stream()
                .map(row -> row.cell(column))
                .filter(cell -> !cell.isBlank())
                .toList();
    }

    boolean alwaysFills(int column) {
        return rows.stream().noneMatch(row -> CellWords.isFiller(row.cell(column)));
    }

    /** Whether a column numbers the rows. */
    boolean countsUp(int column) {
        List<String> cells = cellsOf(column).stream().map(String::strip).toList();
        return cells.size() > 1
                && cells.stream().allMatch(cell -> cell.matches("\\d{1,18}"))
                && IntStream.range(1, cells.size())
                        .allMatch(i -> Long.parseLong(cells.get(i)) == Long.parseLong(cells.get(i - 1)) + 1);
    }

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

    /** Whether a row has texts, each starting with a capital or without one as some in its column do. */
    boolean hasTextsLike(Row row) {
        int[] columns = textColumns(row).toArray();
        return columns.length > 0
                && IntStream.of(columns)
                        .allMatch(column -> cellsOf(column).stream()
                                .anyMatch(cell ->
                                        CellWords.isCapitalized(cell) == CellWords.isCapitalized(row.cell(column))));
    }

    /** Whether a row reads as "Cy, sick" does among names and numbers. A header would write all its names alike. */
    boolean hasRemarksForValues(Row row) {
        return hasTextsLike(row)
                && textColumns(row).mapToObj(row::cell).anyMatch(CellWords::isCapitalized)
                && amongValues(row).stream().noneMatch(CellWords::isCapitalized)
                && row.filled().stream().noneMatch(CellWords::isColumnName);
    }

    /** The columns of text that a row fills. */
    IntStream textColumns(Row row) {
        return IntStream.range(0, row.cells().length)
                .filter(column -> !row.cell(column).isBlank() && !holdsValues(column));
    }
}
