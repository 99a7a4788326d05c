package dev.singer4j.csv;

import dev.singer4j.DataException;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the header below any title rows. Where a guess could drop a row of data, it fails instead. */
final class HeaderGuess {
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
    static final int MAX_TITLE_ROWS = 30;

    private final List<Row> rows;

    private HeaderGuess(List<Row> rows) {
        this.rows = rows;
    }

    /** The header's index among a file's first rows. */
    static int of(DataFile file, List<Row> sample, Notes notes) {
        HeaderGuess guess = new HeaderGuess(sample);
        int header = 0;
        while (guess.isTitle(header)) {
            header++;
        }
        long line = sample.get(header).line();
        boolean isGuess = file.source().find(Source.HEADER).isEmpty();
        if (isGuess && guess.width(header) == 1) {
            // One word over a column of numbers is its name, unless the first of them is a year in a row of names.
            OptionalInt wider = guess.firstWider(header);
            if (wider.isPresent()
                    && guess.hasOnlyNames(wider.getAsInt())
                    && guess.startsWiderTable(wider.getAsInt(), header)) {
                throw unclear(file, line, sample.get(wider.getAsInt()));
            }
        }
        if (isGuess && !guess.namesValues(header)) {
            if (guess.looksLikeData(header)) {
                throw new DataException("Line " + line + " of " + file
                        + " would be its header, but looks like data; set 'header' to false if there is none, or else 'header_row'"
                        + (header > 0 ? " and 'delimiter'." : "."));
            }
            OptionalInt rival = guess.later(header)
                    .filter(index -> guess.followsGap(index) && guess.isSureHeader(index) && !guess.hasRemarks(index))
                    .findFirst();
            if (rival.isPresent()) {
                throw unclear(file, line, sample.get(rival.getAsInt()));
            }
            if (sample.size() > header + 2 && guess.followsGap(header + 1) && !guess.followsGap(header + 2)) {
                notes.doubt(
                        file, "taking line " + line + " as the 'header_row', although it stands apart like a title");
            }
        }
        OptionalInt table = isGuess ? guess.widerTable(header) : OptionalInt.empty();
        if (table.isPresent()) {
            throw unclear(file, line, sample.get(table.getAsInt()));
        }
        if (isGuess && header + 1 < sample.size()) {
            guess.checkRowBelow(file, header);
        }
        if (isGuess
                && header > 0
                && guess.width(header - 1) > 1
                && !guess.followsGap(header)
                && guess.repeatsNames(header)) {
            throw guess.twoRows(file, header - 1);
        }
        if (isGuess && header > 0 && guess.mayLackNames(header - 1)) {
            throw unclear(file, sample.get(header - 1).line(), sample.get(header));
        }
        if (header > 0) {
            notes.guess(file, "taking line " + line + " as the 'header_row', and the lines above it as a title");
        }
        return header;
    }

    /** The header of a wider table below a few labelled figures, as a bank statement has them. */
    private OptionalInt widerTable(int index) {
        return later(index)
                .filter(below -> width(below) > rows.get(index).cells().length
                        && (followsGap(below) || (below > 1 && followsGap(below - 1)))
                        && isSureHeader(below))
                .findFirst();
    }

    /** A title can be as wide as its table, and a header can have two rows. */
    private void checkRowBelow(DataFile file, int header) {
        Row top = rows.get(header);
        Row next = rows.get(header + 1);
        if (next.fault() != null
                || !hasOnlyNames(header + 1)
                || namesValues(header)
                || next.filled().equals(top.filled())) {
            return;
        }
        SampleRows below = SampleRows.below(header + 1, rows);
        boolean namesValues = below.hasWordsForValues(next) && namesValues(header + 1);
        boolean spans = repeatsNames(header)
                || IntStream.range(1, next.extent())
                        .anyMatch(column -> top.cell(column).isBlank()
                                && !top.cell(column - 1).isBlank()
                                && !next.cell(column).isBlank());
        if (namesValues && spans) {
            throw twoRows(file, header);
        }
        boolean rival = namesValues ? outnamesHeader(header, below) : mayNameTexts(header, below);
        if (rival && (readsAsTitle(top) || !UnitsRow.isUnder(header, rows, file))) {
            throw unclear(file, top.line(), next);
        }
    }

    /** Whether words over the values below a header are likelier names than stand-ins for missing values. */
    private boolean outnamesHeader(int header, SampleRows below) {
        Row top = rows.get(header);
        Row next = rows.get(header + 1);
        if (columnNames(header + 1) > columnNames(header)) {
            return true;
        }
        boolean mayBeTitle = top.filled().stream().anyMatch(CellWords::isTitle)
                || (top.filled().stream().anyMatch(CellWords::isCapitalized)
                        && next.filled().size() > 1
                        && next.filled().stream().noneMatch(cell -> cell.chars().anyMatch(Character::isDigit)));
        return !mayNameColumns(header) && (readsAsTitle(top) || (mayBeTitle && !below.hasRemarksForValues(next)));
    }

    /** In a table of text, one word of a title in the header is not enough; the row below must stand out too. */
    private boolean mayNameTexts(int header, SampleRows below) {
        if (mayNameColumns(header) || below.rows().isEmpty()) {
            return false;
        }
        Row top = rows.get(header);
        Row next = rows.get(header + 1);
        long names = columnNames(header + 2) == 0 ? columnNames(header + 1) : 0;
        boolean standsOut = names > 0 || (below.rows().size() > 1 && !below.hasTextsLike(next));
        return readsAsTitle(top)
                || names > 1
                || (standsOut && top.filled().stream().anyMatch(CellWords::isTitlePhrase));
    }

