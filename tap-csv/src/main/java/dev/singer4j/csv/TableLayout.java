package dev.singer4j.csv;

import static java.util.stream.Collectors.joining;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.Names;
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
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where a table starts in its file, and what its columns are called.
 *
 * @param headerLine the rows after this line are the data
 * @param names distinct, whatever their letter case
 * @param indent the blank header cells before the first name
 * @param named the header cells up to the last name. Columns outside these two bounds exist only if a cell fills them.
 * @param hash the start of the hash of the file's content
 * @param header the header's cells as they are written, by which it is known if it comes again; empty if it may not
 * @param unitsLine the line of a row of units or dashes, or 0
 */
record TableLayout(
        long headerLine, List<String> names, int indent, int named, long hash, List<String> header, long unitsLine) {
    static final TableLayout NONE = plain(0, List.of(), 0, 0);
    static final int SAMPLE_ROWS = 100;
    static final int SAMPLE_CHARS = 8 << 20;

    /** How many rows under a cell show what its column holds. */
    static final int ROWS_BELOW = 5;

    private static final Pattern ID_NAME = Pattern.compile("(.*_)?(id|key|code|sku|no|nr)_?");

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
            return plain(sepLine, List.of(), 0, 0);
        }
        // A sheet's cells cannot shift, so one beyond the header is a column without a name.
        int widest = sample.stream().mapToInt(Row::extent).max().orElseThrow();
        if (!file.source().find(Source.HEADER).orElse(true)) {
            int width = Math.max(sample.get(0).cells().length, file.format() == FileFormat.XLSX ? widest : 0);
            return plain(
                    sample.get(0).line() - 1,
                    distinct(Collections.nCopies(width, "")),
                    0,
                    sample.get(0).extent());
        }
        int index = given.isPresent() ? 0 : HeaderGuess.of(file, sample, notes);
        Row header = sample.get(index);
        if (header.fault() != null) {
            throw new DataException("Line " + header.line() + " of " + file + ", its header, " + header.fault() + ".");
        }
        List<String> cells = new ArrayList<>(List.of(header.cells()));
        while (file.format() == FileFormat.XLSX && cells.size() < widest) {
            cells.add("");
        }
        TableLayout layout = plain(
                header.line(),
                distinct(cells),
                (int) cells.stream().takeWhile(String::isBlank).count(),
                header.extent());
        if (file.source().get(Source.KEEP_ALL_ROWS)) {
            return layout;
        }
        // In a single column of text, its name may be a value too.
        List<String> repeatable = header.filled().size() > 1
                        || (index + 1 < sample.size()
                                && Evidence.isValue(sample.get(index + 1).cell(0)))
                ? cells.subList(0, layout.named).stream().map(TableLayout::trim).toList()
                : List.of();
        return new TableLayout(
                layout.headerLine,
                layout.names,
                layout.indent,
                layout.named,
                layout.hash,
                repeatable,
                UnitsRow.isUnder(index, sample, file) ? sample.get(index + 1).line() : 0);
    }

    private static TableLayout plain(long headerLine, List<String> names, int indent, int named) {
        long hash = ContentHash.of(
                names.subList(0, named).stream().map(TableLayout::fold).collect(joining("\n")));
        return new TableLayout(headerLine, names, indent, named, hash, List.of(), 0);
    }

    /** Whether the column of this name is a key, or is called as ids are. */
    static boolean isId(DataFile file, String name) {
        return ID_NAME.matcher(Names.snakeCase(name)).matches()
                || file.source().keys().stream().anyMatch(key -> fold(key).equals(fold(name)));
    }

    /** Whether a row is the units, or the header again, as it is where files have been joined. */
    boolean isHeading(Row row) {
        if (row.line() == unitsLine) {
            return true;
        }
        for (int i = header.size() - 1; i >= 0; i--) {
            String cell = row.cell(i);
            if (cell.length() < header.get(i).length()
                    || !cell.contains(header.get(i))
                    || !trim(cell).equals(header.get(i))) {
                return false;
            }
        }
        return !header.isEmpty() && row.extent() == header.size();
    }

    /** For a row that {@link #isHeading}. */
    LeftOutRow asHeading(Row row) {
        return new LeftOutRow(
                row,
                column -> row.line() != unitsLine
                        || CellWords.isUnit(row.cell(column))
                        || CellWords.isNoUnit(row.cell(column)));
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
}
