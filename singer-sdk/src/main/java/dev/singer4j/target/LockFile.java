package dev.singer4j.target;

import static java.util.Objects.requireNonNull;

import dev.singer4j.ExternalException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An exclusive lock that the operating system releases when the process dies. The empty file stays, and is harmless. */
public final class LockFile implements AutoCloseable {
    /** Closing any channel to a file drops the whole process's lock on it, so a second one must never be opened. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private @Nullable FileChannel channel;

    /** Creates the file's folder if need be. */
    public LockFile(Path file) {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        try {
            this.file = (Files.isDirectory(folder) ? folder : Files.createDirectories(folder))
                    .toRealPath()
                    .resolve(file.getFileName());
        } catch (IOException e) {
            throw ExternalException.of("create the folder " + folder, e);
        }
    }

    /** The lock for a database file, which is the same through any link to that file. */
    static LockFile beside(Path database) {
        try {
            Path real = Files.exists(database) ? database.toRealPath() : database;
            return new LockFile(real.resolveSibling(real.getFileName() + "-lock"));
        } catch (IOException e) {
            throw ExternalException.of("open " + database, e);
        }
    }

    /** Takes the lock, unless a process has it, be it this one. {@link TargetContext#awaitLock} waits for it. */
    public boolean tryLock() {
        if (!HELD.add(file)) {
            return false;
        }
        try {
            channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() != null) {
                return true;
            }
            close();
            return false;
        } catch (IOException e) {
            close();
            HELD.remove(file);
            throw ExternalException.of("write in " + file.getParent(), e);
        }
    }

    @Override
    public void close() {
        if (channel == null) {
            return;
        }
        try {
            channel.close();
        } catch (IOException e) {
            throw ExternalException.of("release the lock " + file, e);
        } finally {
            channel = null;
            HELD.remove(file);
        }
    }
}
