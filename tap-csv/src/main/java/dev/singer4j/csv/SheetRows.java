package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.SingerException;
import dev.singer4j.csv.WorkbookFile.Sheet;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** The rows of the chosen sheet of a workbook, streamed. */
final class SheetRows implements Rows {
    private final DataFile file;
    private final WorkbookFile workbook;
    private final SheetReader rows;

    SheetRows(DataFile file, Notes notes) throws IOException {
        this.file = file;
        try {
            workbook = WorkbookFile.open(file);
        } catch (IOException | XMLStreamException | RuntimeException e) {
            throw unreadable(e, 1);
        }
        try {
            rows = open(sheet(notes));
        } catch (IOException | XMLStreamException | RuntimeException e) {
            workbook.close();
            throw unreadable(e, 1);
        }
    }

    private SingerException unreadable(Exception cause, long line) {
        if (cause instanceof SingerException known) {
            return known;
        }
        return new DataException(
                cause instanceof WorkbookPart.TooLarge
                        ? "Line " + Math.max(1, line) + " of " + file + " " + cause.getMessage() + "."
                        : file + " is not a whole .xlsx workbook; save it as one without a password, or set 'format'.",
                cause);
    }

    private SheetReader open(Sheet sheet) throws IOException, XMLStreamException {
        return new SheetReader(
                workbook, sheet, file.source().find(Source.DECIMAL_SEPARATOR).orElse('.'));
    }

    private Sheet sheet(Notes notes) throws IOException, XMLStreamException {
        Optional<String> wanted = file.source().find(Source.SHEET);
        List<Sheet> candidates = workbook.sheets.stream()
                .filter(sheet -> wanted.map(name ->
                                name.strip().equalsIgnoreCase(sheet.name().strip()))
                        .orElse(sheet.visible()))
                .toList();
        if (candidates.isEmpty()) {
            throw new ConfigException(file + " has the sheets "
                    + workbook.sheets.stream().map(Sheet::name).toList() + "; set 'sheet' to one of them.");
        }
        if (candidates.size() == 1) {
            return candidates.get(0);
        }
        Sheet chosen = candidates.get(0);
        for (Sheet sheet : candidates) {
            if (hasTable(sheet)) {
                chosen = sheet;
                break;
            }
        }
        notes.doubt(
                file,
                "taking '" + chosen.name() + "' as the 'sheet', and leaving out the others of "
                        + candidates.stream().map(Sheet::name).toList());
        return chosen;
    }

    /** A cover sheet has a few lines of text, and no two rows of several cells. */
    private boolean hasTable(Sheet sheet) throws IOException, XMLStreamException {
        try (SheetReader first = open(sheet)) {
            int weight = 0;
            for (Row row = read(first); row != null; row = read(first)) {
                weight += row.filled().size() > 1 ? 5 : 1;
                if (weight >= 10) {
                    return true;
                }
            }
            return false;
        }
    }

    private @Nullable Row read(SheetReader reader) {
        try {
            return reader.next();
        } catch (IOException | XMLStreamException | RuntimeException e) {
            throw unreadable(e, reader.line());
        }
    }

    @Override
    public @Nullable Row next() {
        Row row = read(rows);
        while (row != null && row.fault() == null && row.extent() == 0) {
            row = read(rows);
        }
        return row;
    }

    @Override
    public void close() throws IOException {
        try (workbook) {
            rows.close();
        }
    }
}
