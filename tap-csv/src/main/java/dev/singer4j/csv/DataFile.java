package dev.singer4j.csv;

import dev.singer4j.ExternalException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.Locale;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * A file as it was when it was listed. Whatever is added to it during the run is left for the next.
 *
 * @param name what the state calls it
 */
record DataFile(StoredFile stored, String name, Source source, FileFormat format, Stamp stamp) {
    /** Stands for bytes that are not valid in the encoding, so that they are noticed in the row that has them. */
    static final char BAD_BYTES = '\uFFFF';

    private static final int BUFFER_BYTES = 1 << 16;

    /** The checksum of a file's first bytes, the lines in them, and whether they end with one. */
    record Prefix(long checksum, long lines, boolean endsLine) {}

    static DataFile of(StoredFile stored, String name, Source source) throws IOException {
        FileFormat format = source.find(Source.FORMAT)
                .or(() -> FileFormat.of(stored.path()))
                .orElse(FileFormat.CSV);
        return new DataFile(stored, name, source, format, stored.stamp());
    }

    /** Only the file that this returns can be read. */
    DataFile fetched() {
        try {
            StoredFile ready = stored.fetched();
            return ready.equals(stored) ? this : of(ready, name, source);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    long size() {
        return stamp.size();
    }

    long checksum() {
        return prefix(size(), false).checksum();
    }

    private boolean isGzipped() {
        return stored.path().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    /** Whether reading can start at the beginning of any line. */
    boolean canSeek() {
        return !isGzipped() && (format() == FileFormat.CSV || format() == FileFormat.JSONL);
    }

    private InputStream range(long offset, long end) throws IOException {
        return BoundedInputStream.builder()
                .setInputStream(stored.open(offset))
                .setMaxCount(end - offset)
                .get();
    }

    InputStream bytes() throws IOException {
        return isGzipped() && size() > 0 ? new GZIPInputStream(range(0, size()), BUFFER_BYTES) : range(0, size());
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
        return new InputStreamReader(offset > 0 ? range(offset, size()) : start, decoder);
    }

    /** Lines are counted only if asked for, since that takes longer than the checksum. */
    Prefix prefix(long length, boolean countLines) {
        CRC32C checksum = new CRC32C();
        byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, length + 1)];
        long lines = 0;
        boolean endsLine = false;
        try (InputStream in = range(0, length)) {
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
        return ExternalException.of("read " + stored, cause);
    }

    @Override
    public String toString() {
        return stored.toString();
    }
}
