package dev.singer4j.csv;

import dev.singer4j.cli.Log;
import dev.singer4j.internal.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;

/** Spaces out the tries of something that may fail for a while. */
final class Retry {
    private static final int TRIES = 6;
    private static final Duration FIRST_WAIT = Duration.ofMillis(200);

    interface Action<T> {
        T run() throws IOException;
    }

    private final Server server;
    private final Log log;
    private int failures;

    Retry(Server server, Log log) {
        this.server = server;
        this.log = log;
    }

    /** A file that has changed is the caller's to deal with. */
    <T> T run(String subject, Action<T> action) throws IOException {
        while (true) {
            try {
                return action.run();
            } catch (Server.Changed e) {
                throw e;
            } catch (IOException e) {
                server.disconnect();
                String reason = Objects.requireNonNullElse(e.getMessage(), "the connection was lost");
                if (++failures == TRIES) {
                    throw new IOException(reason + ", in " + TRIES + " tries; check the server, and run again", e);
                }
                log.info("Trying " + subject + " again: " + reason + ".");
                Threads.sleep(FIRST_WAIT.multipliedBy(1L << (failures - 1)));
            }
        }
    }

    /** Only tries that get nowhere count. */
    void madeProgress() {
        failures = 0;
    }
}
