package dev.singer4j.csv;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A file's rows in order, without the empty ones. */
interface Rows extends Closeable {
    /** Returns null after the last. */
    @Nullable
    Row next() throws IOException;
}
