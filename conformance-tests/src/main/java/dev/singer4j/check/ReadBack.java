package dev.singer4j.check;

import dev.singer4j.ExternalException;
import dev.singer4j.internal.ChildProcess;
import dev.singer4j.internal.Threads;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.node.ObjectNode;

/** Reads what a target has stored, without that target. */
@FunctionalInterface
public interface ReadBack {

    /**
     * The rows of every table or file whose name holds the word, which is in lower case and occurs in only one stream's
     * name. Called only while the target is not running.
     */
    List<ObjectNode> rows(String word);

    /** Whether the rows are in tables, where a key should be found only once. */
    default boolean hasKeys() {
        return false;
    }

    /** Reads any database whose driver is on the class path. */
    static ReadBack jdbc(String url) {
        return new JdbcReadBack(url);
    }

    /** Reads the JSON Lines files, gzipped or not, in a folder and those below it. */
    static ReadBack folder(Path folder) {
        return new FolderReadBack(folder);
    }

    /** Runs a shell command that prints the rows as JSON Lines. The word is its {@code $1}. */
    static ReadBack command(String script) {
        return word -> {
            List<ObjectNode> rows;
            AtomicReference<String> complaint = new AtomicReference<>("");
            ChildProcess process = new ChildProcess(
                    List.of("sh", "-c", script, "read-back", word), Path.of(""), Map.of(), complaint::set);
            try (process) {
                process.closeStdin();
                Threads.start("singer-check-limit", () -> {
                    if (!process.endsWithin(Duration.ofMinutes(5))) {
                        process.kill();
                    }
                });
                rows = StoredRows.read(process.stdout());
                process.await();
            }
            if (process.await() != 0) {
                throw new ExternalException("The read-back command exited " + process.await()
                        + "; it must also succeed where there are no rows. " + complaint.get());
            }
            return rows;
        };
    }
}
