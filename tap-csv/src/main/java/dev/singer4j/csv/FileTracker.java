package dev.singer4j.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Knows how far each of an entity's files has been read, and so which have something new. */
final class FileTracker {
    /** A file with new rows, and the checksum of all its bytes. */
    record Pending(FileStart start, long checksum) {
        String name() {
            return start.parsed().file.name();
        }
    }

    private final Map<String, FileMark> marks = new LinkedHashMap<>();
    private Renames renames = new Renames(Map.of());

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

    List<Pending> pending(List<DataFile> files, Moves moves, Notes notes) {
        List<Pending> pending = new ArrayList<>();
        for (DataFile listed : files) {
            FileMark mark = marks.getOrDefault(listed.name(), FileMark.START);
            if (mark.whole().filter(whole -> whole.isUntouched(listed)).isPresent()) {
                continue;
            }
            DataFile file = listed.fetched();
            long checksum = file.checksum();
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
        return followRenames(pending, gone(files), moves);
    }

    /** The marks that {@link #pending} found no file for. */
    Renames unclaimed() {
        return renames;
    }

    /** Lets a file that was moved, rotated or compressed take over the mark of the name that no longer holds its rows. */
    private List<Pending> followRenames(List<Pending> pending, List<String> gone, Moves moves) {
        Map<String, FileMark> vacated = new LinkedHashMap<>();
        Stream.concat(
                        gone.stream(),
                        pending.stream()
                                .filter(file -> file.start().rewritten())
                                .map(Pending::name))
                .forEach(name -> vacated.put(name, marks.get(name)));
        renames = new Renames(vacated);
        List<Pending> followed = pending.stream()
                .map(file -> file.start().mark().rows() > 0
                        ? file
                        : renames.takeOver(file.start().parsed(), file.checksum(), moves)
                                .map(start -> new Pending(start, file.checksum()))
                                .orElse(file))
                .toList();
        marks.keySet().removeAll(renames.taken());
        // A checkpoint may come before these files are read, and must already have their marks under the new names.
        followed.stream()
                .filter(file -> file.start().mark().rows() > 0)
                .forEach(file -> marks.put(file.name(), file.start().mark()));
        return followed.stream()
                .map(file -> file.start().rewritten() && renames.taken().contains(file.name())
                        ? new Pending(file.start().asNew(), file.checksum())
                        : file)
                .toList();
    }
}
