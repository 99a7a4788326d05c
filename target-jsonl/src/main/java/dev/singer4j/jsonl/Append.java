package dev.singer4j.jsonl;

import dev.singer4j.cli.Log;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * Moves a spool to the end of its file. It can be repeated after a crash at any point, and never cuts a byte that is
 * not from the spool.
 *
 * @param offset the file's length when the commit began
 */
record Append(Path spool, Path file, long offset) {
    private static final int BLOCK_BYTES = 1 << 16;

    /** A file that another program left without a final newline gets one, so that no line is joined to its last. */
    static Append plan(Path spool, Path file) throws IOException {
        if (Files.notExists(file)) {
            return new Append(spool, file, 0);
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            endLine(file, channel);
            return new Append(spool, file, channel.size());
        }
    }

    private static void endLine(Path file, FileChannel channel) throws IOException {
        ByteBuffer last = ByteBuffer.allocate(1);
        if (!isGzip(file) && channel.size() > 0 && channel.read(last, channel.size() - 1) == 1 && last.get(0) != '\n') {
            channel.write(ByteBuffer.wrap(new byte[] {'\n'}), channel.size());
        }
    }

    private static boolean isGzip(Path file) {
        return file.toString().endsWith(".gz");
    }

    void apply(Log log) throws IOException {
        if (Files.notExists(spool)) {
            return;
        }
        if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
            Files.move(spool, file, StandardCopyOption.ATOMIC_MOVE);
            return;
        }
        try (FileChannel from = FileChannel.open(spool);
                FileChannel to = FileChannel.open(
                        file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.CREATE)) {
            Written written = written(from, to);
            long done = written.bytes();
            if (done < from.size() && to.size() != offset + done) {
                log.warn(
                        file
                                + " was changed by another program during an interrupted commit, which is now completed at its end.");
                done = isGzip(file) ? 0 : written.wholeLines();
                endLine(file, to);
            }
            to.position(to.size());
            while (done < from.size()) {
                done += from.transferTo(done, from.size() - done, to);
            }
            to.force(false);
        }
    }

    /** Takes back whatever {@link #apply} did. */
    void undo() throws IOException {
        if (Files.notExists(spool)) {
            Files.move(file, spool, StandardCopyOption.ATOMIC_MOVE);
        } else if (Files.exists(file)) {
            try (FileChannel from = FileChannel.open(spool);
                    FileChannel to = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                if (to.size() == offset + written(from, to).bytes()) {
                    to.truncate(offset);
                    to.force(false);
                }
            }
        }
    }

    /** How much of the spool is in the file already, and where the last whole line of that ends. */
    private record Written(long bytes, long wholeLines) {}

    private Written written(FileChannel from, FileChannel to) throws IOException {
        InputStream ours = new BufferedInputStream(Channels.newInputStream(from.position(0)), BLOCK_BYTES);
        InputStream found = new BufferedInputStream(Channels.newInputStream(to.position(offset)), BLOCK_BYTES);
        long bytes = 0;
        long wholeLines = 0;
        for (int next = found.read(); next >= 0 && next == ours.read(); next = found.read()) {
            bytes++;
            wholeLines = next == '\n' ? bytes : wholeLines;
        }
        return new Written(bytes, wholeLines);
    }
}
