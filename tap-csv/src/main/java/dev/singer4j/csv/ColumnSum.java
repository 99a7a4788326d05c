package dev.singer4j.csv;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Checks one number of a supposed total against its column, read with one decimal separator. */
final class ColumnSum {
    private static final Pattern SYMBOLS = Pattern.compile("\\p{Sc}|%");

    private final int column;
    private final char separator;
    private final BigDecimal claimed;
    private BigDecimal found = BigDecimal.ZERO;
    private long rows;
    private long terms;
    private long zeros;
    private boolean hasSmaller;
    private boolean hasLarger;

    private ColumnSum(int column, char separator, BigDecimal claimed) {
        this.column = column;
        this.separator = separator;
        this.claimed = claimed;
    }

    /** One for each reading of each of a row's numbers. */
    static List<ColumnSum> claimedBy(Row total) {
        List<ColumnSum> sums = new ArrayList<>();
        for (int column = 0; column < total.cells().length; column++) {
            for (char separator : new char[] {'.', ','}) {
                Optional<BigDecimal> claimed = number(total.cell(column), separator);
                if (claimed.isPresent()) {
                    sums.add(new ColumnSum(column, separator, claimed.get()));
                }
            }
        }
        return sums;
    }

    static boolean isNumber(String cell) {
        return number(cell, '.').isPresent() || number(cell, ',').isPresent();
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

    int column() {
        return column;
    }

    void add(Row row) {
        rows++;
        number(row.cell(column), separator).ifPresent(term -> {
            found = found.add(term);
            terms++;
            zeros += term.signum() == 0 ? 1 : 0;
            hasSmaller |= term.compareTo(claimed) <= 0;
            hasLarger |= term.compareTo(claimed) >= 0;
        });
    }

    /** Decimals may be shown rounded, and a spreadsheet adds them as doubles. */
    boolean isRight() {
        return terms > 1 && isNear(found, claimed.scale() > 0 ? Math.floor(Math.sqrt((double) (terms - zeros))) : 0);
    }

    /** Whether two or more of the terms are not 0. */
    boolean hasSeveralTerms() {
        return terms - zeros > 1;
    }

    boolean isMeanOrCount() {
        return claimed.compareTo(BigDecimal.valueOf(rows)) == 0
                || (terms > 0 && isNear(found.divide(BigDecimal.valueOf(terms), MathContext.DECIMAL64), 0.5));
    }

    /** Whether it may be a weighted mean, or a count of things that several rows share. */
    boolean isInRange() {
        return hasSmaller && (hasLarger || claimed.compareTo(found) <= 0);
    }

    private boolean isNear(BigDecimal exact, double lastDigits) {
        BigDecimal rounding = claimed.ulp().multiply(BigDecimal.valueOf(lastDigits));
        return exact.subtract(claimed)
                        .abs()
                        .compareTo(rounding.add(claimed.abs().movePointLeft(12)))
                <= 0;
    }
}
