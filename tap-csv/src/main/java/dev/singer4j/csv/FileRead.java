package dev.singer4j.csv;

import dev.singer4j.protocol.Notice;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The second pass over some of a file's rows, which sends them. */
final class FileRead {
    static final String SOURCE_FILE = "_sdc_source_file";
    static final Map<String, FieldType> METADATA = metadata();

    /** What becomes of a row. */
    enum Verdict {
        SEND,
        REPEAT,
        HOLD_BACK
    }

    interface Judge {
        Verdict of(long number, ObjectNode record);
    }

    final FileSurvey survey;

    /** Whether an earlier run has sent these rows, so that they move no mark. */
    final boolean isReread;

    private final DataFile file;
    private final TableLayout layout;
    private final Notes notes;
    private final long lastRow;

    /** Empty if the rows' hashes are not kept. */
    private long[] hashes = {};

    private @Nullable Judge judge;
    private long rows;
    private long content;
    private boolean repeats;
    private boolean finished;
    private long skippedRows;
    private long reportedRows;
    private long firstSkippedLine;
    private long shortRows;

    FileRead(FileSurvey survey, boolean isReread, Notes notes) {
        this.survey = survey;
        this.isReread = isReread;
        this.notes = notes;
        file = survey.start.file();
        layout = survey.start.parsed().layout;
        rows = survey.start.mark().rows();
        content = survey.start.mark().content();
        lastRow = rows + survey.rows();
    }

    private static Map<String, FieldType> metadata() {
        Map<String, FieldType> fields = new LinkedHashMap<>();
        fields.put(SOURCE_FILE, FieldType.of(Kind.TEXT));
        fields.put("_sdc_source_file_mtime", FieldType.of(Kind.DATE_TIME));
        fields.put("_sdc_source_lineno", FieldType.of(Kind.INTEGER));
        return Collections.unmodifiableMap(fields);
    }

    DataFile file() {
        return file;
    }

    /** Has the mark keep a hash of each row, if they are few enough and those of the earlier rows are there. */
    void keepHashes() {
        RowHashes earlier = survey.start.mark().hashes();
        if (lastRow <= RowHashes.MAX_ROWS && earlier.size() == rows) {
            hashes = earlier.toArray((int) lastRow);
        }
    }

    void judgeBy(Judge rule) {
        judge = rule;
    }

    /** Whether only some of its rows are sent. */
    boolean isJudged() {
        return judge != null;
    }

    /** Whether the record last yielded is a repeat. */
    boolean repeats() {
        return repeats;
    }

    long skippedRows() {
        return skippedRows;
    }

    long shortRows() {
        return shortRows;
    }

    /** Covers the rows that have been yielded. */
    FileMark mark() {
        return new FileMark(
                rows,
                content,
                Optional.of(survey.start.seen()),
                finished ? survey.rest() : FileMark.Rest.UNREAD,
                false,
                hashes.length == 0
                        ? RowHashes.NONE
                        : new RowHashes(finished ? hashes : Arrays.copyOf(hashes, (int) rows)));
    }

    /** Raises a notice for the rows skipped since the last call. */
    void reportSkipped() {
        if (skippedRows > reportedRows) {
            notes.notice(
                    Notice.Kind.SKIPPED_ROWS,
                    skippedRows - reportedRows,
                    "Bad rows of " + file + " were skipped, the first on line " + firstSkippedLine + ".",
                    "To load them, refresh the stream once they are mended.");
            reportedRows = skippedRows;
        }
    }

    /** A bad row is counted only if {@code counts}, since several shards may come across it. */
    Stream<ObjectNode> records(boolean counts) {
        RecordMaker maker = survey.recordMaker();
        try {
            file.checkUnchanged(survey.start.seen());
            Rows source = survey.start.newRows();
            return Stream.generate(() -> nextRecord(source, maker, counts))
                    .takeWhile(Objects::nonNull)
                    .onClose(() -> close(source));
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private @Nullable ObjectNode nextRecord(Rows source, RecordMaker maker, boolean counts) {
        try {
            while (rows < lastRow) {
                Row row = source.next();
                if (row == null) {
                    throw file.changed();
                }
                ObjectNode record = take(row, maker, counts);
                Verdict verdict =
                        record == null ? Verdict.HOLD_BACK : judge == null ? Verdict.SEND : judge.of(rows, record);
                if (verdict != Verdict.HOLD_BACK) {
                    repeats = verdict == Verdict.REPEAT;
                    return record;
                }
            }
        } catch (IOException e) {
            throw file.unreadable(e);
        }
        finished = true;
        return null;
    }

    private @Nullable ObjectNode take(Row row, RecordMaker maker, boolean counts) {
        long hash = row.hash();
        content = ContentHash.combine(content, hash);
        boolean isHeading = layout.isHeading(row);
        boolean isHashed = hashes.length > 0 && !isHeading && row.fault() == null;
        if (isHashed) {
            hashes[(int) rows] = RowHashes.of(survey.keyHash(row), hash + layout.hash());
        }
        rows++;
        if (isHeading) {
            if (!isReread) {
                notes.leftOut(file, List.of(layout.asHeading(row)), "units or a repeated header");
            }
            return null;
        }
        ObjectNode record = maker.make(row);
        if (record == null) {
            skip(row, maker.fault(), counts);
            return null;
        }
        shortRows += file.format() == FileFormat.CSV && row.cells().length < layout.named() && !isReread ? 1 : 0;
        return survey.withMetadata(record, rows);
    }

    private void skip(Row row, String fault, boolean counts) {
        survey.failUnlessSkipping(row, fault);
        if (counts && !isReread) {
            firstSkippedLine = skippedRows++ == 0 ? row.line() : firstSkippedLine;
            notes.example("skipped", "Skipping a row: in " + file + ", line " + row.line() + " " + fault + ".");
        }
    }

    private void close(Rows source) {
        try {
            source.close();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }
}
