package ${package};

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ExternalException;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.target.Checkpoint;
import dev.singer4j.target.Destination;
import dev.singer4j.target.LockFile;
import dev.singer4j.target.StreamHeader;
import dev.singer4j.target.StreamSink;
import dev.singer4j.target.TargetContext;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Gathers rows and state in a draft folder, and commits both by renaming it. */
final class Commits implements Destination {
    private final Path root;
    private final Path draft;
    private final String stateId;
    private final LockFile lock;
    private final Map<String, OutputStream> files = new HashMap<>();

    Commits(Path root, TargetContext context) {
        this.root = root;
        draft = root.resolve(".draft");
        stateId = context.stateId();
        lock = context.lockBeside(root);
        io(() -> {
            for (Path leftOver : list(Files.createDirectories(draft))) {
                Files.delete(leftOver);
            }
        });
    }

    static Checkpoint lastCheckpoint(Path root, String stateId) {
        return list(root).stream()
                .map(commit -> commit.resolve(fileName(stateId, ".state")))
                .filter(file -> Files.exists(file) && !file.getParent().endsWith(".draft"))
                .max(Comparator.naturalOrder())
                .map(file -> JsonFiles.read(file, "state"))
                .map(json -> new Checkpoint(json.get("state"), (ObjectNode) json.get("streams")))
                .orElse(Checkpoint.empty());
    }

    @Override
    public Checkpoint checkpoint() {
        return lastCheckpoint(root, stateId);
    }

    @Override
    public StreamSink open(StreamHeader header) {
        String name = fileName(header.name(), ".jsonl");
        return new StreamSink() {
            @Override
            public void write(RecordMessage record) {
                io(() -> {
                    if (!files.containsKey(name)) {
                        files.put(name, new BufferedOutputStream(Files.newOutputStream(draft.resolve(name))));
                    }
                    record.data().writeTo(files.get(name));
                    files.get(name).write('\n');
                });
            }

            @Override
            public boolean hasRows() {
                return list(root).stream().anyMatch(commit -> Files.exists(commit.resolve(name)));
            }
        };
    }

    @Override
    public void commit(Checkpoint checkpoint, boolean last) {
        ObjectNode json = Json.object().set("state", checkpoint.state()).set("streams", checkpoint.streams());
        io(() -> {
            closeFiles();
            Files.write(draft.resolve(fileName(stateId, ".state")), Json.bytes(json));
            sync(list(draft));
            sync(List.of(draft));
            long number = list(root).stream().filter(commit -> !commit.equals(draft))
                    .mapToLong(commit -> Long.parseLong(commit.getFileName().toString())).max().orElse(0) + 1;
            Files.move(draft, root.resolve("%012d".formatted(number)), StandardCopyOption.ATOMIC_MOVE);
            sync(List.of(root));
            Files.createDirectory(draft);
        });
    }

    @Override
    public void close() {
        try (lock) {
            io(this::closeFiles);
        }
    }

    private void closeFiles() throws IOException {
        for (OutputStream file : files.values()) {
            file.close();
        }
        files.clear();
    }

    private static void sync(List<Path> paths) throws IOException {
        for (Path path : paths) {
            try (FileChannel channel = FileChannel.open(path)) {
                channel.force(true);
            }
        }
    }

    private static String fileName(String name, String extension) {
        return URLEncoder.encode(name, UTF_8) + extension;
    }

    private static List<Path> list(Path folder) {
        return Stream.ofNullable(folder.toFile().listFiles()).flatMap(Stream::of).map(File::toPath).toList();
    }

    private interface Io {
        void run() throws IOException;
    }

    private void io(Io work) {
        try {
            work.run();
        } catch (IOException e) {
            throw ExternalException.of("write to " + root, e);
        }
    }
}
