package dev.singer4j.csv;

import dev.singer4j.ExternalException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A run's copies of remote files, end to end in one temporary file. That is private, and loses its name as it is
 * opened, so not even a kill leaves it behind. One thread adds to it; any may read.
 */
final class Downloads {
    /** Where the bytes of one version of a file are. */
    record Copy(Server.Entry entry, long start) {
        long end() {
            return start + entry.stamp().size();
        }
    }

    private final Map<String, Copy> copies = new HashMap<>();
    private final RandomAccessFile file;
    private long end;

    /** Unlike a channel, this kind of file stays open when a thread that reads it is interrupted. */
    Downloads() {
        try {
            Path path = Files.createTempFile("singer-", ".downloads");
            file = new RandomAccessFile(path.toFile(), "rw");
            Files.delete(path);
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    Optional<Copy> find(String identity) {
        return Optional.ofNullable(copies.get(identity));
    }

    /** Writes a part of the next copy. */
    synchronized void write(long offset, byte[] bytes, int length) {
        try {
            file.seek(end + offset);
            file.write(bytes, 0, length);
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    /** Keeps what was written as a file's copy. */
    Copy keep(String identity, Server.Entry entry) {
        Copy copy = new Copy(entry, end);
        end = copy.end();
        copies.put(identity, copy);
        return copy;
    }

    /** Only the space of the last copy can be used again. */
    void release(String identity, Copy copy) {
        if (copy.end() == end && copies.remove(identity, copy)) {
            end = copy.start();
        }
    }

    InputStream open(Copy copy, long offset) {
        return new InputStream() {
            private long position = copy.start() + offset;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                if (position >= copy.end()) {
                    return length == 0 ? 0 : -1;
                }
                int count = (int) Math.min(length, copy.end() - position);
                synchronized (Downloads.this) {
                    file.seek(position);
                    file.readFully(bytes, from, count);
                }
                position += count;
                return count;
            }
        };
    }

    void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    private static ExternalException noRoom(IOException cause) {
        return ExternalException.of(
                "keep a download in " + System.getProperty("java.io.tmpdir") + " (TMPDIR names another folder)", cause);
    }
}
