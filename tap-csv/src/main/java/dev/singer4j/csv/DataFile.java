package dev.singer4j.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.singer4j.ExternalException;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * A file as it was when it was listed. Whatever is added to it during the run is left for the next.
 *
 * @param name what the state calls it
 * @param aliases what the state may have called it under other settings
 * @param isOutsidePath whether it is only the rotated file of one that the path covers
 */
record DataFile(
        StoredFile stored,
        String name,
        FileName fileName,
        List<String> aliases,
        boolean isOutsidePath,
        Source source,
        FileFormat format,
        Stamp stamp) {
    /** Stands for bytes that are not valid in the encoding, so that they are noticed in the row that has them. */
    static final char BAD_BYTES = '\uFFFF';

    private static final int BUFFER_BYTES = 1 << 16;
    private static final int END_BYTES = 64;

    /** The checksum of a file's first bytes, the lines in them, and whether they end with one. */
    record Prefix(long checksum, long lines, boolean endsLine) {}

    /** {@code names} are the ways to name its path, the present one first. */
    static DataFile of(StoredFile stored, List<String> names, boolean isOutsidePath, Source source) throws IOException {
        FileName plain = FileName.of(names.get(0));
        FileFormat format =
                source.find(Source.FORMAT).or(() -> FileFormat.of(plain.live())).orElse(FileFormat.CSV);
        String sheet = source.find(Source.SHEET)
                .filter(given -> format == FileFormat.XLSX)
                .map(given -> FileName.SHEET_MARK + given.strip().toLowerCase(Locale.ROOT))
                .orElse("");
        List<String> all = sheet.isEmpty()
                ? names
                : Stream.concat(names.stream().map(name -> name + sheet), names.stream())
                        .toList();
        return new DataFile(
                stored,
                all.get(0),
                sheet.isEmpty() ? plain : FileName.of(all.get(0)),
                all.subList(1, all.size()),
                isOutsidePath,
                source,
                format,
                stored.stamp());
    }

    /** The name by which it is dealt to a shard. A workbook's sheets go together, and a log's files if the path covers only the log. */
    String shardName() {
        if (isOutsidePath) {
            return fileName.livePath();
        }
        return source.find(Source.SHEET).isPresent() && format == FileFormat.XLSX
                ? name.substring(0, name.lastIndexOf(FileName.SHEET_MARK))
                : name;
    }

    /** Only the file that this returns can be read. */
    DataFile fetched() {
        try {
            StoredFile ready = stored.fetched();
            return ready.equals(stored)
                    ? this
                    : new DataFile(ready, name, fileName, aliases, isOutsidePath, source, format, ready.stamp());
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
        return fileName.gzipped();
    }

    /** Whether reading can start at the beginning of any line. */
    boolean canSeek() {
        return !isGzipped() && (format() == FileFormat.CSV || format() == FileFormat.JSONL);
    }

    /** Fails if the file has become shorter, so that a row which that has cut is never taken for its last. */
    private InputStream range(long offset, long end) throws IOException {
        return new FilterInputStream(stored.open(offset)) {
            private long left = end - offset;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                if (left == 0) {
                    return -1;
                }
                int count = in.read(bytes, from, (int) Math.min(length, left));
                if (count < 0) {
                    throw changed();
                }
                left -= count;
                return count;
            }

            /** By this, gzip decides whether another part follows. */
            @Override
            public int available() {
                return (int) Math.min(left, Integer.MAX_VALUE);
            }
        };
    }

    InputStream bytes() throws IOException {
        return isGzipped() && size() > 0 ? new GZIPInputStream(range(0, size()), BUFFER_BYTES) : range(0, size());
    }

    /** Whether it is plain text whose last line has no line break. */
    boolean endsInsideLine() {
        if (!canSeek()) {
            return false;
        }
        try (InputStream in = range(Math.max(0, size() - END_BYTES), size())) {
            // UTF-16 pads a line break with zeros, and DOS ends a file with Ctrl-Z.
            String end = new String(in.readAllBytes(), ISO_8859_1).replaceAll("[\\x00\\x1A ]", "");
            return !end.isEmpty() && !end.endsWith("\n") && !end.endsWith("\r");
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Fails unless the bytes that were listed are still there. More may have come after them. */
    void checkUnchanged(FileMark.Seen seen) throws IOException {
        Stamp now = stored.stamp();
        boolean untouched =
                now.equals(stamp) && (stamp.version() != 0 || stored.onDisk().isEmpty());
        if (!untouched && (now.size() < size() || checksum() != seen.checksum())) {
            throw changed();
        }
    }

    ExternalException changed() {
        return new ExternalException(this + " was replaced or cut while it was being read; run again.");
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
        if (isGzipped() && (cause instanceof EOFException || cause instanceof ZipException)) {
            return new ExternalException(
                    this + " is cut short, or is not gzipped; run again when it has been written, or remove it.",
                    cause);
        }
        return ExternalException.of("read " + stored, cause);
    }

    @Override
    public String toString() {
        return stored.toString();
    }
}
