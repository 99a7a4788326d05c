package dev.singer4j.jsonl;

import dev.singer4j.protocol.RecordData;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Holds one file's uncommitted lines, out of readers' sight. When gzipped, each spool is a whole gzip member. */
final class Spool {
    private static final int BUFFER_BYTES = 128 * 1024;

    final Path path;
    private final FileOutputStream file;
    private final OutputStream lines;
    private final @Nullable GZIPOutputStream gzip;

    Spool(Path path, boolean compress) throws IOException {
        this.path = path;
        file = new FileOutputStream(path.toFile());
        gzip = compress ? new FastGzip(file) : null;
        lines = new BufferedOutputStream(gzip == null ? file : gzip, BUFFER_BYTES);
    }

    void write(RecordData record) throws IOException {
        record.writeTo(lines);
        lines.write('\n');
    }

    /** Makes the spool complete and durable. */
    void seal() throws IOException {
        lines.flush();
        if (gzip != null) {
            gzip.finish();
        }
        file.getChannel().force(false);
        lines.close();
    }

    void abandon() throws IOException {
        file.close();
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, BUFFER_BYTES / 4);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
