package dev.singer4j.csv;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Matches files to the marks of names that no longer hold their rows. Equal rows are not enough, since two days' files
 * may have them: the file must also have kept its time, or have kept its inode and grown.
 */
final class Renames {
    /** Unpacked files may all share one time, and each try reads the file. */
    private static final int MAX_TRIES = 8;

    private final Map<String, FileMark> vacated;
    private final Map<List<Long>, List<String>> byClue = new HashMap<>();
    private final Set<String> taken = new HashSet<>();

    Renames(Map<String, FileMark> vacated) {
        this.vacated = vacated;
        vacated.forEach((name, mark) -> mark.whole().ifPresent(whole -> {
            for (List<Long> clue : clues(whole.modified(), whole.checksum(), whole.inode())) {
                byClue.computeIfAbsent(clue, first -> new ArrayList<>()).add(name);
            }
        }));
    }

    /** The surest comes first. */
    private static List<List<Long>> clues(long modified, long checksum, long inode) {
        return List.of(List.of(0L, modified, checksum), List.of(1L, inode), List.of(2L, modified));
    }

    /** Where to take up a file that starts with the rows of a vacated mark. */
    Optional<FileStart> takeOver(ParsedFile parsed, long checksum) {
        DataFile file = parsed.file;
        long modified = FileMark.Whole.micros(file.modified());
        List<String> candidates = clues(modified, checksum, file.inode()).stream()
                .flatMap(clue -> byClue.getOrDefault(clue, List.of()).stream())
                .filter(name -> !name.equals(file.name()) && !taken.contains(name))
                .distinct()
                .limit(MAX_TRIES)
                .toList();
        for (String name : candidates) {
            FileMark mark = requireNonNull(vacated.get(name));
            FileMark.Whole before = mark.whole().orElseThrow();
            if (before.modified() == modified || (file.inode() != 0 && file.size() > before.size())) {
                FileStart start = start(parsed, mark);
                if (!start.rewritten()) {
                    taken.add(name);
                    return Optional.of(start);
                }
            }
        }
        return Optional.empty();
    }

    private static FileStart start(ParsedFile parsed, FileMark mark) {
        try {
            return FileStart.of(parsed, mark);
        } catch (IOException e) {
            throw parsed.file.unreadable(e);
        }
    }

    /** The names whose marks have been taken over. */
    Set<String> taken() {
        return taken;
    }
}
