package dev.singer4j.runner;

import dev.singer4j.ExternalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Where the history, the locks and the states of other projects' targets are. */
final class DataFolder {
    static final Path PATH = Path.of(".singer");

    private DataFolder() {}

    /** The folder, made if need be so that only this user can enter it and git passes over it. */
    static Path create() {
        try {
            if (!Files.isDirectory(PATH)) {
                Files.createDirectories(
                        PATH, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
                Files.writeString(PATH.resolve(".gitignore"), "*\n");
            }
            return PATH;
        } catch (IOException e) {
            throw ExternalException.of("create " + PATH.toAbsolutePath(), e);
        }
    }
}
