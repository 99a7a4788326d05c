package dev.singer4j.csv;

import java.io.IOException;
import java.util.Optional;

/**
 * Where this run takes up a file.
 *
 * @param mark what has been read before
 * @param offset the byte at which the new rows start, or 0 if they are found by counting rows
 * @param rewritten whether rows that had been read have changed, so that the file is taken from its start
 */
record FileStart(ParsedFile parsed, FileMark mark, long offset, long linesBefore, boolean rewritten) {

    private static final int WORTH_A_THREAD_BYTES = 1 << 20;

    static FileStart of(ParsedFile parsed, FileMark mark) throws IOException {
        FileMark beginning = new FileMark(0, parsed.layout.hash(), Optional.empty());
        if (mark.rows() == 0) {
            return new FileStart(parsed, beginning, 0, 0, false);
        }
        DataFile file = parsed.file;
        Optional<FileMark.Whole> before = mark.whole().filter(whole -> file.canSeek() && whole.size() < file.size());
        if (before.isPresent()) {
            DataFile.Prefix prefix = file.prefix(before.get().size(), true);
            if (prefix.endsLine() && prefix.checksum() == before.get().checksum()) {
                return new FileStart(parsed, mark, before.get().size(), prefix.lines(), false);
            }
        }
        long content = beginning.content();
        try (Rows rows = parsed.dataRows(0, 0)) {
            Row row = null;
            for (long left = mark.rows(); left > 0 && (row = rows.next()) != null; left--) {
                content = row.chain(content);
            }
            boolean intact = row != null && content == mark.content();
            return new FileStart(parsed, intact ? mark : beginning, 0, 0, !intact);
        }
    }

    /** The rows that were read under this name are now in another file, so this one is not a rewrite. */
    FileStart asNew() {
        return new FileStart(parsed, mark, offset, linesBefore, false);
    }

    Rows newRows() throws IOException {
        Rows rows = parsed.dataRows(offset, linesBefore);
        for (long skipped = 0; offset == 0 && skipped < mark.rows(); skipped++) {
            rows.next();
        }
        return parsed.file.size() - offset > WORTH_A_THREAD_BYTES ? new PrefetchedRows(rows) : rows;
    }
}
