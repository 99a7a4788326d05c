package dev.singer4j.protocol;

import dev.singer4j.ExternalException;
import dev.singer4j.ProtocolException;
import dev.singer4j.internal.LineChunks;
import dev.singer4j.internal.Percent;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the records that a BATCH message points to. The files are the tap's, and are left in place.
 *
 * @hidden
 */
public final class BatchFiles {
    private static final int GZIP_FIRST_BYTE = 0x1f;

    private BatchFiles() {}

    public static void read(BatchMessage batch, int maxLineBytes, Consumer<RecordMessage> action) {
        if (!batch.format().equalsIgnoreCase("jsonl")) {
            throw new ProtocolException(
                    "The BATCH on line " + batch.line() + " is in " + batch.format() + "; have the tap write jsonl.");
        }
        for (String url : batch.manifest()) {
            if (isRemote(url)) {
                throw new ProtocolException(
                        "The BATCH on line " + batch.line() + " names a remote file; have the tap write local ones.");
            }
            read(
                    localFile(url),
                    maxLineBytes,
                    record -> action.accept(new RecordMessage(
                            batch.stream(), RecordData.of(record), batch.version(), Optional.empty(), batch.line())));
        }
    }

    /** Reads a file of JSON Lines, gzipped or not. */
    public static void read(Path file, int maxLineBytes, Consumer<ObjectNode> action) {
        try (InputStream in = open(file)) {
            LineChunks chunks = new LineChunks(in, maxLineBytes);
            long linesBefore = 0;
            for (LineChunks.Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
                if (chunk.overlong()) {
                    throw badLine(file, linesBefore + 1, "is longer than max_message_bytes");
                }
                linesBefore += read(chunk, file, linesBefore, action);
            }
        } catch (IOException e) {
            throw ExternalException.of("read the BATCH file " + file, e);
        }
    }

    /** Returns the number of lines. */
    private static int read(LineChunks.Chunk chunk, Path file, long linesBefore, Consumer<ObjectNode> action) {
        try (JsonParser parser = Json.parser(new ByteArrayInputStream(chunk.bytes(), 0, chunk.length()))) {
            while (parser.nextToken() != null) {
                int line = parser.currentLocation().getLineNr();
                if (!(Json.read(parser) instanceof ObjectNode record)
                        || parser.currentLocation().getLineNr() != line) {
                    throw badLine(file, linesBefore + line, "is not a JSON object");
                }
                action.accept(record);
            }
            return parser.currentLocation().getLineNr() - 1;
        } catch (JacksonException e) {
            throw badLine(
                    file,
                    e.getLocation() == null ? 0 : linesBefore + e.getLocation().getLineNr(),
                    Json.describe(e));
        }
    }

    private static ProtocolException badLine(Path file, long line, String fault) {
        return new ProtocolException(
                (line > 0 ? "Line " + line + " of the" : "The") + " BATCH file " + file + " " + fault + ".");
    }

    public static boolean isRemote(String url) {
        return url.matches("[a-zA-Z][a-zA-Z0-9+.-]*://.*") && !url.startsWith("file://");
    }

    public static Path localFile(String url) {
        // Taps write these URLs both with and without percent-encoding.
        String path = url.replaceFirst("^file:(//(localhost(?=/))?)?", "");
        boolean encoded = !Files.exists(Path.of(path)) && path.matches("([^%]|%\\p{XDigit}{2})*");
        return Path.of(encoded ? Percent.decode(path) : path);
    }

    /** The Meltano SDK gzips files that it labels as plain, so the content decides. */
    public static boolean isGzipped(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return in.read() == GZIP_FIRST_BYTE;
        } catch (IOException e) {
            throw ExternalException.of("read the BATCH file " + file, e);
        }
    }

    public static InputStream open(Path file) throws IOException {
        return isGzipped(file) ? new GZIPInputStream(Files.newInputStream(file), 1 << 16) : Files.newInputStream(file);
    }
}
