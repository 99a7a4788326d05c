package dev.singer4j.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ExternalException;
import dev.singer4j.protocol.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The records of one staged file. */
final class StagedRecords implements Records {
    private final BufferedReader lines;
    private final String file;
    private long left;

    StagedRecords(InputStream in, String file, long expected) {
        lines = new BufferedReader(new InputStreamReader(in, UTF_8));
        this.file = file;
        left = expected;
    }

    static ExternalException unreadable(String file, IOException cause) {
        return new ExternalException(
                "The staged records in " + file + " are missing or damaged; the checkpoint must be on"
                        + " storage that the driver and all executors share, and nothing in it may be deleted.",
                cause);
    }

    @Override
    public @Nullable ObjectNode next() {
        try {
            String line = lines.readLine();
            if ((line == null) != (left-- == 0)) {
                throw new IOException("The offset counts another number of records.");
            }
            return line == null ? null : (ObjectNode) Json.parse(line);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    @Override
    public void close() {
        try {
            lines.close();
        } catch (IOException e) {
            throw ExternalException.of("close " + file, e);
        }
    }
}
