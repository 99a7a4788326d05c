package dev.singer4j.tap;

import static java.util.Objects.requireNonNull;

import dev.singer4j.ExternalException;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.protocol.BatchFiles;
import dev.singer4j.protocol.BatchMessage;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.RecordMessage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes records to files of JSON Lines, and sends a BATCH for each file in their place. */
final class BatchingSink implements MessageSink, AutoCloseable {
    private enum Format {
        JSONL
    }

    private enum Compression {
        GZIP,
        NONE
    }

    private static final Setting<Format> FORMAT =
            Setting.choice("format", "The files' format.", Format.class).withDefault("jsonl");
    private static final Setting<Compression> COMPRESSION = Setting.choice(
                    "compression", "Their compression.", Compression.class)
            .withDefault("gzip");
    private static final Setting<Config> ENCODING = Setting.group(
                    "encoding", "How the files are written.", List.of(FORMAT, COMPRESSION))
            .withDefault(Map.of());
    private static final Setting<Path> ROOT = Setting.text(
                    "root", "A local folder, as a path or a `file://` URL. Nothing removes the files.")
            .map(url -> {
                if (BatchFiles.isRemote(url)) {
                    throw new IllegalArgumentException("must be a local folder");
                }
                return BatchFiles.localFile(url).toAbsolutePath();
            })
            .required();
    private static final Setting<String> PREFIX =
            Setting.text("prefix", "The start of each file's name.").withDefault("");
    private static final Setting<Config> STORAGE =
            Setting.group("storage", "Where they go.", List.of(ROOT, PREFIX)).required();
    private static final Setting<Integer> SIZE = Setting.integer(
                    "batch_size", "The most records in a file. A STATE also ends one.", 1, Integer.MAX_VALUE)
            .withDefault(10_000);

    static final Setting<Config> SETTING =
            Setting.group("batch_config", "Send records as BATCH files.", List.of(ENCODING, STORAGE, SIZE));

    private record Open(RecordMessage first, Path file, OutputStream out) {}

    private final MessageSink sink;
    private final Config config;
    private final boolean gzip;
    private final int size;
    private @Nullable Open open;
    private int count;

    BatchingSink(MessageSink sink, Config config) {
        this.sink = sink;
        this.config = config;
        gzip = config.get(ENCODING).get(COMPRESSION) == Compression.GZIP;
        size = config.get(SIZE);
    }

    @Override
    public void accept(Message message) {
        try {
            if (open != null
                    && !(message instanceof RecordMessage record
                            && record.stream().equals(open.first().stream())
                            && count < size)) {
                open.out().close();
                sink.accept(new BatchMessage(
                        open.first().stream(),
                        "jsonl",
                        gzip ? "gzip" : "none",
                        List.of(open.file().toUri().toString()),
                        open.first().version(),
                        0));
                open = null;
            }
            if (message instanceof RecordMessage record) {
                open = open == null ? start(record) : open;
                record.data().writeTo(open.out());
                open.out().write('\n');
                count++;
            } else {
                sink.accept(message);
            }
        } catch (IOException e) {
            throw ExternalException.of(
                    "write a BATCH file in " + config.get(STORAGE).get(ROOT), e);
        }
    }

    private Open start(RecordMessage first) throws IOException {
        Config storage = config.get(STORAGE);
        Path file =
                storage.get(ROOT).resolve(storage.get(PREFIX) + UUID.randomUUID() + (gzip ? ".jsonl.gz" : ".jsonl"));
        Files.createDirectories(requireNonNull(file.getParent()));
        OutputStream out = Files.newOutputStream(file);
        count = 0;
        return new Open(
                first, file, new BufferedOutputStream(gzip ? new GZIPOutputStream(out, 1 << 16) : out, 1 << 16));
    }

    /** Removes a file that no BATCH names. */
    @Override
    public void close() {
        if (open != null) {
            try {
                Files.deleteIfExists(open.file());
                open.out().close();
            } catch (IOException e) {
                throw ExternalException.of("remove " + open.file(), e);
            }
        }
    }
}
