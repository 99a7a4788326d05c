package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * A file as it was when it was listed. Whatever is added to it during the run is left for the next.
 *
 * @param name what the state calls it
 * @param changed when its content or its metadata last changed, which a copy cannot preserve
 * @param inode what stays the same when it is renamed, or 0
 */
record DataFile(
        Path path,
        String name,
        Source source,
        FileFormat format,
        long size,
        Instant modified,
        Instant changed,
        long inode) {
    /** Stands for bytes that are not valid in the encoding, so that they are noticed in the row that has them. */
    static final char BAD_BYTES = '\uFFFF';

    private static final int BUFFER_BYTES = 1 << 16;

    /** The checksum of a file's first bytes, the lines in them, and whether they end with one. */
    record Prefix(long checksum, long lines, boolean endsLine) {}

    static DataFile of(Path path, String name, Source source) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new ConfigException(
                    path + " is not a regular file, and the tap has to read it twice; save it first.");
        }
        Map<String, Object> unix =
                path.getFileSystem().supportedFileAttributeViews().contains("unix")
                        ? Files.readAttributes(path, "unix:ctime,ino")
                        : Map.of();
        FileTime changed = (FileTime) unix.getOrDefault("ctime", attributes.lastModifiedTime());
        FileFormat format =
                source.find(Source.FORMAT).or(() -> FileFormat.of(path)).orElse(FileFormat.CSV);
        return new DataFile(
                path,
                name,
                source,
                format,
                attributes.size(),
                attributes.lastModifiedTime().toInstant(),
                changed.toInstant(),
                (Long) unix.getOrDefault("ino", 0L));
    }

    private boolean isGzipped() {
        return path.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    /** Whether reading can start at the beginning of any line. */
    boolean canSeek() {
        return !isGzipped() && (format() == FileFormat.CSV || format() == FileFormat.JSONL);
    }

    private InputStream stored(long offset, long end) throws IOException {
        return BoundedInputStream.builder()
                .setInputStream(
                        Channels.newInputStream(Files.newByteChannel(path).position(offset)))
                .setMaxCount(end - offset)
                .get();
    }

    InputStream bytes() throws IOException {
        return isGzipped() && size > 0 ? new GZIPInputStream(stored(0, size), BUFFER_BYTES) : stored(0, size);
    }

    /** The text from a byte offset on, in the encoding that the file's byte order mark or else the setting names. */
    Reader text(long offset) throws IOException {
        BOMInputStream start = BOMInputStream.builder()
                .setInputStream(bytes())
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        Charset charset = start.hasBOM() ? Charset.forName(start.getBOMCharsetName()) : source.get(Source.ENCODING);
        if (offset > 0) {
            start.close();
        }
        CharsetDecoder decoder = charset.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(BAD_BYTES));
        return new InputStreamReader(offset > 0 ? stored(offset, size) : start, decoder);
    }

    /** Lines are counted only if asked for, since that takes longer than the checksum. */
    Prefix prefix(long length, boolean countLines) {
        CRC32C checksum = new CRC32C();
        byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, length + 1)];
        long lines = 0;
        boolean endsLine = false;
        try (InputStream in = stored(0, length)) {
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                checksum.update(buffer, 0, count);
                for (int i = 0; countLines && i < count; i++) {
                    lines += buffer[i] == '\n' ? 1 : 0;
                }
                endsLine = buffer[count - 1] == '\n';
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
        return new Prefix(checksum.getValue(), lines, endsLine);
    }

    ExternalException unreadable(IOException cause) {
        return ExternalException.of("read " + path, cause);
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
