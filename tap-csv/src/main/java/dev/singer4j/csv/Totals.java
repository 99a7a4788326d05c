package dev.singer4j.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells a row of totals from data that happens to have such a word and to add up. */
final class Totals {
    private final ParsedFile file;
    private final SampleRows table;

    /** {@code table} has some of the rows above those that are judged. */
    Totals(ParsedFile file, SampleRows table) {
        this.file = file;
        this.table = table;
    }

    /** Whether some cell starts or ends with a word such as "total". */
    static boolean isLabelled(Row row) {
        return Arrays.stream(row.cells()).anyMatch(CellWords::mentionsTotal);
    }

    /** Whether it has the label of a total, or of a line that follows one. */
    static boolean maySummarize(Row row) {
        return Arrays.stream(row.cells()).anyMatch(Totals::isLabel);
    }

    private static boolean isLabel(String cell) {
        return CellWords.mentionsTotal(cell) || CellWords.isStatistic(cell) || CellWords.isCharge(cell);
    }

    /** Whether a row below a total goes on with the summary. A charge such as VAT may be data, unless a total closes it. */
    boolean continuesSummary(Row row, boolean totalFollows) {
        boolean isCharge = row.filled().stream().anyMatch(CellWords::isCharge);
        return (isCharge
                        ? totalFollows || isSparse(row)
                        : hasLabelOfTotal(row) || row.filled().stream().anyMatch(CellWords::isStatistic))
                && !hasCellsOfData(row);
    }

    /** If the row is a total, the columns whose sums are no single row's value. This may read the whole file. */
    Optional<Set<Integer>> verify(Row row) throws IOException {
        if (!hasLabelOfTotal(row) || hasCellsOfData(row)) {
            return Optional.empty();
        }
        // An earlier row with a label may be data, a subtotal to leave out, or the end of the previous group.
        List<ColumnSum> ofAll = ColumnSum.claimedBy(row);
        List<ColumnSum> ofUnlabelled = ColumnSum.claimedBy(row);
        List<ColumnSum> ofGroup = ColumnSum.claimedBy(row);
        try (Rows rows = file.dataRows(0, 0)) {
            for (Row above = rows.next();
                    above != null && above.line() < row.line() && !ofAll.isEmpty();
                    above = rows.next()) {
                add(above, ofAll);
                if (isLabelled(above)) {
                    ofGroup = ColumnSum.claimedBy(row);
                } else {
                    add(above, ofUnlabelled);
                    add(above, ofGroup);
                }
            }
        }
        return List.of(ofAll, ofUnlabelled, ofGroup).stream()
                .filter(sums -> addsUp(row, sums))
                .findFirst()
                .map(Totals::trueSums);
    }

    private static void add(Row row, List<ColumnSum> sums) {
        sums.forEach(sum -> sum.add(row));
    }

    private static Set<Integer> trueSums(List<ColumnSum> sums) {
        return sums.stream()
                .filter(sum -> sum.isRight() && sum.hasSeveralTerms())
                .map(ColumnSum::column)
                .collect(Collectors.toSet());
    }

    /** Some number must be a sum, and no other may contradict. Rates cannot be checked, so they need a second sign. */
    private boolean addsUp(Row row, List<ColumnSum> sums) {
        boolean hasSecondSign = isSparse(row) || trueSums(sums).size() > 1;
        List<Integer> unexplained =
                new ArrayList<>(sums.stream().map(ColumnSum::column).toList());
        for (ColumnSum sum : sums) {
            boolean mayBeRate = hasSecondSign || row.cell(sum.column()).contains("%");
            if (sum.isRight() || sum.isMeanOrCount() || (mayBeRate && sum.isInRange())) {
                unexplained.removeAll(List.of(sum.column()));
            }
        }
        return unexplained.isEmpty() && sums.stream().anyMatch(ColumnSum::isRight);
    }

    /** "North total" may be a product, unless it stands among values, or in a row that lacks its first cell. */
    private boolean hasLabelOfTotal(Row row) {
        int first = file.layout.indent();
        boolean startsBlank = row.cell(first).isBlank() && table.alwaysFills(first);
        return columns(row)
                .anyMatch(i -> CellWords.isTotal(row.cell(i))
                        || (CellWords.mentionsTotal(row.cell(i)) && (startsBlank || table.holdsValues(i))));
    }

    /** Whether it has an id of its own, or is a full row with more than labels and numbers. */
    private boolean hasCellsOfData(Row row) {
        int label = columns(row).filter(i -> isLabel(row.cell(i))).findFirst().orElse(0);
        boolean isFull = !isSparse(row);
        return columns(row)
                .filter(i -> !isLabel(row.cell(i)) && !CellWords.isFiller(row.cell(i)))
                .anyMatch(i -> ColumnSum.isNumber(row.cell(i))
                        ? isId(i) || (i < label && table.countsUp(i))
                        : isFull && !CellWords.isPlaceholder(row.cell(i)));
    }

    private boolean isId(int column) {
        List<String> names = file.layout.names();
        return column < names.size() && TableLayout.isId(file.file, names.get(column));
    }

    /** Whether it lacks a cell that every row has, or has its label where they have values. */
    private boolean isSparse(Row row) {
        return IntStream.range(0, file.layout.named())
                .anyMatch(i -> CellWords.isFiller(row.cell(i))
                        ? table.alwaysFills(i)
                        : isLabel(row.cell(i)) && table.holdsValues(i));
    }

    private static IntStream columns(Row row) {
        return IntStream.range(0, row.cells().length);
    }
}
