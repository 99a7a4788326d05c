package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** This machine's files. */
final class LocalStore implements FileStore {
    @Override
    public Optional<StoredFile> file(String path) {
        Path file = Path.of(path);
        if (Files.isRegularFile(file)) {
            return Optional.of(new LocalFile(file));
        }
        if (Files.exists(file) && !Files.isDirectory(file)) {
            throw new ConfigException(
                    path + " is not a regular file, and the tap has to read it twice; save it first.");
        }
        return Optional.empty();
    }

    @Override
    public List<StoredFile> list(String folder, String start, int depth) throws IOException {
        if (!Files.isDirectory(Path.of(folder))) {
            return List.of();
        }
        Path root = Path.of(folder);
        List<StoredFile> files = new ArrayList<>();
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), depth, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path below, BasicFileAttributes attributes) {
                return isWanted(below) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && isWanted(file)) {
                    files.add(new LocalFile(file));
                }
                return FileVisitResult.CONTINUE;
            }

            /** What has gone since it was listed is no longer there to read. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                if (failure instanceof NoSuchFileException || !isWanted(file)) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }

            private boolean isWanted(Path path) {
                return path.equals(root)
                        || (!FileFinder.isHidden(String.valueOf(path.getFileName()))
                                && (depth > 1 || path.toString().startsWith(start, folder.length())));
            }
        });
        return files;
    }

    private static final class LocalFile implements StoredFile {
        private final Path file;

        LocalFile(Path file) {
            this.file = file;
        }

        @Override
        public String path() {
            return file.toString();
        }

        @Override
        public String identity() {
            return file.toAbsolutePath().normalize().toUri().toString();
        }

        /** A copy can preserve the time of modification, but not the time at which content or metadata last changed. */
        @Override
        public Stamp stamp() throws IOException {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            Map<String, Object> unix =
                    file.getFileSystem().supportedFileAttributeViews().contains("unix")
                            ? Files.readAttributes(file, "unix:ctime,ino")
                            : Map.of();
            FileTime changed = (FileTime) unix.getOrDefault("ctime", attributes.lastModifiedTime());
            return Stamp.timed(attributes.size(), attributes.lastModifiedTime().toInstant(), changed.toInstant(), (Long)
                    unix.getOrDefault("ino", 0L));
        }

        @Override
        public boolean keepsTime() {
            return true;
        }

        @Override
        public StoredFile fetched() {
            return this;
        }

        @Override
        public InputStream open(long offset) throws IOException {
            return Channels.newInputStream(Files.newByteChannel(file).position(offset));
        }

        @Override
        public Optional<Path> onDisk() {
            return Optional.of(file);
        }

        @Override
        public void release() {}

        @Override
        public String toString() {
            return path();
        }
    }
}
