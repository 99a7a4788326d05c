package dev.singer4j.internal;

import dev.singer4j.ExternalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder that only this user can enter. It is removed when it is closed or the JVM exits. */
public final class PrivateFolder implements AutoCloseable {
    private final Path folder;
    private final Cleanup cleanup;

    public PrivateFolder() {
        try {
            folder = Files.createTempDirectory("singer-");
        } catch (IOException e) {
            throw ExternalException.of(
                    "create a temporary folder in " + System.getProperty("java.io.tmpdir")
                            + " (TMPDIR names another place)",
                    e);
        }
        cleanup = Cleanup.atExit(this::delete);
    }

    public Path resolve(String name) {
        return folder.resolve(name);
    }

    /** Writes a file, and returns its path as a command's argument. */
    public String write(String name, String text) {
        try {
            return Files.writeString(resolve(name), text).toString();
        } catch (IOException e) {
            throw ExternalException.of("write the temporary file " + resolve(name), e);
        }
    }

    private void delete() {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw ExternalException.of("remove the temporary folder " + folder, e);
        }
    }

    @Override
    public void close() {
        cleanup.close();
    }
}
