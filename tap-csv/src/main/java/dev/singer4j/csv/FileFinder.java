package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists the files that a source's path stands for, in the order of their names. */
final class FileFinder {
    private static final Pattern GLOB = Pattern.compile("[*?\\[{]");
    private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");

    private FileFinder() {}

    /** A file is named by its path below the folder, so that moving the folder does not make it new. */
    static List<DataFile> find(Source source, FileStore store, boolean withFolder, Notes notes) {
        Location location = source.location();
        String path = location.path();
        try {
            List<StoredFile> files = store.file(path).stream().toList();
            String root = folderOf(path);
            if (files.isEmpty()) {
                root = path.isEmpty() || path.endsWith("/") ? path : path + "/";
                files = walk(store, root, "", Integer.MAX_VALUE);
                Matcher glob = GLOB.matcher(path);
                if (files.isEmpty() && glob.find()) {
                    root = folderOf(path.substring(0, glob.start()));
                    files = matching(store, root, path.substring(root.length()), glob.start() - root.length());
                } else {
                    files = readable(source, files, notes);
                }
            }
            Map<String, DataFile> sorted = new TreeMap<>();
            for (StoredFile file : files) {
                String name = withFolder ? location.at(file.path()).normalized().toString() : below(root, file);
                sorted.put(sortKey(name), DataFile.of(file, name, source));
            }
            return List.copyOf(sorted.values());
        } catch (IOException e) {
            throw ExternalException.of("list " + location, e);
        } catch (PatternSyntaxException e) {
            throw new ConfigException("The path " + location + " does not exist, and is not a valid glob.", e);
        }
    }

    private static String folderOf(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    private static String below(String root, StoredFile file) {
        return file.path().substring(root.length());
    }

    /** So that part2 comes before part10, since of two rows with one key the later wins. */
    private static String sortKey(String name) {
        return DIGITS.matcher(name)
                        .replaceAll(digits -> "0".repeat(18 - digits.group().length()) + digits.group())
                + '\0'
                + name;
    }

    /** As in a shell, {@code **} followed by a slash also matches no folder at all. */
    private static List<StoredFile> matching(FileStore store, String root, String glob, int plainLength)
            throws IOException {
        List<PathMatcher> matchers = Stream.of(glob, glob.replace("**/", ""))
                .map(pattern -> FileSystems.getDefault().getPathMatcher("glob:" + pattern))
                .toList();
        String start = glob.substring(0, plainLength).replaceFirst("\\\\.*", "");
        return walk(store, root, start, glob.contains("**") ? Integer.MAX_VALUE : glob.split("/").length).stream()
                .filter(file -> matchers.stream().anyMatch(matcher -> matcher.matches(Path.of(below(root, file)))))
                .toList();
    }

    private static List<StoredFile> walk(FileStore store, String root, String start, int depth) throws IOException {
        return store.list(root, start, depth).stream()
                .filter(file -> Stream.of(below(root, file).split("/")).noneMatch(FileFinder::isHidden))
                .toList();
    }

    /** That includes the lock files that Excel keeps beside an open workbook. */
    static boolean isHidden(String name) {
        return name.startsWith(".") || name.startsWith("~$");
    }

    /** A .json file among other data is more likely a config or a manifest than more data. */
    private static List<StoredFile> readable(Source source, List<StoredFile> files, Notes notes) {
        Optional<FileFormat> wanted = source.find(Source.FORMAT);
        boolean onlyJson = files.stream()
                .flatMap(file -> FileFormat.of(file.path()).stream())
                .allMatch(format -> format == FileFormat.JSON);
        Map<Boolean, List<StoredFile>> split = files.stream()
                .collect(Collectors.partitioningBy(file -> FileFormat.of(file.path())
                        .filter(format -> wanted.map(format::equals).orElse(onlyJson || format != FileFormat.JSON))
                        .isPresent()));
        List<StoredFile> ignored = split.getOrDefault(false, List.of());
        if (!ignored.isEmpty()) {
            notes.warn("Passing over " + ignored.size() + " of the files in " + source.location() + ", such as "
                    + below(folderOf(ignored.get(0).path()), ignored.get(0))
                    + ", for their extensions; a glob in 'path' reads any file.");
        }
        return split.getOrDefault(true, List.of());
    }
}
