package dev.singer4j.internal;

import static java.util.Objects.requireNonNull;

import dev.singer4j.ExternalException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes a file that holds a secret. */
public final class PrivateFile {
    private PrivateFile() {}

    /** The file is whole or unchanged, survives a power cut, and only this user can read it. */
    public static void replace(Path file, byte[] bytes) {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        try {
            Path draft = Files.write(Files.createTempFile(folder, ".singer-", ".new"), bytes, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            try (FileChannel entries = FileChannel.open(folder)) {
                entries.force(true);
            }
        } catch (IOException e) {
            throw ExternalException.of("write " + file, e);
        }
    }
}
