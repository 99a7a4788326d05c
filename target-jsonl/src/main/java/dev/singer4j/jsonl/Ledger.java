package dev.singer4j.jsonl;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.cli.Log;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.protocol.Json;
import dev.singer4j.target.Checkpoint;
import dev.singer4j.target.LockFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The hidden folder that makes appends and state one transaction. A commit is first written down in {@code commit.json};
 * once its spools are appended, that file becomes {@code state.json}. After a crash, a commit that was written down is
 * completed, and any other spool is dropped.
 */
final class Ledger implements AutoCloseable {
    private static final int FORMAT_VERSION = 1;

    private final Path folder;
    private final Path home;
    private final Path stateFile;
    private final Path commitFile;
    private final Log log;
    private @Nullable LockFile lock;
    private int spools;

    Ledger(Path folder, Log log) {
        this.folder = folder;
        this.log = log;
        home = folder.resolve(".singer");
        stateFile = home.resolve("state.json");
        commitFile = home.resolve("commit.json");
    }

    boolean tryLock() {
        if (lock == null) {
            lock = new LockFile(home.resolve("lock"));
        }
        return lock.tryLock();
    }

    /** Completes a dead run's commit. A live run's is left to it. */
    void recoverIfIdle() {
        if (Files.exists(commitFile) && tryLock()) {
            recover();
        }
    }

    /** Needs the lock. */
    void recover() {
        try {
            if (Files.exists(commitFile)) {
                List<Append> appends = read(commitFile)
                        .path("appends")
                        .valueStream()
                        .map(json -> new Append(
                                home.resolve(json.path("spool").asString()),
                                folder.resolve(json.path("file").asString()),
                                json.path("offset").asLong()))
                        .toList();
                for (Append append : appends) {
                    append.apply(log);
                }
                conclude();
            }
            dropSpools();
        } catch (IOException e) {
            throw ExternalException.of("complete an interrupted commit in " + folder, e);
        }
    }

    Checkpoint checkpoint(String stateId) {
        JsonNode entry = read(stateFile).path("states").path(stateId);
        return entry.get("streams") instanceof ObjectNode streams
                ? new Checkpoint(entry.path("state"), streams)
                : Checkpoint.empty();
    }

    private ObjectNode read(Path file) {
        if (!Files.exists(file)) {
            return Json.object();
        }
        ObjectNode json = JsonFiles.readObject(file, "stored state");
        if (json.path("format_version").asInt(0) > FORMAT_VERSION) {
            throw new ConfigException(file + " is in a newer format than " + FORMAT_VERSION
                    + ", the last that this singer4j reads; upgrade it.");
        }
        return json;
    }

    Path newSpool() {
        return home.resolve(++spools + ".spool");
    }

    /** The spools must be sealed. If this throws, the files and the state are as they were. */
    void commit(String stateId, Checkpoint checkpoint, List<Append> appends) throws IOException {
        ObjectNode json = read(stateFile).put("format_version", FORMAT_VERSION);
        json.withObjectProperty("states")
                .putObject(stateId)
                .set("state", checkpoint.state())
                .set("streams", checkpoint.streams());
        ArrayNode plan = json.putArray("appends");
        appends.forEach(append -> plan.addObject()
                .put("spool", String.valueOf(append.spool().getFileName()))
                .put("file", String.valueOf(append.file().getFileName()))
                .put("offset", append.offset()));
        Path draft = Files.write(home.resolve("draft.json"), Json.bytes(json));
        sync(draft);
        Files.move(draft, commitFile, StandardCopyOption.ATOMIC_MOVE);
        sync(home);
        try {
            for (Append append : appends) {
                append.apply(log);
            }
        } catch (IOException e) {
            for (Append append : appends) {
                append.undo();
            }
            sync(folder);
            Files.delete(commitFile);
            sync(home);
            throw e;
        }
        conclude();
        dropSpools();
    }

    private void conclude() throws IOException {
        sync(folder);
        Files.move(commitFile, stateFile, StandardCopyOption.ATOMIC_MOVE);
        sync(home);
    }

    /** Spools that a written-down commit still needs are kept. */
    void dropSpools() throws IOException {
        if (Files.notExists(commitFile)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(home, "*.spool")) {
                for (Path spool : files) {
                    Files.delete(spool);
                }
            }
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    @Override
    public void close() {
        if (lock != null) {
            lock.close();
        }
    }
}
