package dev.singer4j.csv;

import static java.util.stream.Collectors.joining;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.schema.ContentHash;
import java.io.IOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Where a table starts in its file, and what its columns are called.
 *
 * @param headerLine the rows after this line are the data
 * @param names distinct, whatever their letter case
 * @param indent the blank header cells before the first name
 * @param named the header cells up to the last name. Columns outside these two bounds exist only if a cell fills them.
 */
record TableLayout(long headerLine, List<String> names, int indent, int named) {
    static final TableLayout NONE = new TableLayout(0, List.of(), 0, 0);
    static final int SAMPLE_ROWS = 100;
    private static final int SAMPLE_CHARS = 8 << 20;

    static TableLayout of(DataFile file, Rows rows, Notes notes) throws IOException {
        Optional<Integer> given = file.source().find(Source.HEADER_ROW);
        List<Row> sample = new ArrayList<>();
        long sepLine = 0;
        long chars = 0;
        for (Row row = rows.next();
                row != null && sample.size() < SAMPLE_ROWS && chars < SAMPLE_CHARS;
                row = rows.next()) {
            if (CsvDialect.isSepLine(row)) {
                sepLine = row.line();
            } else if (row.line() >= given.orElse(1)) {
                sample.add(row);
                chars += row.chars();
            }
        }
        if (sample.isEmpty()) {
            if (given.isPresent() && file.size() > 0) {
                throw new ConfigException(file + " has no line " + given.get() + "; check 'header_row'.");
            }
            return new TableLayout(sepLine, List.of(), 0, 0);
        }
        // A sheet's cells cannot shift, so one beyond the header is a column without a name.
        int widest = sample.stream().mapToInt(Row::extent).max().orElseThrow();
        if (!file.source().find(Source.HEADER).orElse(true)) {
            int width = Math.max(sample.get(0).cells().length, file.format() == FileFormat.XLSX ? widest : 0);
            return new TableLayout(
                    sample.get(0).line() - 1,
                    distinct(Collections.nCopies(width, "")),
                    0,
                    sample.get(0).extent());
        }
        Row header = sample.get(given.isPresent() ? 0 : HeaderGuess.of(file, sample, notes));
        if (header.fault() != null) {
            throw new DataException("Line " + header.line() + " of " + file + ", its header, " + header.fault() + ".");
        }
        List<String> cells = new ArrayList<>(List.of(header.cells()));
        while (file.format() == FileFormat.XLSX && cells.size() < widest) {
            cells.add("");
        }
        return new TableLayout(
                header.line(),
                distinct(cells),
                (int) cells.stream().takeWhile(String::isBlank).count(),
                header.extent());
    }

    /** Names are matched by this, within a file and across files. */
    static String fold(String name) {
        return Normalizer.normalize(trim(name), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    private static String trim(String name) {
        return name.replace('\u00A0', ' ').replace("\uFEFF", "").strip();
    }

    private static List<String> distinct(List<String> cells) {
        Set<String> written = cells.stream().map(TableLayout::fold).collect(Collectors.toSet());
        Set<String> used = new HashSet<>();
        Map<String, Integer> suffixes = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (String cell : cells) {
            String plain = trim(cell).isEmpty() ? "column_" + (names.size() + 1) : trim(cell);
            String name = plain;
            // A made-up name also keeps clear of those that are written further right.
            while ((!name.equals(trim(cell)) && written.contains(fold(name))) || !used.add(fold(name))) {
                name = plain + "_" + (1 + suffixes.merge(fold(plain), 1, Integer::sum));
            }
            names.add(name);
        }
        return names;
    }

    /** The start of the hash of the file's content. */
    long hash() {
        return ContentHash.of(
                names.subList(0, named).stream().map(TableLayout::fold).collect(joining("\n")));
    }
}
