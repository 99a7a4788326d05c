package dev.singer4j.csv;

import static java.util.Objects.requireNonNull;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Lists the files that a source's path stands for, in the order of their names. */
final class FileFinder {
    private static final Pattern GLOB = Pattern.compile("[*?\\[{]");
    private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");

    private FileFinder() {}

    /** A file is named by its path below the folder, so that moving the folder does not make it new. */
    static List<DataFile> find(Source source, boolean withFolder, Notes notes) {
        Path path = source.entry().get(Source.PATH);
        Path root = path;
        try {
            List<Path> files;
            if (Files.isDirectory(path)) {
                files = readable(source, walk(path, Integer.MAX_VALUE), notes);
            } else if (Files.exists(path)) {
                root = path.resolveSibling("");
                files = List.of(path);
            } else {
                while (GLOB.matcher(root.toString()).find()) {
                    root = root.resolveSibling("");
                }
                files = Files.isDirectory(root)
                        ? matching(root, root.relativize(path).toString())
                        : List.of();
            }
            Map<String, DataFile> sorted = new TreeMap<>();
            for (Path file : files) {
                String name = (withFolder ? file.normalize() : root.relativize(file)).toString();
                sorted.put(sortKey(name), DataFile.of(file, name, source));
            }
            return List.copyOf(sorted.values());
        } catch (IOException e) {
            throw ExternalException.of("list " + path, e);
        } catch (UncheckedIOException e) {
            throw ExternalException.of("list " + path, requireNonNull(e.getCause()));
        } catch (PatternSyntaxException e) {
            throw new ConfigException("The path " + path + " does not exist, and is not a valid glob.", e);
        }
    }

    /** So that part2 comes before part10, since of two rows with one key the later wins. */
    private static String sortKey(String name) {
        return DIGITS.matcher(name)
                        .replaceAll(digits -> "0".repeat(18 - digits.group().length()) + digits.group())
                + '\0'
                + name;
    }

    /** As in a shell, {@code **} followed by a slash also matches no folder at all. */
    private static List<Path> matching(Path root, String glob) throws IOException {
        List<PathMatcher> matchers = Stream.of(glob, glob.replace("**/", ""))
                .map(pattern -> root.getFileSystem().getPathMatcher("glob:" + pattern))
                .toList();
        return walk(
                        root,
                        glob.contains("**") ? Integer.MAX_VALUE : Path.of(glob).getNameCount())
                .stream()
                .filter(file -> matchers.stream().anyMatch(matcher -> matcher.matches(root.relativize(file))))
                .toList();
    }

    /** Leaves out hidden files, and the lock files that Excel keeps beside an open workbook. */
    private static List<Path> walk(Path root, int depth) throws IOException {
        try (Stream<Path> files = Files.find(
                root, depth, (file, attributes) -> attributes.isRegularFile(), FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(
                            file -> StreamSupport.stream(root.relativize(file).spliterator(), false)
                                    .map(Path::toString)
                                    .noneMatch(name -> name.startsWith(".") || name.startsWith("~$")))
                    .toList();
        }
    }

    /** A .json file among other data is more likely a config or a manifest than more data. */
    private static List<Path> readable(Source source, List<Path> files, Notes notes) {
        Optional<FileFormat> wanted = source.find(Source.FORMAT);
        boolean onlyJson = files.stream()
                .flatMap(file -> FileFormat.of(file).stream())
                .allMatch(format -> format == FileFormat.JSON);
        Map<Boolean, List<Path>> split = files.stream()
                .collect(Collectors.partitioningBy(file -> FileFormat.of(file)
                        .filter(format -> wanted.map(format::equals).orElse(onlyJson || format != FileFormat.JSON))
                        .isPresent()));
        List<Path> ignored = split.getOrDefault(false, List.of());
        if (!ignored.isEmpty()) {
            notes.warn("Passing over " + ignored.size() + " of the files in "
                    + source.entry().get(Source.PATH) + ", such as "
                    + ignored.get(0).getFileName() + ", for their extensions; a glob in 'path' reads any file.");
        }
        return split.getOrDefault(true, List.of());
    }
}
