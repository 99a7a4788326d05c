package dev.singer4j.csv;

import dev.singer4j.DataException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Stops at rows which show that a file is not one table with a row for each record. */
final class StrayRows {
    private static final String REMEDY = ", or set 'keep_all_rows' to load it as it is.";
    private static final Set<String> LISTS_OF_RECORDS =
            Set.of("data", "records", "results", "rows", "value", "features");
    private static final Pattern ENVELOPE = Pattern.compile(
            "(?i).*(count|total|page|next|prev|offset|limit|more|cursor|meta|link|status|success|version|export|generated|@).*|ok");

    private final FileStart start;
    private final TableLayout layout;
    private final Footer footer;
    private long rows;
    private @Nullable Row first;
    private boolean apart;
    private long secondHeaderLine;
    private long continuations;
    private long continuationLine;
    private boolean isRagged;

    StrayRows(FileStart start, Footer footer) {
        this.start = start;
        this.footer = footer;
        layout = start.parsed().layout;
    }

    /** Takes each row that is not in the footer. */
    void check(Footer.Line line) throws IOException {
        Row row = line.row();
        first = rows++ == 0 ? row : null;
        if (row.cells().length == 0) {
            return;
        }
        if (secondHeaderLine > 0) {
            throw new DataException("Line " + secondHeaderLine + " of " + start.file()
                    + " looks like the header of a second table; put each table in a file of its own" + REMEDY);
        }
        apart |= line.afterGap();
        // Its title may come between the gap and a second table's header.
        if (apart && row.filled().size() > 1) {
            apart = false;
            secondHeaderLine = isHeader(row) ? row.line() : 0;
        }
        boolean isShort = row.cells().length < layout.named();
        boolean startsBlank = row.cell(layout.indent()).isBlank();
        if (isShort
                && startsBlank
                && row.filled().size() == 1
                && !Evidence.isValue(row.filled().get(0))) {
            continuationLine = continuations++ == 0 ? row.line() : continuationLine;
        } else {
            isRagged |= isShort || startsBlank;
        }
    }

    private boolean isHeader(Row row) throws IOException {
        List<String> cells = row.filled();
        if (layout.isHeading(row) || cells.stream().anyMatch(Evidence::isValue)) {
            return false;
        }
        SampleRows above = footer.rowsAbove(row);
        if (above.hasWordsForValues(row)) {
            return row.extent() != layout.named() || !(above.hasRemarksForValues(row) || isWrittenAsData(row, above));
        }
        return cells.stream().allMatch(CellWords::isColumnName)
                && above.rows().stream()
                        .noneMatch(data -> data.filled().stream().allMatch(CellWords::isColumnName));
    }

    /** Whether its texts have capitals as the data has, where the header has not. */
    private boolean isWrittenAsData(Row row, SampleRows above) {
        return above.hasTextsLike(row)
                && row.filled().stream().noneMatch(CellWords::isColumnName)
                && above.textColumns(row)
                        .allMatch(column -> CellWords.isCapitalized(row.cell(column))
                                != CellWords.isCapitalized(layout.names().get(column)));
    }

    void checkEnd() {
        if (start.file().format() == FileFormat.CSV && continuations > 1 && !isRagged) {
            throw new DataException("Line " + continuationLine + " of " + start.file() + " and " + (continuations - 1)
                    + " more seem to continue the rows above them; join each to its row" + REMEDY);
        }
        ObjectNode only = first == null ? null : first.json();
        if (only != null
                && start.file().format() == FileFormat.JSON
                && start.mark().rows() == 0) {
            wrappedList(only).ifPresent(list -> {
                throw new DataException(start.file() + " is one object that seems to wrap its records in '" + list
                        + "'; save that list as the file" + REMEDY);
            });
        }
    }

    /** An order with its lines is one object with a list too, but it has fields of its own. */
    private Optional<String> wrappedList(ObjectNode object) {
        List<String> lists = object.propertyStream()
                .filter(field -> field.getValue().path(0).isObject())
                .map(Map.Entry::getKey)
                .toList();
        Source source = start.file().source();
        if (object.has("id") || source.keys().stream().anyMatch(object::has)) {
            return Optional.empty();
        }
        return lists.stream()
                .filter(list -> LISTS_OF_RECORDS.contains(list)
                        || list.equalsIgnoreCase(source.entry().get(Source.ENTITY))
                        || object.propertyNames().stream()
                                .allMatch(name -> name.equals(list)
                                        || ENVELOPE.matcher(name).matches()))
                .findFirst();
    }
}
