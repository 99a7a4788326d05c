package dev.singer4j.check;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.protocol.BatchFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Reads the JSON Lines files, gzipped or not, in a folder and those below it. */
record FolderReadBack(Path folder) implements ReadBack {
    @Override
    public List<ObjectNode> rows(String word) {
        // A check reads back only after a load has succeeded, which would have made the folder.
        if (!Files.isDirectory(folder)) {
            throw new ConfigException("The folder " + folder
                    + " does not exist after a load; give --read-back the folder that the target writes to.");
        }
        List<ObjectNode> rows = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                if (folder.relativize(file)
                        .toString()
                        .toLowerCase(Locale.ROOT)
                        .matches("(?s).*" + word + ".*\\.(nd)?jsonl?(\\.gz)?")) {
                    try (InputStream in = BatchFiles.open(file)) {
                        rows.addAll(StoredRows.read(in));
                    }
                }
            }
        } catch (IOException e) {
            throw ExternalException.of("read back " + folder, e);
        }
        return rows;
    }
}
