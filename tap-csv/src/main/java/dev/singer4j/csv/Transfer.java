package dev.singer4j.csv;

import dev.singer4j.cli.Log;
import dev.singer4j.internal.Threads;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;

/** Downloads one file, so that the copy is all of one version of it however often the connection is cut. */
final class Transfer {
    private static final int MAX_VERSIONS = 5;
    private static final int BUFFER_BYTES = 1 << 16;
    /** Enough for a server that gives its local time as UTC. */
    private static final Duration MAX_CLOCK_ERROR = Duration.ofDays(1);

    private static final long UNKNOWN_SIZE = Long.MAX_VALUE;

    private record Copied(long size, long checksum) {}

    private final Server server;
    private final Downloads downloads;
    private final Log log;
    private final String url;

    Transfer(Server server, Downloads downloads, Log log, String url) {
        this.server = server;
        this.downloads = downloads;
        this.log = log;
        this.url = url;
    }

    /** Writes the next copy in the downloads, and returns the version that it is of. */
    Server.Entry run(Server.Entry listed) throws IOException {
        Server.Entry file = listed;
        for (int versions = 0; versions < MAX_VERSIONS; versions++) {
            file = settled(file);
            try {
                if (file.stamp().size() == 0 && !server.holdsObjects()) {
                    Copied copy = copy(file, UNKNOWN_SIZE, true);
                    Server.Entry sized = new Server.Entry(
                            file.path(), new Stamp(copy.size(), file.stamp().modified(), 0, 0), file.tag());
                    // With no size to go by, only a second download shows that the first was of one version.
                    if (copy.size() == 0 || copy(sized, copy.size(), false).equals(copy)) {
                        return sized;
                    }
                } else if (isWhole(file, copy(file, file.stamp().size(), true))) {
                    return file;
                }
            } catch (Server.Changed e) {
                log.debug(url + " is no longer the file that was listed.");
            }
            log.info("Downloading " + url + " again, since it has changed.");
            file = stat(file);
        }
        throw new IOException("it changed during each of " + MAX_VERSIONS + " downloads; run again when it is at rest");
    }

    /**
     * A file's time shows every further change only once the server's clock has moved on from it. That clock cannot be
     * read, and may be behind ours, so the wait counts from when the time was seen. One wait serves a whole listing.
     */
    private Server.Entry settled(Server.Entry file) throws IOException {
        if (server.holdsObjects()
                || file.stamp().modified().isBefore(Instant.now().minus(MAX_CLOCK_ERROR))) {
            return file;
        }
        Threads.sleep(Stamp.SETTLING_TIME.minusNanos(System.nanoTime() - file.seen()));
        if (file.stamp().version() != 0) {
            return file;
        }
        Server.Entry now = stat(file);
        return now.stamp().hasSizeAndTimeOf(file.stamp())
                ? now
                : new Server.Entry(now.path(), now.stamp().unsettled(), now.tag());
    }

    /** A file that is being added to never rests, but its first bytes come out the same twice. */
    private boolean isWhole(Server.Entry file, Copied first) throws IOException {
        if (server.holdsObjects()) {
            return true;
        }
        Stamp before = file.stamp();
        Stamp after = stat(file).stamp();
        if (before.hasSizeAndTimeOf(after)) {
            return before.version() != 0 || copy(file, first.size(), false).equals(first);
        }
        return after.size() > before.size() && copy(file, first.size(), false).equals(first);
    }

    private Server.Entry stat(Server.Entry file) throws IOException {
        return new Retry(server, log)
                .run(url, () -> server.stat(file.path()))
                .orElseThrow(() -> new NoSuchFileException(url));
    }

    /** Reads so many bytes, or to the end. A try goes on from where the last one was cut. */
    private Copied copy(Server.Entry file, long size, boolean keep) throws IOException {
        CRC32C checksum = new CRC32C();
        AtomicLong done = new AtomicLong();
        byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, size)];
        Retry retry = new Retry(server, log);
        return size == 0
                ? new Copied(0, 0)
                : retry.run(url, () -> {
                    if (done.get() < size) {
                        try (InputStream in = server.read(file, done.get())) {
                            while (done.get() < size) {
                                int count = in.read(buffer, 0, (int) Math.min(buffer.length, size - done.get()));
                                if (count < 0) {
                                    break;
                                }
                                if (keep) {
                                    downloads.write(done.get(), buffer, count);
                                }
                                checksum.update(buffer, 0, count);
                                done.addAndGet(count);
                                retry.madeProgress();
                            }
                        }
                    }
                    if (done.get() < size && size != UNKNOWN_SIZE) {
                        boolean same = server.stat(file.path())
                                .filter(now -> now.stamp().size() == size)
                                .isPresent();
                        throw same
                                ? new EOFException("it ended after " + done + " of " + size + " bytes")
                                : new Server.Changed();
                    }
                    return new Copied(done.get(), checksum.getValue());
                });
    }
}
