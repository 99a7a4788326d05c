package dev.singer4j.csv;

import dev.singer4j.cli.Log;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Logs what the tap guessed or passed over, without repeating itself for each of thousands of files. */
final class Notes {
    private static final int MAX_EXAMPLES = 20;

    private final Log log;
    private final Set<String> guesses = new HashSet<>();
    private final Map<String, Integer> examples = new HashMap<>();

    Notes(Log log) {
        this.log = log;
    }

    /** Logged for the first file that it holds for. */
    void guess(DataFile file, String guess) {
        once(file, guess, log::info);
    }

    /** As {@link #guess}, for one that leaves something out. */
    void doubt(DataFile file, String guess) {
        once(file, guess, log::warn);
    }

    private void once(DataFile file, String guess, Consumer<String> level) {
        if (guesses.add(file.source().entry().get(Source.ENTITY) + guess)) {
            level.accept(file + ": " + guess + ".");
        }
    }

    /** The first few of each topic are warnings, and the rest show with --debug. */
    void example(String topic, String message) {
        if (examples.merge(topic, 1, Integer::sum) <= MAX_EXAMPLES) {
            log.warn(message);
        } else {
            log.debug(message);
        }
    }

    void warn(String message) {
        log.warn(message);
    }
}
