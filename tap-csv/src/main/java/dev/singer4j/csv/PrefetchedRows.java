package dev.singer4j.csv;

import dev.singer4j.internal.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the next rows on another thread while the caller works on these. */
final class PrefetchedRows implements Rows {
    private static final int WORTH_A_THREAD_BYTES = 1 << 20;
    private static final int BATCH_CELLS = 8192;
    private static final int BATCH_ROWS = 512;
    private static final int BATCH_CHARS = 1 << 20;

    private final Rows source;
    private final Worker worker = new Worker("singer-parser");
    private List<Row> ahead = new ArrayList<>();
    private Iterator<Row> current = Collections.emptyIterator();

    static Rows ifWorthIt(Rows source, long bytes) {
        return bytes > WORTH_A_THREAD_BYTES ? new PrefetchedRows(source) : source;
    }

    private PrefetchedRows(Rows source) {
        this.source = source;
        worker.submit(this::fetch);
    }

    private void fetch() {
        try {
            long chars = 0;
            for (int cells = 0; cells < BATCH_CELLS && chars < BATCH_CHARS && ahead.size() < BATCH_ROWS; ) {
                Row row = source.next();
                if (row == null) {
                    return;
                }
                ahead.add(row);
                cells += row.cells().length;
                chars += row.chars();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public @Nullable Row next() throws IOException {
        if (!current.hasNext()) {
            try {
                worker.await();
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
            if (ahead.isEmpty()) {
                return null;
            }
            current = ahead.iterator();
            ahead = new ArrayList<>();
            worker.submit(this::fetch);
        }
        return current.next();
    }

    @Override
    public void close() throws IOException {
        worker.close();
        source.close();
    }
}
