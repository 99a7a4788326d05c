package dev.singer4j.csv;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a shard remembers of the files that other shards read: enough to tell which have changed, and to notice rows that
 * move from one of them into its own share.
 */
final class OtherShares {
    private static final String KEY = "other_shards";

    /** The checksum is 0 where this shard has not read the file. */
    private record Listed(long size, long modified, long version, long checksum) {
        static Listed of(DataFile file, long checksum) {
            return new Listed(
                    file.size(), file.stamp().modifiedMicros(), file.stamp().version(), checksum);
        }

        /** What a rename leaves as it is. */
        Listed lasting(boolean keepsTime) {
            return keepsTime ? new Listed(size, modified, 0, 0) : new Listed(size, 0, version, 0);
        }

        /** What a copy has too. */
        Listed bytes() {
            return new Listed(size, 0, 0, checksum);
        }
    }

    private final List<DataFile> files;
    private final Map<String, Listed> now = new LinkedHashMap<>();
    private final Map<Listed, String> vacated = new HashMap<>();
    private final Map<String, List<String>> vacatedByLiveName = new HashMap<>();
    private final Set<String> changed = new HashSet<>();

    OtherShares(JsonNode bookmark, List<DataFile> files) {
        this.files = files;
        Map<String, Listed> before = new HashMap<>();
        bookmark.path(KEY)
                .forEachEntry((name, json) -> before.put(
                        name,
                        new Listed(
                                json.path(0).asLong(0),
                                json.path(1).asLong(0),
                                json.path(2).asLong(0),
                                json.path(3).asLong(0))));
        for (DataFile file : files) {
            Listed old = before.get(file.name());
            boolean same = old != null && file.stamp().version() != 0 && old.equals(Listed.of(file, old.checksum()));
            now.put(file.name(), old != null && same ? old : Listed.of(file, 0));
            if (!same) {
                changed.add(file.name());
            }
        }
        before.forEach(this::noteIfVacated);
    }

    private void noteIfVacated(String name, Listed old) {
        Listed present = now.get(name);
        for (boolean keepsTime : new boolean[] {true, false}) {
            if (present == null || !present.lasting(keepsTime).equals(old.lasting(keepsTime))) {
                vacated.put(old.lasting(keepsTime), name);
            }
        }
        if (present == null || !present.lasting(true).equals(old.lasting(true))) {
            vacated.put(old.bytes(), name);
            vacatedByLiveName
                    .computeIfAbsent(FileName.of(name).live(), first -> new ArrayList<>())
                    .add(name);
        }
        if (present == null) {
            // An empty folder may be one that is not mounted, and a moved file may turn up a run later.
            now.put(name, old);
        }
    }

    boolean has(DataFile file) {
        return now.containsKey(file.name());
    }

    /** Whether a file is another shard's, and is new or may have changed since this shard's last run. */
    boolean hasChanged(DataFile file) {
        return changed.contains(file.name());
    }

    void noteChecksum(DataFile file, long checksum) {
        now.computeIfPresent(
                file.name(),
                (name, listed) -> new Listed(listed.size(), listed.modified(), listed.version(), checksum));
    }

    /** The files that one of this shard's may be a copy of. Only local ones of these sizes are read to find out. */
    Map<DataFile, Optional<FileMark.Seen>> originals(Set<Long> sizes) {
        Map<DataFile, Optional<FileMark.Seen>> originals = new LinkedHashMap<>();
        for (DataFile file : files) {
            long known = requireNonNull(now.get(file.name())).checksum();
            boolean isCheap =
                    file.stored().onDisk().isPresent() || file.source().get(Source.INFER_TYPES);
            long checksum = known == 0 && isCheap && sizes.contains(file.size())
                    ? file.fetched().checksum()
                    : known;
            originals.put(file, Optional.of(FileMark.Seen.of(file, checksum)).filter(seen -> checksum != 0));
        }
        return originals;
    }

    /**
     * Decides about a file of this shard that has the rows of another's. Each shard sees the pair, so both must name the
     * same one as the copy.
     */
    boolean readsAsNew(DataFile file, DataFile other, Copies.Overlap overlap, Moves moves) {
        boolean isCopy = file.fileName().isDerived()
                && !other.fileName().isDerived()
                && !file.fileName().isRotated();
        if (isCopy && overlap.isSure()) {
            return false;
        }
        boolean isOriginal = other.fileName().isDerived() && !file.fileName().isDerived();
        if (!(isOriginal && hasChanged(other))) {
            moves.crossedShards(file, other.toString());
        }
        return true;
    }

    /** The name in another share that the rows of one of this shard's new files seem to have had. */
    Optional<String> formerName(FileStart start) {
        DataFile file = start.file();
        Listed listed = Listed.of(file, start.seen().checksum());
        FileName name = file.fileName();
        return Optional.ofNullable(vacated.get(listed.lasting(file.stored().keepsTime())))
                .or(() -> Optional.ofNullable(vacated.get(listed.bytes())))
                .or(() -> Stream.concat(Stream.of(name.live()), name.unnumbered().stream())
                        .flatMap(live -> vacatedByLiveName.getOrDefault(live, List.of()).stream())
                        .filter(old -> name.from(FileName.of(old)) != FileName.Relation.NONE)
                        .findFirst());
    }

    int size() {
        return now.size();
    }

    void remember(ObjectNode bookmark) {
        if (!now.isEmpty()) {
            ObjectNode names = bookmark.putObject(KEY);
            now.forEach((name, file) -> names.putArray(name)
                    .add(file.size())
                    .add(file.modified())
                    .add(file.version())
                    .add(file.checksum()));
        }
    }
}
