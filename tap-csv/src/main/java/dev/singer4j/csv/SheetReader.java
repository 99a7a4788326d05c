package dev.singer4j.csv;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** Reads one sheet's XML a row at a time, with each cell as a text. */
final class SheetReader implements Closeable {
    private static final int MAX_COLUMNS = 16_384;
    private static final String NO_RESULT =
            "has a formula without a stored result; open and save the workbook in a spreadsheet program";

    /** A cell as it is stored. {@code value} is null if there is none. */
    private record Cell(
            String type,
            int style,
            boolean formula,
            @Nullable String value) {
        boolean lacksResult() {
            return formula && (value == null || (value.isBlank() && !type.equals("str") && !type.equals("inlineStr")));
        }
    }

    private final WorkbookFile workbook;
    private final WorkbookFile.Sheet sheet;
    private final WorkbookPart xml;
    private final char decimalSeparator;
    private final List<String> cells = new ArrayList<>();
    private BitSet fractions = new BitSet();
    private @Nullable String fault;
    private @Nullable Boolean calculated;
    private int rowsDepth;
    private long line;

    SheetReader(WorkbookFile workbook, WorkbookFile.Sheet sheet, char decimalSeparator)
            throws IOException, XMLStreamException {
        this.workbook = workbook;
        this.sheet = sheet;
        this.decimalSeparator = decimalSeparator;
        xml = workbook.read(sheet.part());
    }

    /** The number of the row that was last begun. */
    long line() {
        return line;
    }

    /** Returns null after the last. */
    @Nullable
    Row next() throws IOException, XMLStreamException {
        if (rowsDepth == 0) {
            rowsDepth = xml.nextWithin(0, "sheetData") ? xml.depth() : Integer.MAX_VALUE;
        }
        if (!xml.nextWithin(rowsDepth, "row")) {
            return null;
        }
        // Rows and cells need not say where they are, and then follow the one before.
        line = Math.max(line + 1, number(xml.attribute("r")));
        cells.clear();
        fractions = new BitSet();
        fault = null;
        long chars = 0;
        for (int row = xml.depth(), column = -1; xml.nextWithin(row, "c"); ) {
            column = column(xml.attribute("r"), column + 1);
            if (column >= MAX_COLUMNS) {
                throw new WorkbookPart.TooLarge(
                        "has over " + MAX_COLUMNS + " cells, which is the limit; split the sheet");
            }
            String text = text(cell(xml), column);
            chars += text.length();
            if (chars > WorkbookPart.MAX_CHARS) {
                throw WorkbookPart.TooLarge.row();
            }
            while (cells.size() <= column) {
                cells.add("");
            }
            cells.set(column, text);
        }
        return new Row(line, cells.toArray(new String[0]), null, fault, fractions, 0);
    }

    /** Returns -1 for anything but a whole number. */
    private static int number(String text) {
        try {
            return text.isEmpty() ? -1 : Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    /** The column, from 0, of a reference such as AB12. */
    private static int column(String reference, int otherwise) {
        int column = 0;
        for (int i = 0; i < reference.length() && column <= MAX_COLUMNS; i++) {
            char letter = Character.toUpperCase(reference.charAt(i));
            if (letter >= 'A' && letter <= 'Z') {
                column = column * 26 + letter - 'A' + 1;
            }
        }
        return column == 0 ? otherwise : column - 1;
    }

    private static Cell cell(WorkbookPart xml) throws XMLStreamException {
        String type = xml.attribute("t");
        int style = Math.max(0, number(xml.attribute("s")));
        boolean formula = false;
        String value = null;
        for (int own = xml.depth(); xml.nextWithin(own); ) {
            switch (xml.name()) {
                case "f" -> formula = true;
                case "v" -> value = value == null ? xml.text() : value;
                case "is" -> {
                    type = "inlineStr";
                    value = xml.richText();
                }
                default -> xml.text();
            }
        }
        return new Cell(type, style, formula, value);
    }

    private String text(Cell cell, int column) throws IOException, XMLStreamException {
        String value = cell.value();
        if (cell.lacksResult() || (isZeroResult(cell) && !isCalculated())) {
            fault = NO_RESULT;
        }
        if (value == null || value.isEmpty()) {
            return "";
        }
        return switch (cell.type()) {
            case "s" -> sharedText(value);
            case "b" -> String.valueOf(WorkbookFile.isTrue(value.strip()));
            case "d" -> workbook.format(cell.style()).spellIsoDate(value.strip());
            case "", "n" -> numberText(value, workbook.format(cell.style()), column);
            default -> value;
        };
    }

    private String sharedText(String index) throws XMLStreamException {
        String text = workbook.sharedText(number(index));
        if (text == null) {
            fault = "refers to a text that the workbook lacks; export the workbook again";
        }
        return text == null ? "" : text;
    }

    private String numberText(String stored, CellFormat format, int column) {
        String text = format.spellNumber(stored.strip(), workbook.countsFrom1904());
        if (text == null || text.indexOf('.') < 0 || text.indexOf(':') >= 0) {
            return text == null ? stored : text;
        }
        fractions.set(column);
        return text.replace('.', decimalSeparator);
    }

    private static boolean isZeroResult(Cell cell) {
        return cell.formula() && "0".equals(cell.value()) && cell.type().matches("n?");
    }

    /** Some libraries store 0 as the result of every formula, and ask the program that opens the workbook for the real ones. */
    private boolean isCalculated() throws IOException, XMLStreamException {
        if (calculated == null) {
            calculated = !workbook.asksForRecalculation() || hasOtherResultThanZero();
        }
        return calculated;
    }

    private boolean hasOtherResultThanZero() throws IOException, XMLStreamException {
        try (WorkbookPart all = workbook.read(sheet.part())) {
            while (all.nextWithin(0, "c")) {
                Cell cell = cell(all);
                if (cell.formula() && !cell.lacksResult() && !isZeroResult(cell)) {
                    return true;
                }
            }
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        xml.close();
    }
}
