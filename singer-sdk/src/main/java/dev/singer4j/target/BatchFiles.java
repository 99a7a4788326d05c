package dev.singer4j.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ExternalException;
import dev.singer4j.ProtocolException;
import dev.singer4j.protocol.BatchMessage;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.RecordData;
import dev.singer4j.protocol.RecordMessage;
import java.io.BufferedInputStream;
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
final class BatchFiles {
    private static final int GZIP_FIRST_BYTE = 0x1f;

    private BatchFiles() {}

    static void read(BatchMessage batch, int maxLineBytes, Consumer<RecordMessage> action) {
        if (!batch.format().equalsIgnoreCase("jsonl")) {
            throw new ProtocolException(
                    "The BATCH on line " + batch.line() + " is in " + batch.format() + "; have the tap write jsonl.");
        }
        for (String url : batch.manifest()) {
            Path file = localFile(url, batch);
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
                    action.accept(new RecordMessage(
                            batch.stream(), RecordData.of(record), batch.version(), Optional.empty(), batch.line()));
                }
            } catch (JacksonException e) {
                throw badLine(
                        file, e.getLocation() == null ? 0 : e.getLocation().getLineNr(), Json.describe(e));
            } catch (IOException e) {
                throw ExternalException.of("read the BATCH file " + file, e);
            }
        }
    }

    private static ProtocolException badLine(Path file, int line, String fault) {
        return new ProtocolException(
                (line > 0 ? "Line " + line + " of the" : "The") + " BATCH file " + file + " " + fault + ".");
    }

    private static Path localFile(String url, BatchMessage batch) {
        if (url.matches("[a-zA-Z][a-zA-Z0-9+.-]*://.*") && !url.startsWith("file://")) {
            throw new ProtocolException(
                    "The BATCH on line " + batch.line() + " names a remote file; have the tap write local ones.");
        }
        // Taps write these URLs both with and without percent-encoding.
        String path = url.replaceFirst("^file:(//(localhost(?=/))?)?", "");
        boolean encoded = !Files.exists(Path.of(path)) && path.matches("([^%]|%\\p{XDigit}{2})*");
        return Path.of(encoded ? URLDecoder.decode(path.replace("+", "%2B"), UTF_8) : path);
    }

    /** The Meltano SDK gzips files that it labels as plain, so the content decides. */
    private static InputStream open(Path file) throws IOException {
        InputStream in = new BufferedInputStream(Files.newInputStream(file));
        in.mark(1);
        boolean gzipped = in.read() == GZIP_FIRST_BYTE;
        in.reset();
        return gzipped ? new GZIPInputStream(in, 1 << 16) : in;
    }
}
