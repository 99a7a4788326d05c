package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a text file separates and quotes its cells. */
record CsvDialect(char delimiter, char quote, Optional<Character> escape, boolean skipInitialSpace) {
    /** The likelier comes first where two fit alike: a file with semicolons often has commas in its cells too. */
    private static final String CANDIDATES = "\t;|,";

    private static final Pattern SEP_LINE =
            Pattern.compile("\"?sep=([^\r\n])\"?[^\\w\r\n]*[\r\n]", Pattern.CASE_INSENSITIVE);
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");
    private static final int SAMPLE_CHARS = 1 << 17;

    /** Takes from the settings what they give, and the rest from the file's first rows. */
    static CsvDialect of(DataFile file, Notes notes) throws IOException {
        String sample = sample(file);
        if (sample.startsWith("PK\3\4") || sample.lines().findFirst().orElse("").indexOf('\0') >= 0) {
            throw new DataException(
                    file
                            + " is not text in its encoding; save it as CSV or .xlsx, or set 'format' or 'encoding' (such as utf-16le).");
        }
        Source source = file.source();
        Function<Character, CsvDialect> with = delimiter -> new CsvDialect(
                delimiter,
                source.get(Source.QUOTE),
                source.find(Source.ESCAPE),
                source.find(Source.SKIP_INITIAL_SPACE).orElse(true));
        Matcher declared = SEP_LINE.matcher(sample);
        char delimiter = source.find(Source.DELIMITER)
                .orElseGet(
                        () -> declared.lookingAt() ? declared.group(1).charAt(0) : guessDelimiter(file, sample, with));
        if (delimiter == source.get(Source.QUOTE)) {
            throw new ConfigException("Settings 'delimiter' and 'quotechar' must differ.");
        }
        if (source.find(Source.DELIMITER).isEmpty()) {
            notes.guess(
                    file, "taking " + (delimiter == '\t' ? "the tab" : "'" + delimiter + "'") + " as the 'delimiter'");
        }
        boolean spaced = source.find(Source.SKIP_INITIAL_SPACE).orElseGet(() -> hasSpaceAfterEach(delimiter, sample));
        if (spaced && source.find(Source.SKIP_INITIAL_SPACE).isEmpty()) {
            notes.guess(file, "taking 'skipinitialspace' as true");
        }
        return new CsvDialect(delimiter, source.get(Source.QUOTE), source.find(Source.ESCAPE), spaced);
    }

    /** Whether a row is Excel's way of naming the delimiter. */
    static boolean isSepLine(Row row) {
        return row.line() == 1 && row.filled().size() == 1 && row.cells()[0].matches("(?i)sep=.?");
    }

    private static String sample(DataFile file) throws IOException {
        try (Reader text = file.text(0)) {
            CharBuffer sample =
                    CharBuffer.allocate(file.canSeek() ? (int) Math.min(SAMPLE_CHARS, file.size() + 1) : SAMPLE_CHARS);
            while (sample.hasRemaining() && text.read(sample) >= 0) {
                // One read may give less than there is room for.
            }
            return sample.flip().toString();
        }
    }

    private static char guessDelimiter(DataFile file, String sample, Function<Character, CsvDialect> with) {
        char best = ',';
        long bestScore = 0;
        for (int i = 0; i < CANDIDATES.length(); i++) {
            char candidate = CANDIDATES.charAt(i);
            boolean named = candidate == '\t'
                    && file.toString().toLowerCase(Locale.ROOT).matches(".*\\.tsv(\\.gz)?");
            long score =
                    sample.indexOf(candidate) < 0 ? 0 : with.apply(candidate).score(sample);
            if (named
                    && (score > 0
                            || sample.lines()
                                    .findFirst()
                                    .orElse("")
                                    .chars()
                                    .noneMatch(c -> CANDIDATES.indexOf(c) >= 0))) {
                return candidate;
            }
            if (score > bestScore) {
                best = candidate;
                bestScore = score;
            }
        }
        return best;
    }

    /** Ranks by the rows that are split at all, then by those of the commonest width, then by that width. */
    private long score(String sample) {
        Map<Integer, Integer> widths = new HashMap<>();
        int rows = 0;
        try (Rows parsed = new DelimitedRows(new StringReader(sample), this, 0, false)) {
            for (Row row = parsed.next(); row != null && rows < TableLayout.SAMPLE_ROWS; row = parsed.next()) {
                if (row.cells().length > 1) {
                    widths.merge(row.cells().length, 1, Integer::sum);
                }
                rows++;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        long split = widths.values().stream().mapToLong(count -> count).sum();
        // A character in a few cells of a single column is not its delimiter, but a long title may outnumber a table.
        boolean plausible =
                2 * split > rows || delimiter == ',' || (split > 1 && widths.size() == 1 && !widths.containsKey(2));
        return !plausible
                ? 0
                : widths.entrySet().stream()
                        .mapToLong(width -> split << 40 | (long) width.getValue() << 20 | width.getKey())
                        .max()
                        .orElse(0);
    }

    /** As in a file that someone typed. Text has such spaces too, so every delimiter must have one. */
    private static boolean hasSpaceAfterEach(char delimiter, String sample) {
        List<String> lines = sample.lines()
                .map(line -> QUOTED.matcher(line).replaceAll("\"").stripTrailing())
                .filter(line -> line.indexOf(delimiter) >= 0)
                .limit(3)
                .toList();
        Pattern unspaced = Pattern.compile(Pattern.quote(String.valueOf(delimiter)) + "[^ \"]");
        return delimiter != ' '
                && !lines.isEmpty()
                && lines.get(0).contains(delimiter + " ")
                && lines.stream().noneMatch(unspaced.asPredicate());
    }
}
