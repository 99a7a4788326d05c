package dev.singer4j.csv;

import static java.util.stream.Collectors.joining;

import dev.singer4j.mapping.StreamMaps;
import dev.singer4j.protocol.Notice;
import dev.singer4j.tap.TapContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Tells what the tap guessed or passed over in one entity, without repeating itself for each of thousands of files. */
final class Notes {
    private static final int MAX_EXAMPLES = 20;
    private static final int MAX_QUOTED_CHARS = 400;

    private final String entity;
    private final TapContext context;
    private final Set<String> guesses = new HashSet<>();
    private final Map<String, Integer> examples = new HashMap<>();

    Notes(String entity, TapContext context) {
        this.entity = entity;
        this.context = context;
    }

    /** Logged for the first file that it holds for. */
    void guess(DataFile file, String guess) {
        if (guesses.add(guess)) {
            info(file + ": " + guess + ".");
        }
    }

    /** As {@link #guess}, for one that leaves something out. */
    void doubt(DataFile file, String guess) {
        if (guesses.add(guess)) {
            notice(Notice.Kind.LEFT_OUT, 0, file + ": " + guess + ".", "");
        }
    }

    /** The first few of each topic are warnings, and the rest show with --debug. */
    void example(String topic, String message) {
        if (examples.merge(topic, 1, Integer::sum) <= MAX_EXAMPLES) {
            warn(message);
        } else {
            context.log().debug(message);
        }
    }

    void info(String message) {
        context.log().info(message);
    }

    void warn(String message) {
        context.log().warn(message);
    }

    void notice(Notice.Kind kind, long rows, String detail, String remedy) {
        context.notice(new Notice(kind, entity, rows, detail, remedy));
    }

    /** Whether a stream map may drop or hash a field, whose values must then reach no log. */
    boolean mapsFields() {
        return context.config()
                .find(StreamMaps.RULES)
                .filter(maps -> maps.valueStream().anyMatch(JsonNode::isObject))
                .isPresent();
    }

    /** For rows that are no data, quoting what may be quoted. */
    void leftOut(DataFile file, List<LeftOutRow> rows, String what) {
        boolean onlyLabels = mapsFields();
        String quoted = rows.stream().map(row -> row.quote(onlyLabels)).collect(joining("; "));
        notice(
                Notice.Kind.LEFT_OUT,
                rows.size(),
                "Left out as " + what + ", from line " + rows.get(0).row().line() + " of " + file + ": "
                        + (quoted.length() > MAX_QUOTED_CHARS ? quoted.substring(0, MAX_QUOTED_CHARS) + "..." : quoted)
                        + ".",
                "If that is data, set 'keep_all_rows' and refresh the stream.");
    }

    void waiting(String sign) {
        notice(
                Notice.Kind.WAITING,
                0,
                sign + ", and may still be being written.",
                "It loads when it is complete, or when a later run finds the file unchanged.");
    }
}
