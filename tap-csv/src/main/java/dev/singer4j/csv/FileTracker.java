package dev.singer4j.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds how far each of an entity's files has been read. */
final class FileTracker {
    /** A copy's mark, which holds only once the rows have been sent from its original. */
    private record Copy(String name, FileMark mark) {}

    /** The file that was read last comes last. */
    private final Map<String, FileMark> marks = new LinkedHashMap<>();

    private final Map<String, List<Copy>> copiesByOriginal = new HashMap<>();
    private int hashedRows;

    /** Files that have gone stay in the bookmark, so that one which comes back is not read again. */
    FileTracker(JsonNode bookmark) {
        bookmark.path("files").forEachEntry((name, mark) -> update(name, FileMark.fromJson(mark)));
    }

    /** Roughly how many entries it adds to the bookmark. */
    int weight() {
        return 10 * marks.size() + Math.min(hashedRows, RowHashes.MAX_ROWS) / 2;
    }

    Optional<FileMark> find(String name) {
        return Optional.ofNullable(marks.get(name));
    }

    void update(String name, FileMark mark) {
        forget(name);
        marks.put(name, mark);
        hashedRows += mark.hashes().size();
    }

    /** As {@link #update}, for rows that this run has sent, which also counts for the file's copies. */
    void advance(String name, FileMark mark) {
        update(name, mark);
        for (Copy copy : copiesByOriginal.getOrDefault(name, List.of())) {
            if (mark.rows() > copy.mark().rows()) {
                update(copy.name(), copy.mark());
            } else if (mark.rest() != FileMark.Rest.UNREAD
                    || mark.rows() == copy.mark().rows()) {
                FileMark.Rest rest =
                        mark.rows() == copy.mark().rows() ? copy.mark().rest() : mark.rest();
                update(
                        copy.name(),
                        mark.with(copy.mark().seen().orElseThrow(), rest)
                                .asCopy(true)
                                .withoutHashes());
            }
        }
    }

    /** Gives a copy its mark when the original's has come as far. */
    void follow(String original, String copy, FileMark mark) {
        copiesByOriginal.computeIfAbsent(original, first -> new ArrayList<>()).add(new Copy(copy, mark));
    }

    void forget(String name) {
        FileMark old = marks.remove(name);
        hashedRows -= old == null ? 0 : old.hashes().size();
    }

    void forgetAll() {
        marks.clear();
        copiesByOriginal.clear();
        hashedRows = 0;
    }

    /** Where the rows' hashes are too many, those of the files that were read first go. */
    void remember(ObjectNode bookmark) {
        ObjectNode files = bookmark.putObject("files");
        for (Map.Entry<String, FileMark> file : marks.entrySet()) {
            if (hashedRows > RowHashes.MAX_ROWS) {
                hashedRows -= file.getValue().hashes().size();
                file.setValue(file.getValue().withoutHashes());
            }
            files.set(file.getKey(), file.getValue().toJson());
        }
    }

    /** The marks of the files that gave rows, and are not among these. */
    Map<String, FileMark> vacated(List<DataFile> files) {
        Map<String, FileMark> vacated = new LinkedHashMap<>(marks);
        files.forEach(file -> vacated.remove(file.name()));
        vacated.values().removeIf(mark -> mark.rows() == 0);
        return vacated;
    }

    /** As {@link #vacated}, without those whose rows one of the files has too. */
    Map<String, FileMark> gone(List<DataFile> files) {
        Set<Long> present = files.stream()
                .flatMap(file -> find(file.name())
                        .filter(mark -> mark.copy() || file.fileName().gzipped())
                        .stream())
                .map(FileMark::content)
                .collect(Collectors.toSet());
        Map<String, FileMark> gone = vacated(files);
        gone.values().removeIf(mark -> mark.copy() || present.contains(mark.content()));
        return gone;
    }
}
