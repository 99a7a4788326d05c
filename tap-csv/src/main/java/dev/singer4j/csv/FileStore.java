package dev.singer4j.csv;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Where files are kept. Paths are literal here, never globs. */
interface FileStore {
    /** Empty if nothing is there, or a folder is. */
    Optional<StoredFile> file(String path) throws IOException;

    /**
     * The files down to a depth below a folder, or none if there is no such folder. Those whose path below it does not
     * begin with {@code start} may be left out.
     *
     * @param folder ends with a slash, or is empty
     */
    List<StoredFile> list(String folder, String start, int depth) throws IOException;
}
