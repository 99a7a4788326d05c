package dev.singer4j.csv;

import dev.singer4j.schema.ContentHash;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds, for a new file, a file that is still there and has its rows too. */
final class Copies {
    /**
     * The rows that a file shares with another, from the first on.
     *
     * @param isLonger whether it has more after them
     * @param isSure whether the names leave no doubt that they are the same rows, and not just equal ones
     */
    record Overlap(DataFile original, FileMark shared, boolean isLonger, boolean isSure) {}

    private final Notes notes;
    private final Map<String, List<DataFile>> byFamily = new HashMap<>();
    private final Map<Long, List<DataFile>> byBytes = new HashMap<>();

    Copies(Notes notes) {
        this.notes = notes;
    }

    /** Adds a file that may be an original, with its size and checksum if they are known. */
    void add(DataFile file, Optional<FileMark.Seen> seen) {
        byFamily.computeIfAbsent(file.fileName().family(), first -> new ArrayList<>())
                .add(file);
        seen.ifPresent(known -> byBytes.computeIfAbsent(bytesOf(known), first -> new ArrayList<>())
                .add(file));
    }

    private static long bytesOf(FileMark.Seen seen) {
        return seen.size() << Integer.SIZE | seen.checksum();
    }

    /** {@code except} names a file that cannot be its original. */
    Optional<Overlap> find(FileStart file, String except) {
        FileName name = file.file().fileName();
        Stream<DataFile> relatives = Stream.concat(
                        Stream.of(name.family()), name.unnumbered().map(plain -> name.home() + plain).stream())
                .flatMap(family -> byFamily.getOrDefault(family, List.of()).stream())
                .filter(other -> name.from(other.fileName()) != FileName.Relation.NONE);
        // A log may well start as its rotated file does.
        Stream<DataFile> equal = byBytes.getOrDefault(bytesOf(file.seen()), List.of()).stream()
                .filter(other -> other.fileName().from(name) != FileName.Relation.ROTATED)
                .limit(1);
        return Stream.concat(relatives, equal)
                .filter(other -> !other.name().equals(except) && name.mayBeSheetOf(other.fileName()))
                .distinct()
                .flatMap(other -> compare(file, other).stream())
                .min(Comparator.comparing(Overlap::isLonger)
                        .thenComparing(overlap -> !overlap.isSure())
                        .thenComparingLong(overlap -> -overlap.shared().rows()));
    }

    private Optional<Overlap> compare(FileStart file, DataFile original) {
        ParsedFile copy = file.parsed();
        ParsedFile other = ParsedFile.of(original.fetched(), notes);
        if (copy.layout.hash() != other.layout.hash()) {
            return Optional.empty();
        }
        long content = copy.layout.hash();
        long rows = 0;
        long first = 0;
        boolean varied = false;
        try (Rows these = copy.dataRows(0, 0);
                Rows those = other.dataRows(0, 0)) {
            Row row = these.next();
            Row theirs = those.next();
            for (;
                    row != null && theirs != null && row.hash() == theirs.hash();
                    row = these.next(), theirs = those.next()) {
                first = rows++ == 0 ? row.hash() : first;
                varied |= row.hash() != first;
                content = ContentHash.combine(content, row.hash());
            }
            // A copy that is still being made ends anywhere.
            boolean isCut = row != null
                    && theirs != null
                    && these.next() == null
                    && file.file().endsInsideLine();
            if (rows == 0 || (row != null && theirs != null && !isCut)) {
                return Optional.empty();
            }
            boolean isLonger = row != null && theirs == null;
            FileName name = file.file().fileName();
            // Two shops may send equal files under one name.
            boolean isSure = name.isAtHomeWith(original.fileName())
                    && switch (name.from(original.fileName())) {
                        case SAME, COPY -> !isLonger && (theirs == null || varied);
                        case ROTATED -> !isLonger && varied;
                        case NUMBERED, NONE -> false;
                    };
            FileMark.Rest rest = row == null ? FileMark.Rest.NOTHING : FileMark.Rest.LEFT_OUT;
            FileMark shared = new FileMark(rows, content, Optional.of(file.seen()), rest, true, RowHashes.NONE);
            return Optional.of(new Overlap(original, shared, isLonger, isSure));
        } catch (IOException e) {
            throw file.file().unreadable(e);
        }
    }
}
