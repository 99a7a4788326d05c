package dev.singer4j.csv;

import static java.util.stream.Collectors.joining;

import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A row that is no data. That is a guess, and a later step may drop or hash a field, so not all of it may be quoted.
 *
 * @param isNoValue whether the cell in a column cannot be a value of that field
 */
record LeftOutRow(Row row, IntPredicate isNoValue) {
    /** Of any other cell, and of all with {@code onlyLabels}, it has at most a word such as "Total". */
    String quote(boolean onlyLabels) {
        return IntStream.range(0, row.cells().length)
                .filter(column -> !row.cell(column).isBlank())
                .mapToObj(column ->
                        !onlyLabels && isNoValue.test(column) ? row.cell(column) : CellWords.labelOf(row.cell(column)))
                .collect(joining(", ", "\"", "\""))
                .replaceAll("\\s+", " ");
    }
}
