package dev.singer4j.runner;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A table for a terminal. Numbers stand to the right. */
final class TextTable {
    private final List<List<Object>> rows = new ArrayList<>();

    TextTable(String... headings) {
        rows.add(List.of((Object[]) headings));
    }

    TextTable add(Object... cells) {
        rows.add(List.of(cells));
        return this;
    }

    static String text(Object cell) {
        if (cell instanceof Instant time) {
            return time.truncatedTo(ChronoUnit.SECONDS).toString();
        }
        // A name from the source could otherwise send escape codes to the terminal.
        return cell instanceof Long number
                ? String.format(Locale.ROOT, "%,d", number)
                : cell.toString().replaceAll("\\p{Cc}", " ");
    }

    static BigDecimal seconds(double seconds) {
        return BigDecimal.valueOf(seconds).setScale(2, RoundingMode.HALF_UP);
    }

    @Override
    public String toString() {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> text(row.get(column)).length())
                        .max()
                        .orElse(0))
                .toArray();
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> {
                            String cell = text(row.get(column));
                            String padding = " ".repeat(widths[column] - cell.length());
                            return rows.get(rows.size() - 1).get(column) instanceof Number
                                    ? padding + cell
                                    : cell + padding;
                        })
                        .collect(joining("  "))
                        .stripTrailing())
                .collect(joining("\n"));
    }
}
