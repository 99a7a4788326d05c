package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Notice;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lists the files of all an entity's entries. */
final class EntityFiles {
    private EntityFiles() {}

    /** A file that two entries cover is the first one's, unless they name different sheets of it. */
    static List<DataFile> find(String entity, List<Source> sources, Stores stores, boolean firstRun, Notes notes) {
        Map<String, DataFile> files = new LinkedHashMap<>();
        Set<String> names = new HashSet<>();
        for (Source source : sources) {
            List<DataFile> found = FileFinder.find(source, stores.of(source), sources.size() > 1, notes);
            if (found.stream().allMatch(DataFile::isOutsidePath)) {
                reportNothing(entity, source.location(), firstRun, notes);
            }
            for (DataFile file : found) {
                String identity = file.stored().identity()
                        + FileName.SHEET_MARK
                        + file.fileName().sheet();
                DataFile first = files.get(identity);
                if (first != null && first.isOutsidePath() && !file.isOutsidePath()) {
                    files.remove(identity);
                    names.remove(first.name());
                }
                if (files.putIfAbsent(identity, file) == null && !names.add(file.name())) {
                    throw new ConfigException("'" + entity + "' has " + file
                            + " at two endpoints, which its state cannot tell apart; make them two entities.");
                }
            }
        }
        return List.copyOf(files.values());
    }

    /** An inbox is often empty, but a folder that is not there leaves the table stale. */
    private static void reportNothing(String entity, Location location, boolean firstRun, Notes notes) {
        String nothing = "The path " + location + " of '" + entity + "' matches no file";
        if (firstRun) {
            throw new ConfigException(nothing + "; check it, and the folder that the tap is run from.");
        }
        notes.notice(
                FileFinder.lacksFolder(location) ? Notice.Kind.INCOMPLETE : Notice.Kind.STALLED_SOURCE,
                0,
                nothing + ", so nothing new is loaded from it.",
                "If it should have files, check that it is mounted.");
    }
}
