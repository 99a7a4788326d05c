package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a text file separates and quotes its cells. */
record CsvDialect(char delimiter, char quote, Optional<Character> escape, boolean skipInitialSpace) {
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
                .orElseGet(() ->
                        declared.lookingAt() ? declared.group(1).charAt(0) : DelimiterGuess.of(file, sample, with));
        if (delimiter == source.get(Source.QUOTE)) {
            throw new ConfigException("Settings 'delimiter' and 'quotechar' must differ.");
        }
        if (source.find(Source.DELIMITER).isEmpty()) {
            notes.guess(file, "taking " + DelimiterGuess.describe(delimiter) + " as the 'delimiter'");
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
