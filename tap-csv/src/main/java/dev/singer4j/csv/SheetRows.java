package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.SingerException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;

/** The rows of an Excel sheet, streamed. Dates are spelled so that they can be read in only one way. */
final class SheetRows implements Rows {
    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|\\\\.|[_*].|\\[(?![hms]+])[^]]*]");

    /** What a number's format shows it as. */
    private enum Shown {
        NUMBER,
        ZERO_PADDED,
        DATE,
        DATE_TIME,
        TIME
    }

    private final DataFile file;
    private final ReadableWorkbook workbook;
    private final Iterator<org.dhatim.fastexcel.reader.Row> rows;
    private final char decimalSeparator;
    private final Map<Integer, Shown> formats = new HashMap<>();

    SheetRows(DataFile file, Notes notes) throws IOException {
        this.file = file;
        decimalSeparator = file.source().find(Source.DECIMAL_SEPARATOR).orElse('.');
        try {
            ReadingOptions options = new ReadingOptions(true, false);
            Optional<Path> onDisk = file.stored().onDisk();
            // The library reads either a file that has a name, or all the bytes into memory.
            workbook = onDisk.isPresent()
                    ? new ReadableWorkbook(onDisk.get().toFile(), options)
                    : new ReadableWorkbook(file.stored().open(0), options);
        } catch (IOException | RuntimeException e) {
            throw notAWorkbook(e);
        }
        try {
            rows = sheet(notes).openStream().iterator();
        } catch (IOException | RuntimeException e) {
            workbook.close();
            throw e instanceof SingerException known ? known : notAWorkbook(e);
        }
    }

    private DataException notAWorkbook(Exception cause) {
        return new DataException(
                file + " is not a whole .xlsx workbook; save it as one without a password, or set 'format'.", cause);
    }

    private Sheet sheet(Notes notes) throws IOException {
        List<Sheet> sheets = workbook.getSheets().toList();
        Optional<String> wanted = file.source().find(Source.SHEET);
        List<Sheet> candidates = sheets.stream()
                .filter(sheet -> wanted.map(name ->
                                name.strip().equalsIgnoreCase(sheet.getName().strip()))
                        .orElse(sheet.getVisibility() == SheetVisibility.VISIBLE))
                .toList();
        if (candidates.isEmpty()) {
            throw new ConfigException(file + " has the sheets "
                    + sheets.stream().map(Sheet::getName).toList() + "; set 'sheet' to one of them.");
        }
        if (candidates.size() == 1) {
            return candidates.get(0);
        }
        // A cover sheet has a few lines of text, and no two rows of several cells.
        Sheet chosen = candidates.get(0);
        for (Sheet sheet : candidates) {
            try (var first = sheet.openStream()) {
                if (first.limit(TableLayout.SAMPLE_ROWS)
                                .map(this::convert)
                                .mapToInt(row -> row.filled().size() > 1 ? 5 : 1)
                                .sum()
                        >= 10) {
                    chosen = sheet;
                    break;
                }
            }
        }
        notes.doubt(
                file,
                "taking '" + chosen.getName() + "' as the 'sheet', and leaving out the others of "
                        + candidates.stream().map(Sheet::getName).toList());
        return chosen;
    }

    @Override
    public @Nullable Row next() {
        try {
            while (rows.hasNext()) {
                Row row = convert(rows.next());
                if (row.fault() != null || row.extent() > 0) {
                    return row;
                }
            }
            return null;
        } catch (RuntimeException e) {
            throw notAWorkbook(e);
        }
    }

    private Row convert(org.dhatim.fastexcel.reader.Row row) {
        String[] cells = new String[row.getCellCount()];
        BitSet fractions = new BitSet();
        for (int i = 0; i < cells.length; i++) {
            Cell cell = row.getCell(i);
            if (cell != null && cell.getFormula() != null && cell.getRawValue() == null) {
                return Row.bad(
                        row.getRowNum(),
                        "has a formula without a stored result; open and save the workbook in a spreadsheet program");
            }
            cells[i] = cell == null ? "" : text(cell);
            fractions.set(
                    i,
                    cell != null && cell.getValue() instanceof BigDecimal && cells[i].indexOf(decimalSeparator) >= 0);
        }
        return new Row(row.getRowNum(), cells, null, null, fractions, 0);
    }

    private String text(Cell cell) {
        if (!(cell.getValue() instanceof BigDecimal stored)) {
            return cell.getValue() == null
                    ? Objects.requireNonNullElse(cell.getRawValue(), "")
                    : cell.getValue().toString();
        }
        Shown shown = cell.getDataFormatId() == null
                ? Shown.NUMBER
                : formats.computeIfAbsent(cell.getDataFormatId(), id -> shown(id, cell.getDataFormatString()));
        if (shown != Shown.NUMBER
                && shown != Shown.ZERO_PADDED
                && stored.signum() >= 0
                && stored.doubleValue() < 2_957_000) {
            return time(stored.doubleValue(), shown);
        }
        // The file has 17 digits of a double, of which the shortest spelling is what was typed.
        BigDecimal number = stored.precision() <= 15 && Math.abs(stored.scale()) <= Double.MAX_EXPONENT
                ? stored
                : new BigDecimal(NumberOutput.toString(stored.doubleValue(), true));
        String digits = number.stripTrailingZeros().toPlainString();
        boolean padded = shown == Shown.ZERO_PADDED && digits.chars().allMatch(Character::isDigit);
        return padded
                ? "0".repeat(Math.max(0, cell.getDataFormatString().length() - digits.length())) + digits
                : digits.replace('.', decimalSeparator);
    }

    private String time(double days, Shown shown) {
        // Excel counts a 29 February 1900 that never was.
        LocalDate epoch =
                workbook.isDate1904() ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, days < 61 ? 31 : 30);
        LocalDateTime time = epoch.atStartOfDay().plus(Math.round(days * 86_400_000), ChronoUnit.MILLIS);
        if (shown == Shown.TIME && days < 1) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return shown == Shown.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }

    private static Shown shown(int id, @Nullable String format) {
        // These built-in formats are dates whose text depends on the locale, and so is not in the file.
        if (id == 14 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58)) {
            return Shown.DATE;
        }
        String code = format == null
                ? ""
                : LITERALS.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
        if (format != null && format.matches("00+")) {
            return Shown.ZERO_PADDED;
        }
        boolean clock = code.contains("h") || code.contains("s");
        if (code.contains("[") || code.contains("general")) {
            return Shown.NUMBER;
        }
        if (code.contains("d") || code.contains("y") || (code.contains("m") && !clock)) {
            return clock ? Shown.DATE_TIME : Shown.DATE;
        }
        return clock ? Shown.TIME : Shown.NUMBER;
    }

    @Override
    public void close() throws IOException {
        workbook.close();
    }
}
