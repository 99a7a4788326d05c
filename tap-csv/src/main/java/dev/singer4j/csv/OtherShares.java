package dev.singer4j.csv;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a shard remembers of the files that other shards read: enough to tell which have changed, and to notice one that
 * is renamed into its own share.
 */
final class OtherShares {
    private static final String KEY = "other_shards";

    private record Seen(long size, long modified, long version) {
        static Seen of(DataFile file) {
            return new Seen(
                    file.size(), file.stamp().modifiedMicros(), file.stamp().version());
        }

        /** What a rename leaves as it is. */
        Seen lasting(boolean keepsTime) {
            return keepsTime ? new Seen(size, modified, 0) : new Seen(size, 0, version);
        }
    }

    private final Map<String, Seen> now = new LinkedHashMap<>();
    private final Map<Seen, String> vacated = new HashMap<>();
    private final Set<String> changed;

    OtherShares(JsonNode bookmark, List<DataFile> files) {
        files.forEach(file -> now.put(file.name(), Seen.of(file)));
        Map<String, Seen> before = new HashMap<>();
        bookmark.path(KEY).forEachEntry((name, json) -> {
            Seen seen = new Seen(
                    json.path(0).asLong(0), json.path(1).asLong(0), json.path(2).asLong(0));
            before.put(name, seen);
            for (boolean keepsTime : new boolean[] {true, false}) {
                Seen present = now.get(name);
                if (present == null || !present.lasting(keepsTime).equals(seen.lasting(keepsTime))) {
                    vacated.put(seen.lasting(keepsTime), name);
                }
            }
        });
        changed = files.stream()
                .filter(file -> file.stamp().version() == 0 || !Seen.of(file).equals(before.get(file.name())))
                .map(DataFile::name)
                .collect(Collectors.toSet());
    }

    /** Whether a file is another shard's, and is new or may have changed since this shard's last run. */
    boolean hasChanged(DataFile file) {
        return changed.contains(file.name());
    }

    /** The name in another share that one of this shard's files seems to have had. */
    Optional<String> formerName(DataFile file) {
        return Optional.ofNullable(
                vacated.get(Seen.of(file).lasting(file.stored().keepsTime())));
    }

    int size() {
        return now.size();
    }

    void remember(ObjectNode bookmark) {
        if (!now.isEmpty()) {
            ObjectNode files = bookmark.putObject(KEY);
            now.forEach((name, seen) ->
                    files.putArray(name).add(seen.size()).add(seen.modified()).add(seen.version()));
        }
    }
}