    /** As "Sales report, Acme", "Report, March 2026" and "Acme Ltd, March 2026" do. */
    private static boolean readsAsTitle(Row row) {
        List<String> cells = row.filled();
        return !cells.isEmpty()
                && (CellWords.isTitlePhrase(cells.get(0))
                        || ((CellWords.isPhrase(cells.get(0)) || CellWords.isTitle(cells.get(0)))
                                && cells.stream().anyMatch(CellWords::hasYear)));
    }

    private boolean repeatsNames(int index) {
        return Set.copyOf(rows.get(index).filled()).size() < width(index);
    }

    private DataException twoRows(DataFile file, int top) {
        return new DataException("The header of " + file + " seems to have two rows, lines "
                + rows.get(top).line() + " and " + rows.get(top + 1).line()
                + "; join them into one, or set 'header_row' to take the names from one of them.");
    }

    /** Whether what was taken for a title may be a header that names only its first column, as "name,," does. */
    private boolean mayLackNames(int title) {
        Row row = rows.get(title);
        Row next = rows.get(title + 1);
        boolean namesValues = isSureHeader(title + 1) && !next.filled().stream().anyMatch(CellWords::isPlaceholder);
        if (row.cells().length < next.extent()
                || row.cell(0).isBlank()
                || namesValues
                || mayNameColumns(title + 1)
                || !hasOnlyNames(title)) {
            return false;
        }
        return row.filled().stream().noneMatch(CellWords::isTitle) && (mayNameColumns(title) || !followsGap(title + 1));
    }

    private boolean mayNameColumns(int index) {
        return rows.get(index).filled().stream().anyMatch(CellWords::mayBeColumnName);
    }

    /** How many of a row's cells are usual names of columns. */
    private long columnNames(int index) {
        return rows.get(index).filled().stream().filter(CellWords::isColumnName).count();
    }

    private static DataException unclear(DataFile file, long line, Row rival) {
        return new DataException("The header of " + file + " could be line " + line + " or line " + rival.line()
                + "; set 'header_row'.");
    }

    private OptionalInt firstWider(int index) {
        return later(index).filter(below -> width(below) > width(index)).findFirst();
    }

    /** A title is narrower than the table below it, and does not read as the names of that table's columns. */
    private boolean isTitle(int index) {
        List<String> cells = rows.get(index).filled();
        OptionalInt wider = firstWider(index);
        if (rows.get(index).fault() != null || wider.isEmpty() || !startsWiderTable(wider.getAsInt(), index)) {
            return false;
        }
        boolean fitsTable =
                rows.get(index).cells().length >= rows.get(wider.getAsInt()).extent();
        if (namesValues(index) && (fitsTable || cells.size() > 1)) {
            return false;
        }
        if (cells.size() == 1 || later(index).anyMatch(below -> width(below) > cells.size() && isSureHeader(below))) {
            return true;
        }
        // In a table of nothing but text, only its looks tell a title from a header with some names missing.
        boolean labelled = cells.get(0).strip().endsWith(":") || !hasOnlyNames(index);
        return (labelled || followsGap(wider.getAsInt()))
                && rows.get(index).extent() < rows.get(wider.getAsInt()).extent()
                && hasOnlyNames(wider.getAsInt());
    }

    /** One wide row among narrow ones is a row with a note beside it, not the start of a table. */
    private boolean startsWiderTable(int start, int title) {
        int[] widths = IntStream.range(start + 1, rows.size())
                .map(this::width)
                .sorted()
                .toArray();
        if (widths.length == 0) {
            return start == title + 1 || followsGap(start);
        }
        return widths[(widths.length - 1) / 2] > width(title)
                || (isSureHeader(start) && (followsGap(start) || width(title) == 1));
    }

    private IntStream later(int index) {
        return IntStream.range(index + 1, Math.min(rows.size(), MAX_TITLE_ROWS));
    }

    private int width(int index) {
        return rows.get(index).filled().size();
    }

    private boolean followsGap(int index) {
        return rows.get(index).line() > rows.get(index - 1).line() + 1;
    }

    private boolean hasOnlyNames(int index) {
        return rows.get(index).filled().stream().allMatch(HeaderGuess::isName);
    }

    private boolean isSureHeader(int index) {
        return hasOnlyNames(index) && namesValues(index);
    }

    private boolean hasRemarks(int index) {
        return SampleRows.below(index, rows).hasRemarksForValues(rows.get(index));
    }

    private static boolean isName(String cell) {
        return Evidence.familyOf(cell) == 0 || YEAR.matcher(cell.strip()).matches();
    }

    /** Whether some cell is a word over nothing but numbers, dates or times. */
    private boolean namesValues(int index) {
        return anyColumn(
                index, (cell, below) -> Evidence.familyOf(cell) == 0 && !below.isEmpty() && !below.contains(0));
    }

    /** Whether some cell is a value like those below it. */
    private boolean looksLikeData(int index) {
        return anyColumn(
                index,
                (cell, below) ->
                        !isName(cell) && (index + 1 == rows.size() || below.contains(Evidence.familyOf(cell))));
    }

    /** Tests each filled cell of a row, with the families of the values below it. */
    private boolean anyColumn(int index, BiPredicate<String, List<Integer>> test) {
        String[] cells = rows.get(index).cells();
        SampleRows below = SampleRows.below(index, rows);
        return IntStream.range(0, cells.length)
                .filter(column -> !cells[column].isBlank())
                .anyMatch(column -> test.test(
                        cells[column],
                        below.cellsOf(column).stream().map(Evidence::familyOf).toList()));
    }
}
