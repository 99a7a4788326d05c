package dev.singer4j.csv;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Matches files to the marks of names that no longer hold their rows. A file must start with a mark's rows, and that is
 * not enough, since two days' files may have the same: its time, its name or its inode must speak for it too.
 */
final class Renames {
    /** A sender may have left the same few rows under thousands of names. */
    private static final int MAX_NAMES_TRIED = 64;

    /** What speaks for a match, the surest first. */
    enum Sign {
        /** It has the same time, and no more rows. */
        TIME,
        /** Its old name is a log's, or the file was not read to its end. */
        HISTORY,
        /** It has the same name or a copy's. */
        NAME,
        /** Nothing but its rows. */
        ROWS
    }

    record Match(String name, FileMark mark, Sign sign) {}

    private final Map<String, FileMark> vacated;
    private final Map<String, FileStart> successors;
    private final Map<Long, List<String>> byContent = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final long mostRows;

    /** {@code successors} are the files that now have one of those names, and other rows. */
    Renames(Map<String, FileMark> vacated, Map<String, FileStart> successors) {
        this.vacated = vacated;
        this.successors = successors;
        vacated.forEach((name, mark) -> byContent
                .computeIfAbsent(mark.content(), first -> new ArrayList<>())
                .add(name));
        mostRows = vacated.values().stream().mapToLong(FileMark::rows).max().orElse(0);
    }

    /** Whether its listing alone makes a file worth fetching for {@link #matches}. */
    boolean mayMatch(DataFile file) {
        return vacated.entrySet().stream()
                .filter(old -> !taken.contains(old.getKey()))
                .anyMatch(old -> file.fileName().from(FileName.of(old.getKey())) != FileName.Relation.NONE
                        || old.getValue()
                                .seen()
                                .map(seen -> seen.size() == file.size()
                                        || seen.hasInodeOf(file)
                                        || seen.modified() == file.stamp().modifiedMicros())
                                .orElse(true));
    }

    /** The marks, not yet taken, whose rows a file starts with: the surest first, and of those the longest. */
    List<Match> matches(FileStart file) {
        if (taken.size() == vacated.size()) {
            return List.of();
        }
        List<String> names = new ArrayList<>();
        long[] length = {0};
        file.parsed().chain(mostRows + 1, (rows, content) -> {
            names.addAll(byContent.getOrDefault(content, List.of()));
            length[0] = rows;
        });
        List<Match> matches = new ArrayList<>();
        for (int i = names.size() - 1; i >= 0; i--) {
            String name = names.get(i);
            FileMark mark = requireNonNull(vacated.get(name));
            // A total that was left out is no row that the file has gained.
            boolean gained = length[0] > mark.rows() && mark.rest() == FileMark.Rest.NOTHING;
            boolean sameTime = !gained && hasTimeOf(file.file(), mark);
            if (!taken.contains(name)
                    && (sameTime || matches.size() < MAX_NAMES_TRIED)
                    && file.file().fileName().mayBeSheetOf(FileName.of(name))) {
                matches.add(new Match(name, mark, sameTime ? Sign.TIME : sign(file, name, mark, gained)));
            }
        }
        long sentRows = matches.stream()
                .filter(match -> match.sign() != Sign.ROWS)
                .mapToLong(match -> match.mark().rows())
                .max()
                .orElse(0);
        matches.removeIf(match -> match.mark().rows() < sentRows);
        matches.sort(Comparator.comparing(Match::sign));
        return matches;
    }

    /** An object's time is that of its upload, and a server that keeps no times gives 0 for all. */
    private static boolean hasTimeOf(DataFile file, FileMark mark) {
        long time = file.stamp().modifiedMicros();
        return file.stored().keepsTime()
                && time != 0
                && mark.seen().filter(seen -> seen.modified() == time).isPresent();
    }

    /** An inode alone says nothing, since a new file often gets that of one just removed. */
    private Sign sign(FileStart file, String oldName, FileMark mark, boolean gained) {
        FileName name = file.file().fileName();
        FileName old = FileName.of(oldName);
        boolean sameInode =
                mark.seen().filter(seen -> seen.hasInodeOf(file.file())).isPresent();
        boolean packed = name.gzipped() && !old.gzipped();
        FileStart successor = successors.get(oldName);
        // A file that starts as it did has been corrected, and the other is then its backup.
        boolean isReplaced = successor != null && (sameInode || !file.parsed().startsAs(successor.parsed()));
        if (!mark.isFinished()) {
            return Sign.HISTORY;
        }
        return switch (name.from(old)) {
            case SAME -> name.folder().equals(old.folder()) ? Sign.HISTORY : Sign.NAME;
            case COPY -> gained ? Sign.ROWS : Sign.NAME;
            case ROTATED -> Sign.HISTORY;
            case NUMBERED -> sameInode || packed || isReplaced ? Sign.HISTORY : Sign.ROWS;
            case NONE ->
                isReplaced || (name.isRotated() && name.livePath().equals(old.livePath()) && packed)
                        ? Sign.HISTORY
                        : Sign.ROWS;
        };
    }

    /** Whether the mark was still there for a file to take. */
    boolean take(Match match) {
        return taken.add(match.name());
    }

    boolean isTaken(String name) {
        return taken.contains(name);
    }
}
