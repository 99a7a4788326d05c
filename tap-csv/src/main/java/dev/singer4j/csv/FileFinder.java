package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.protocol.Notice;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Lists the files that a source's path stands for, in the order of their names. */
final class FileFinder {
    private static final Pattern GLOB = Pattern.compile("[*?\\[{]");

    /** Where Spark, Hadoop and their like keep unfinished parts and their own records. */
    private static final Pattern SCRATCH = Pattern.compile(
            "_(temporary|spark_metadata|delta_log|SUCCESS|(common_)?metadata|(committed|started)_\\d+|tmp\\..*|_MACOSX|_magic.*)");

    /** How programs name a file until they have written all of it. */
    private static final List<String> UNFINISHED =
            List.of("._COPYING_", ".part", ".partial", ".filepart", ".crdownload", ".tmp");

    private FileFinder() {}

    /**
     * A file is named by its path below the folder, so that moving the folder does not make it new. The rotated files of
     * those that the path covers are listed too, since a log's last rows may have moved there.
     */
    static List<DataFile> find(Source source, FileStore store, boolean withFolder, Notes notes) {
        Location location = source.location();
        String path = location.path();
        try {
            List<StoredFile> files = store.file(path).stream().toList();
            String root = folderOf(path);
            Predicate<String> covers = path.substring(root.length())::equals;
            List<StoredFile> beside = List.of();
            if (files.isEmpty()) {
                root = path.isEmpty() || path.endsWith("/") ? path : path + "/";
                beside = walk(store, root, "", Integer.MAX_VALUE);
                Matcher glob = GLOB.matcher(path);
                if (beside.isEmpty() && glob.find()) {
                    root = folderOf(path.substring(0, glob.start()));
                    String pattern = path.substring(root.length());
                    String start =
                            pattern.substring(0, glob.start() - root.length()).replaceFirst("\\\\.*", "");
                    beside = walk(
                            store, root, start, pattern.contains("**") ? Integer.MAX_VALUE : pattern.split("/").length);
                    covers = matcher(pattern);
                } else {
                    covers = readable(source, beside);
                    reportPassedOver(source, beside, covers, notes);
                }
            } else if (location.scheme() == Location.Scheme.LOCAL) {
                beside = siblings(store, root, path.substring(root.length()));
            }
            List<DataFile> found = new ArrayList<>();
            for (StoredFile file : files.isEmpty()
                    ? beside
                    : Stream.concat(files.stream(), beside.stream()).toList()) {
                String below = below(root, file);
                boolean isCovered = covers.test(below);
                if (isCovered || covers.test(rotatedFrom(below))) {
                    String whole = location.at(file.path()).normalized().toString();
                    found.add(DataFile.of(
                            file, withFolder ? List.of(whole, below) : List.of(below, whole), !isCovered, source));
                }
            }
            return FileOrder.sort(found);
        } catch (IOException e) {
            throw ExternalException.of("list " + location, e);
        } catch (PatternSyntaxException e) {
            throw new ConfigException("The path " + location + " does not exist, and is not a valid glob.", e);
        }
    }

    /** Whether it is a local path whose folder, or whose one file, is not there. */
    static boolean lacksFolder(Location location) {
        Matcher glob = GLOB.matcher(location.path());
        String fixed = glob.find() ? folderOf(location.path().substring(0, glob.start())) : location.path();
        return location.scheme() == Location.Scheme.LOCAL && !Files.exists(Path.of(fixed));
    }

    private static String rotatedFrom(String path) {
        FileName name = FileName.of(path);
        return name.isRotated() ? name.livePath() : path;
    }

    private static List<StoredFile> siblings(FileStore store, String folder, String name) throws IOException {
        try {
            return walk(store, folder, name.substring(0, Math.max(0, name.indexOf('.'))), 1).stream()
                    .filter(file -> !below(folder, file).equals(name))
                    .toList();
        } catch (AccessDeniedException e) {
            // A file can be read without the right to list its folder.
            return List.of();
        }
    }

    private static String folderOf(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    private static String below(String root, StoredFile file) {
        return file.path().substring(root.length());
    }

    /** As in a shell, {@code **} followed by a slash also matches no folder at all. */
    private static Predicate<String> matcher(String glob) {
        List<PathMatcher> matchers = Stream.of(glob, glob.replace("**/", ""))
                .map(pattern -> FileSystems.getDefault().getPathMatcher("glob:" + pattern))
                .toList();
        return path -> !(glob.endsWith("*") && isUnfinished(path))
                && matchers.stream().anyMatch(matcher -> matcher.matches(Path.of(path)));
    }

    private static boolean isUnfinished(String path) {
        return UNFINISHED.stream().anyMatch(path::endsWith);
    }

    private static List<StoredFile> walk(FileStore store, String root, String start, int depth) throws IOException {
        return store.list(root, start, depth).stream()
                .filter(file -> Stream.of(below(root, file).split("/")).noneMatch(FileFinder::isHidden))
                .toList();
    }

    /** That includes the lock files that Excel keeps beside an open workbook. */
    static boolean isHidden(String name) {
        return name.startsWith(".")
                || name.startsWith("~$")
                || (name.startsWith("_") && SCRATCH.matcher(name).matches());
    }

    /** A .json file among other data is more likely a config or a manifest than more data. */
    private static Predicate<String> readable(Source source, List<StoredFile> files) {
        Optional<FileFormat> wanted = source.find(Source.FORMAT);
        boolean onlyJson = files.stream()
                .flatMap(file -> FileFormat.of(file.path()).stream())
                .allMatch(format -> format == FileFormat.JSON);
        return path -> FileFormat.of(path)
                .filter(format -> wanted.map(format::equals).orElse(onlyJson || format != FileFormat.JSON))
                .isPresent();
    }

    private static void reportPassedOver(Source source, List<StoredFile> files, Predicate<String> covers, Notes notes) {
        List<String> ignored = files.stream()
                .map(StoredFile::path)
                .filter(path -> !covers.test(path) && !isUnfinished(path) && !covers.test(rotatedFrom(path)))
                .toList();
        if (!ignored.isEmpty()) {
            notes.notice(
                    Notice.Kind.LEFT_OUT,
                    0,
                    "Passing over " + ignored.size() + " of the files in " + source.location() + ", such as "
                            + ignored.get(0).substring(folderOf(ignored.get(0)).length()) + ", for their extensions.",
                    "A glob in 'path' reads any file.");
        }
    }
}
