package dev.singer4j.spark;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Spelling;
import dev.singer4j.pipeline.Command;
import dev.singer4j.protocol.Json;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * A reader's options. Spark prints them and sends them to executors, so they only say where the settings are.
 *
 * @param tap the name or class of an SDK tap, unless there is a command
 * @param parents streams that have to be selected too, and whose records are passed over
 */
record Options(
        @Nullable String tap,
        List<String> command,
        List<String> capabilities,
        @Nullable String config,
        String stream,
        List<String> parents,
        @Nullable String replicationKey,
        @Nullable Integer shards,
        @Nullable String types,
        @Nullable String rescueColumn)
        implements Serializable {

    private static final List<String> KEYS = List.of(
            "tap",
            "command",
            "capabilities",
            "config",
            "stream",
            "parents",
            "replication_key",
            "shards",
            "types",
            "rescue_column");

    /** Each shard repeats some work, such as a table scan, and has a rate limit of its own. */
    private static final int MOST_SHARDS_BY_DEFAULT = 8;

    static Options of(CaseInsensitiveStringMap given) {
        for (String key : given.keySet()) {
            if (!KEYS.contains(key)) {
                throw new ConfigException("The source singer has no option '" + key + "'; "
                        + Spelling.suggestion(key, KEYS)
                                .orElse("the tap's own settings go in the file that the option 'config' names."));
            }
        }
        if (given.containsKey("tap") == given.containsKey("command")) {
            throw new ConfigException("Give either the option 'tap', for a singer4j tap, or 'command', for any other.");
        }
        Options options = new Options(
                given.get("tap"),
                list(given, "command"),
                list(given, "capabilities"),
                given.get("config"),
                given.getOrDefault("stream", ""),
                list(given, "parents"),
                given.get("replication_key"),
                given.containsKey("shards") ? shards(given.get("shards")) : null,
                given.get("types"),
                given.get("rescue_column"));
        if (options.isCommand() && options.shards != null && options.shards > 1) {
            throw new ConfigException("A command runs as one task; remove the option 'shards'.");
        }
        return options;
    }

    private static int shards(String text) {
        if (!text.matches("[1-9]\\d{0,3}")) {
            throw new ConfigException("The option 'shards' must be a whole number from 1 to 9999.");
        }
        return Integer.parseInt(text);
    }

    /** One word, or a JSON list of them. */
    private static List<String> list(CaseInsensitiveStringMap given, String key) {
        String text = given.get(key);
        if (text == null || !text.stripLeading().startsWith("[")) {
            return text == null ? List.of() : List.of(text);
        }
        String problem;
        try {
            JsonNode words = Json.parse(text);
            if (!words.isEmpty() && words.valueStream().allMatch(JsonNode::isString)) {
                return List.copyOf(Json.texts(words));
            }
            problem = "is empty or holds something other than text";
        } catch (JacksonException e) {
            problem = Json.describe(e);
        }
        throw new ConfigException(
                "The option '" + key + "' " + problem + "; give one word, or a list such as [\"a\", \"b\"].");
    }

    boolean isCommand() {
        return tap == null;
    }

    String tapName() {
        return tap == null ? new Command(command, Json.object(), Optional.empty()).name() : tap;
    }

    /** The number of tasks. Only the driver may ask. */
    int shardCount() {
        if (shards != null) {
            return shards;
        }
        return isCommand()
                ? 1
                : Math.min(
                        MOST_SHARDS_BY_DEFAULT,
                        SparkSession.active().sparkContext().defaultParallelism());
    }
}
