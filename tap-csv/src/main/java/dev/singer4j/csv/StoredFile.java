package dev.singer4j.csv;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;

/** A file in a {@link FileStore}. Its {@code toString} is its path or its URL, without a password. */
interface StoredFile {
    /** Its place in the store, with slashes. */
    String path();

    /** The same however the path to it was spelled, and different for any other file. */
    String identity();

    Stamp stamp() throws IOException;

    /** Whether a rename keeps its time. */
    boolean keepsTime();

    /** This file, ready to be opened any number of times. It may be a later version than the one that was listed. */
    StoredFile fetched() throws IOException;

    /** The bytes of a fetched file from an offset on. They may go on beyond its size. */
    InputStream open(long offset) throws IOException;

    Optional<Path> onDisk();

    /** Says that a fetched file will not be opened again. */
    void release();
}
