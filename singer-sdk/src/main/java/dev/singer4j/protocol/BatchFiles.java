package dev.singer4j.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ExternalException;
import dev.singer4j.ProtocolException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.node.ObjectNode;

/** Reads the records that a BATCH message points to. The files are the tap's, and are left in place. */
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
        try (InputStream in = open(file);
                JsonParser parser = Json.parser(in)) {
            while (parser.nextToken() != null) {
                long start = parser.currentLocation().getByteOffset();
                if (!(Json.read(parser) instanceof ObjectNode record)) {
                    throw badLine(file, parser.currentLocation().getLineNr(), "is not a JSON object");
                }
                if (parser.currentLocation().getByteOffset() - start > maxLineBytes) {
                    throw badLine(file, parser.currentLocation().getLineNr(), "is longer than max_message_bytes");
                }
                action.accept(record);
            }
        } catch (JacksonException e) {
            throw badLine(file, e.getLocation() == null ? 0 : e.getLocation().getLineNr(), Json.describe(e));
        } catch (IOException e) {
            throw ExternalException.of("read the BATCH file " + file, e);
        }
    }

    private static ProtocolException badLine(Path file, int line, String fault) {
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
        return Path.of(encoded ? URLDecoder.decode(path.replace("+", "%2B"), UTF_8) : path);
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
