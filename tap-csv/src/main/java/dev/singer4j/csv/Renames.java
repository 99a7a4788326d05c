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
import java.util.stream.Stream;

/**
 * Matches files to the marks of names that no longer hold their rows. Equal rows are not enough, since two days' files
 * may have them: the file must also have kept its time, or have kept its inode and grown. An object keeps neither, so
 * for one with equal bytes the match is only a suspicion.
 */
final class Renames {
    /** Unpacked files may all share one time, and each try reads the file. */
    private static final int MAX_TRIES = 8;

    private enum Sign {
        TIME_AND_CHECKSUM,
        INODE,
        TIME,
        SIZE_AND_CHECKSUM,
        SIZE
    }

    private record Clue(Sign sign, long first, long second) {}

    /** {@code start} is where to take up the file, if it does continue the one of that name. */
    record Match(String name, FileStart start) {}

    private final Map<String, FileMark> vacated;
    private final Map<Clue, List<String>> byClue = new HashMap<>();
    private final Set<String> taken = new HashSet<>();

    Renames(Map<String, FileMark> vacated) {
        this.vacated = vacated;
        vacated.forEach((name, mark) -> mark.whole().ifPresent(whole -> {
            for (Sign sign : Sign.values()) {
                byClue.computeIfAbsent(clue(sign, whole), first -> new ArrayList<>())
                        .add(name);
            }
        }));
    }

    private static Clue clue(Sign sign, FileMark.Whole file) {
        return switch (sign) {
            case TIME_AND_CHECKSUM -> new Clue(sign, file.modified(), file.checksum());
            case INODE -> new Clue(sign, file.inode(), 0);
            case TIME -> new Clue(sign, file.modified(), 0);
            case SIZE_AND_CHECKSUM -> new Clue(sign, file.size(), file.checksum());
            case SIZE -> new Clue(sign, file.size(), 0);
        };
    }

    private Stream<String> candidates(DataFile file, long checksum, Sign... surestFirst) {
        FileMark.Whole whole = FileMark.Whole.of(file, checksum);
        return Stream.of(surestFirst)
                .filter(sign -> sign != Sign.INODE || whole.inode() != 0)
                .flatMap(sign -> byClue.getOrDefault(clue(sign, whole), List.of()).stream())
                .filter(name -> !name.equals(file.name()) && !taken.contains(name))
                .distinct()
                .limit(MAX_TRIES);
    }

    /** Whether its listing alone makes a file worth fetching for {@link #match}. */
    boolean mayMatch(DataFile file) {
        return (file.stored().keepsTime() ? candidates(file, 0, Sign.INODE, Sign.TIME) : candidates(file, 0, Sign.SIZE))
                .findAny()
                .isPresent();
    }

    /** The vacated mark whose rows a file starts with. */
    Optional<Match> match(ParsedFile parsed, long checksum) {
        DataFile file = parsed.file;
        boolean keepsTime = file.stored().keepsTime();
        Stream<String> candidates = keepsTime
                ? candidates(file, checksum, Sign.TIME_AND_CHECKSUM, Sign.INODE, Sign.TIME)
                : candidates(file, checksum, Sign.SIZE_AND_CHECKSUM);
        for (String name : candidates.toList()) {
            FileMark mark = requireNonNull(vacated.get(name));
            FileMark.Whole before = mark.whole().orElseThrow();
            if (!keepsTime || before.modified() == file.stamp().modifiedMicros() || file.size() > before.size()) {
                FileStart start = start(parsed, mark);
                if (!start.rewritten()) {
                    return Optional.of(new Match(name, start));
                }
            }
        }
        return Optional.empty();
    }

    /** Where to take up a file that continues a vacated mark, which no other file can then have. */
    Optional<FileStart> takeOver(ParsedFile parsed, long checksum, Moves moves) {
        Optional<Match> match = match(parsed, checksum)
                .filter(found -> parsed.file.stored().keepsTime() || moves.isRename(parsed.file, found.name()));
        match.ifPresent(found -> taken.add(found.name()));
        return match.map(Match::start);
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
