package dev.singer4j.csv;

import dev.singer4j.schema.ContentHash;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A table's row, or a JSON record.
 *
 * @param fault why it cannot be read, in words that complete "Line N ..."
 * @param fractions the cells that a workbook stores as numbers with a fraction, whose separator is therefore no guess
 * @param jsonChars the length of a JSON record's text
 */
@SuppressWarnings("ArrayRecordComponent")
record Row(
        long line,
        String[] cells,
        @Nullable ObjectNode json,
        @Nullable String fault,
        @Nullable BitSet fractions,
        long jsonChars) {
    private static final String[] NO_CELLS = {};

    static final String BAD_BYTES =
            "has bytes that are not valid in its encoding; set 'encoding' to the file's, such as windows-1252";

    Row(long line, String[] cells, @Nullable ObjectNode json, @Nullable String fault) {
        this(line, cells, json, fault, null, 0);
    }

    static Row of(long line, ObjectNode json, long chars) {
        return new Row(line, NO_CELLS, json, null, null, chars);
    }

    static Row bad(long line, String fault) {
        return new Row(line, NO_CELLS, null, fault);
    }

    /** The number of cells up to the last that is not blank. */
    int extent() {
        int extent = cells.length;
        while (extent > 0 && cells[extent - 1].isBlank()) {
            extent--;
        }
        return extent;
    }

    /** The characters that it holds, for those who keep many rows. */
    long chars() {
        long chars = jsonChars;
        for (String cell : cells) {
            chars += cell.length();
        }
        return chars;
    }

    List<String> filled() {
        return Arrays.stream(cells).filter(cell -> !cell.isBlank()).toList();
    }

    /** The cell in a column, which is empty beyond the row's end. */
    String cell(int column) {
        return column < cells.length ? cells[column] : "";
    }

    /** How many lines it has beyond its first. */
    long lineBreaks() {
        return Arrays.stream(cells)
                .mapToLong(cell -> (cell + '.').lines().count() - 1)
                .sum();
    }

    /** Stored in states, so it must never change. */
    long hash() {
        long hash = json == null ? 0 : ContentHash.of(json);
        for (int i = 0, extent = extent(); i < extent; i++) {
            hash = hash * 0x9E3779B97F4A7C15L + ContentHash.of(cells[i]);
        }
        return hash;
    }
}
