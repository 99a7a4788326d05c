package dev.singer4j.csv;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/**
 * Single tries of requests to a remote store. An {@link IOException} is worth another try; a refusal is a {@link
 * SingerException}.
 */
interface Server {
    /** {@code tag} is what the server calls this version of the file, if anything. {@code seen} is a {@link System#nanoTime}. */
    record Entry(String path, Stamp stamp, String tag, long seen) {
        Entry(String path, Stamp stamp, String tag) {
            this(path, stamp, tag, System.nanoTime());
        }
    }

    /** The file is no longer the one that an entry describes. */
    final class Changed extends IOException {}

    /** As {@link FileStore#file}. */
    Optional<Entry> stat(String path) throws IOException;

    /** As {@link FileStore#list}. */
    List<Entry> list(String folder, String start, int depth) throws IOException;

    /** A file's bytes from an offset on. They may end early. */
    InputStream read(Entry file, long offset) throws IOException;

    /** Whether its files are only ever replaced whole: {@link #read} never gives another version, and a move is a copy. */
    boolean holdsObjects();

    /** Tells it from another server on which the same URLs are valid. */
    String name();

    /** The next request connects again. */
    void disconnect();
}
