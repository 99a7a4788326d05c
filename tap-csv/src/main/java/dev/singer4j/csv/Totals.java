package dev.singer4j.csv;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a row of totals: it has such a label, and in some column the sum of two or more of the rows above it. */
final class Totals {
    private static final Pattern SYMBOLS = Pattern.compile("\\p{Sc}|%");

    /** One column's sum, with one decimal separator. */
    private static final class Sum {
        private final int column;
        private final char separator;
        private final BigDecimal claimed;
        private BigDecimal found = BigDecimal.ZERO;
        private int terms;

        Sum(int column, char separator, BigDecimal claimed) {
            this.column = column;
            this.separator = separator;
            this.claimed = claimed;
        }

        void add(Row row) {
            number(row.cell(column), separator)
                    .filter(term -> term.signum() != 0)
                    .ifPresent(term -> {
                        found = found.add(term);
                        terms++;
                    });
        }

        /** Decimals may be shown rounded, and a spreadsheet adds them as doubles. */
        boolean isRight() {
            BigDecimal rounding = claimed.scale() > 0
                    ? claimed.ulp().multiply(BigDecimal.valueOf(Math.floor(Math.sqrt(terms))))
                    : BigDecimal.ZERO;
            return terms > 1
                    && found.subtract(claimed)
                                    .abs()
                                    .compareTo(rounding.add(claimed.abs().movePointLeft(12)))
                            <= 0;
        }
    }

    private Totals() {}

    static boolean isLabelled(Row row) {
        return Arrays.stream(row.cells()).anyMatch(CellWords::isTotal);
    }

    /** An earlier row with such a label may be data, a subtotal to leave out, or the end of the previous group. */
    static boolean isTotal(ParsedFile file, Row total) throws IOException {
        List<Sum> ofAll = sums(total);
        List<Sum> ofUnlabelled = sums(total);
        List<Sum> ofGroup = sums(total);
        try (Rows rows = file.dataRows(0, 0)) {
            for (Row row = rows.next();
                    row != null && row.line() < total.line() && !ofAll.isEmpty();
                    row = rows.next()) {
                add(row, ofAll);
                if (isLabelled(row)) {
                    ofGroup = sums(total);
                } else {
                    add(row, ofUnlabelled);
                    add(row, ofGroup);
                }
            }
        }
        return Stream.of(ofAll, ofUnlabelled, ofGroup).flatMap(List::stream).anyMatch(Sum::isRight);
    }

    private static void add(Row row, List<Sum> sums) {
        sums.forEach(sum -> sum.add(row));
    }

    private static List<Sum> sums(Row total) {
        List<Sum> sums = new ArrayList<>();
        for (int column = 0; column < total.cells().length; column++) {
            for (char separator : new char[] {'.', ','}) {
                Optional<BigDecimal> claimed = number(total.cell(column), separator);
                if (claimed.isPresent()) {
                    sums.add(new Sum(column, separator, claimed.get()));
                }
            }
        }
        return sums;
    }

    private static Optional<BigDecimal> number(String cell, char separator) {
        String text = SYMBOLS.matcher(cell).replaceAll("").strip();
        if (text.startsWith("(") && text.endsWith(")")) {
            text = "-" + text.substring(1, text.length() - 1);
        }
        int shape = text.isEmpty() ? 0 : Numbers.shape(text, separator);
        return shape == 0
                ? Optional.empty()
                : Optional.of(Numbers.value(text, separator, shape).decimalValue());
    }
}
