package dev.singer4j.csv;

import dev.singer4j.DataException;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * How well one character splits a file's first rows.
 *
 * @param widths the number of cells in each row
 */
record DelimiterGuess(char delimiter, List<Integer> widths) {
    /** The likelier comes first where two fit alike: a file with semicolons often has commas in its cells too. */
    private static final String CANDIDATES = "\t;|,";

    static char of(DataFile file, String sample, Function<Character, CsvDialect> with) {
        List<DelimiterGuess> guesses = CANDIDATES
                .chars()
                .mapToObj(candidate -> new DelimiterGuess(
                        (char) candidate,
                        sample.indexOf(candidate) < 0 ? List.of() : widths(sample, with.apply((char) candidate))))
                .toList();
        if (file.toString().toLowerCase(Locale.ROOT).matches(".*\\.tsv(\\.gz)?")
                && (guesses.get(0).score() > 0
                        || sample.lines().findFirst().orElse("").chars().noneMatch(c -> CANDIDATES.indexOf(c) >= 0))) {
            return '\t';
        }
        DelimiterGuess best = new DelimiterGuess(',', List.of());
        for (DelimiterGuess guess : guesses) {
            best = guess.score() > best.score() ? guess : best;
        }
        // A title may have more lines, or more commas, than a short table below it.
        for (DelimiterGuess rival : guesses) {
            if (rival.delimiter != best.delimiter
                    && rival.lastTableRows() >= Math.max(2, best.lastTableRows())
                    && !best.splitsToTheEnd()) {
                throw new DataException("The delimiter of " + file + " could be " + describe(best.delimiter) + " or "
                        + describe(rival.delimiter) + "; set 'delimiter'.");
            }
        }
        return best.delimiter;
    }

    static String describe(char delimiter) {
        return delimiter == '\t' ? "the tab" : "'" + delimiter + "'";
    }

    private static List<Integer> widths(String sample, CsvDialect dialect) {
        List<Integer> widths = new ArrayList<>();
        try (Rows rows = new DelimitedRows(new StringReader(sample), dialect, 0, false)) {
            for (Row row = rows.next(); row != null && widths.size() < TableLayout.SAMPLE_ROWS; row = rows.next()) {
                widths.add(row.cells().length);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return widths;
    }

    /** Ranks by the fewest rows that stay whole, then by those of the commonest width, then by that width. */
    private long score() {
        Map<Integer, Long> counts = widths.stream()
                .filter(width -> width > 1)
                .collect(Collectors.groupingBy(width -> width, Collectors.counting()));
        long split = counts.values().stream().mapToLong(count -> count).sum();
        // A character in a few cells of a single column is not its delimiter, but a long title may outnumber a table.
        boolean plausible = 2 * split > widths.size()
                || delimiter == ','
                || (split > 1 && counts.size() == 1 && !counts.containsKey(2))
                || (counts.size() == 1 && startsWithTable(split));
        return !plausible
                ? 0
                : counts.entrySet().stream()
                        .mapToLong(width -> (TableLayout.SAMPLE_ROWS - widths.size() + split) << 40
                                | width.getValue() << 20
                                | width.getKey())
                        .max()
                        .orElse(0);
    }

    /** How many rows at the end of a short file have the same several cells. */
    private int lastTableRows() {
        int last = widths.size() - 1;
        if (last < 0 || last > HeaderGuess.MAX_TITLE_ROWS || widths.get(last) == 1) {
            return 0;
        }
        int rows = 1;
        while (rows <= last && widths.get(last - rows).equals(widths.get(last))) {
            rows++;
        }
        return rows;
    }

    /** Whether several rows are split, with no row of one cell among or after them. */
    private boolean splitsToTheEnd() {
        List<Integer> table = widths.stream().dropWhile(width -> width == 1).toList();
        return table.size() > 1 && !table.contains(1);
    }

    /** Whether the split rows come first, as they do above a footer, or above a first row that is cut. */
    private boolean startsWithTable(long split) {
        return widths.stream().limit(split).noneMatch(width -> width == 1) && (split > 1 || widths.size() == 2);
    }
}
