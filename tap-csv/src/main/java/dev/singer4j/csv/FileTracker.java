package dev.singer4j.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Knows how far each of an entity's files has been read, and so which have something new. */
final class FileTracker {
    /** A file with new rows, and the checksum of all its bytes. */
    record Pending(FileStart start, long checksum) {}

    private final Map<String, FileMark> marks = new LinkedHashMap<>();

    /** Files that have gone stay in the bookmark, so that one which comes back is not read again. */
    FileTracker(JsonNode bookmark) {
        bookmark.path("files").forEachEntry((name, mark) -> marks.put(name, FileMark.fromJson(mark)));
    }

    int size() {
        return marks.size();
    }

    void update(DataFile file, FileMark mark) {
        marks.put(file.name(), mark);
    }

    void forgetAll() {
        marks.clear();
    }

    void remember(ObjectNode bookmark) {
        ObjectNode files = bookmark.putObject("files");
        marks.forEach((name, mark) -> files.set(name, mark.toJson()));
    }

    /** The files that gave rows, and are not among these. */
    List<String> gone(List<DataFile> files) {
        Set<String> present = files.stream().map(DataFile::name).collect(Collectors.toSet());
        return marks.entrySet().stream()
                .filter(mark -> mark.getValue().rows() > 0 && !present.contains(mark.getKey()))
                .map(Map.Entry::getKey)
                .toList();
    }

    List<Pending> pending(List<DataFile> files, Notes notes) {
        followRenames(files);
        List<Pending> pending = new ArrayList<>();
        for (DataFile file : files) {
            FileMark mark = marks.getOrDefault(file.name(), FileMark.START);
            if (mark.whole().filter(whole -> whole.isUntouched(file)).isPresent()) {
                continue;
            }
            long checksum = file.prefix(file.size(), false).checksum();
            if (mark.whole()
                    .filter(whole -> whole.size() == file.size() && whole.checksum() == checksum)
                    .isPresent()) {
                update(file, new FileMark(mark.rows(), mark.content(), Optional.of(FileMark.Whole.of(file, checksum))));
                continue;
            }
            try {
                pending.add(new Pending(FileStart.of(new ParsedFile(file, notes), mark), checksum));
            } catch (IOException e) {
                throw file.unreadable(e);
            }
        }
        return pending;
    }

    /** A new name with the size, time and content of a file that is no longer as it was is that file, moved or rotated. */
    private void followRenames(List<DataFile> files) {
        Map<String, DataFile> byName = files.stream().collect(Collectors.toMap(DataFile::name, file -> file));
        Map<Long, List<String>> vacatedBySize = new HashMap<>();
        marks.forEach((name, mark) -> mark.whole()
                .filter(whole -> !byName.containsKey(name) || !whole.hasSizeAndTimeOf(byName.get(name)))
                .ifPresent(whole -> vacatedBySize
                        .computeIfAbsent(whole.size(), size -> new ArrayList<>())
                        .add(name)));
        for (DataFile file : files) {
            for (String name : marks.containsKey(file.name())
                    ? List.<String>of()
                    : vacatedBySize.getOrDefault(file.size(), List.of())) {
                FileMark mark = marks.getOrDefault(name, FileMark.START);
                if (mark.whole()
                        .filter(whole -> whole.hasSizeAndTimeOf(file) && isMoved(whole, file, byName.get(name)))
                        .isPresent()) {
                    marks.remove(name);
                    marks.put(file.name(), mark);
                    break;
                }
            }
        }
    }

    /** If the old name still starts with the same bytes, the new one is only a copy. */
    private static boolean isMoved(FileMark.Whole whole, DataFile file, @Nullable DataFile atOldName) {
        Predicate<DataFile> startsAlike = candidate -> candidate.size() >= whole.size()
                && candidate.prefix(whole.size(), false).checksum() == whole.checksum();
        return startsAlike.test(file) && (atOldName == null || !startsAlike.test(atOldName));
    }
}
