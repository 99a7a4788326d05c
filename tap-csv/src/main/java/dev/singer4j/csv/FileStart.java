package dev.singer4j.csv;

import java.io.IOException;
import java.util.Optional;

/**
 * Where this run takes up a file.
 *
 * @param seen what the file is now
 * @param mark what has been read before
 * @param offset the byte at which the new rows start, or 0 if they are found by counting rows
 * @param replaced the mark of rows that had been read and have changed, so that the file is taken from its start
 */
record FileStart(
        ParsedFile parsed,
        FileMark.Seen seen,
        FileMark mark,
        long offset,
        long linesBefore,
        Writing writing,
        Optional<FileMark> replaced) {

    /** What an earlier run's view of the file says about its last line. */
    enum Writing {
        UNKNOWN,
        /** Its writer adds lines and ends each, so one without an end is not whole. */
        GOES_ON,
        /** The line has waited, and the file is still the same. */
        HAS_ENDED
    }

    /** A file that nothing has been read of. */
    static FileStart of(ParsedFile parsed, FileMark.Seen seen) {
        return new FileStart(
                parsed, seen, FileMark.before(parsed.layout.hash()), 0, 0, Writing.UNKNOWN, Optional.empty());
    }

    DataFile file() {
        return parsed.file;
    }

    String name() {
        return parsed.file.name();
    }

    /** Takes the file up after a mark if it starts with those rows, and as a rewrite if not. */
    FileStart after(FileMark earlier) {
        Optional<FileMark.Seen> before = earlier.seen();
        Optional<DataFile.Prefix> prefix = before.filter(
                        old -> file().canSeek() && old.size() > 0 && old.size() < seen.size())
                .map(old -> file().prefix(old.size(), true))
                .filter(bytes -> bytes.checksum() == before.orElseThrow().checksum());
        boolean endedLine = prefix.filter(DataFile.Prefix::endsLine).isPresent();
        boolean waited = earlier.rest() == FileMark.Rest.WAITING;
        Writing now = endedLine || (waited && prefix.isPresent())
                ? Writing.GOES_ON
                : waited && before.filter(seen::hasBytesOf).isPresent() ? Writing.HAS_ENDED : Writing.UNKNOWN;
        FileMark beginning = FileMark.before(parsed.layout.hash());
        if (earlier.rows() == 0) {
            return new FileStart(parsed, seen, beginning, 0, 0, now, Optional.empty());
        }
        if (endedLine && earlier.rest() == FileMark.Rest.NOTHING) {
            return new FileStart(
                    parsed,
                    seen,
                    earlier,
                    before.orElseThrow().size(),
                    prefix.orElseThrow().lines(),
                    now,
                    Optional.empty());
        }
        return parsed.chain(earlier.rows(), (rows, content) -> {}) == earlier.content()
                ? new FileStart(parsed, seen, earlier, 0, 0, now, Optional.empty())
                : new FileStart(parsed, seen, beginning, 0, 0, now, Optional.of(earlier));
    }

    boolean isRewritten() {
        return replaced.isPresent();
    }

    /** The rows that were read under this name are now in another file, so this one is not a rewrite. */
    FileStart asNew() {
        return of(parsed, seen);
    }

    /** The rows after the mark. */
    Rows newRows() throws IOException {
        Rows rows = parsed.dataRows(offset, linesBefore);
        for (long skipped = 0; offset == 0 && skipped < mark.rows(); skipped++) {
            rows.next();
        }
        return PrefetchedRows.ifWorthIt(rows, file().size() - offset);
    }
}
