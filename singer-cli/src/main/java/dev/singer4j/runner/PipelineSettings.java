package dev.singer4j.runner;

import dev.singer4j.config.Setting;
import dev.singer4j.mapping.StreamMaps;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code singer.yml} may hold. */
final class PipelineSettings {
    private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|[^\\s'\"])++");
    private static final Pattern SPAN = Pattern.compile("(\\d{1,9}) *(d|h|m|s)[a-z]* *");

    /** A connector as the user names it: a bare name may be one of ours, and a list is always a command. */
    record Executable(List<String> words, boolean mayBeOurs) {}

    static final Setting<Executable> TAP = executable("tap", "One of ours by name, or any command as a text or a list.")
            .required();
    static final Setting<ObjectNode> TAP_CONFIG =
            settings("tap_config", "Its settings, or the name of a JSON or YAML file that holds them.");
    static final Setting<Executable> TARGET = executable("target", "As `tap`.").required();
    static final Setting<ObjectNode> TARGET_CONFIG = settings("target_config", "As `tap_config`.");
    static final Setting<List<String>> SELECT =
            Setting.names("select", "Patterns such as `orders.*` and `!orders.customer`.");
    static final Setting<ObjectNode> METADATA = Setting.object(
            "metadata", "Catalog metadata by stream, such as `{orders: {replication-key: updated_at}}`.");
    static final Setting<List<String>> CAPABILITIES =
            Setting.names("capabilities", "Which of `discover`, `catalog`, `properties` and `state` a command has.");
    static final Setting<Duration> FRESHNESS = span("freshness", "How old the last good run may be.");
    static final Setting<Integer> RETRIES =
            Setting.integer("retries", "How often to try again.", 0, 100).withDefault(0);
    static final Setting<Duration> TIMEOUT = span("timeout", "The time limit of a run.");
    static final Setting<String> WEBHOOK = Setting.text(
                    "webhook", "A Slack-compatible URL that hears of failures, notices, drift and rejects.")
            .secret()
            .map(url -> {
                if (!url.matches("(?is)https?://.+")) {
                    throw new IllegalArgumentException("must be a URL");
                }
                return url;
            });

    static final List<Setting<?>> ALL = List.of(
            TAP,
            TAP_CONFIG,
            TARGET,
            TARGET_CONFIG,
            SELECT,
            METADATA,
            StreamMaps.RULES,
            StreamMaps.CONSTANTS,
            CAPABILITIES,
            FRESHNESS,
            RETRIES,
            TIMEOUT,
            WEBHOOK);

    private PipelineSettings() {}

    private static Setting<Executable> executable(String key, String description) {
        return Setting.json(key, "string", description, value -> {
            List<String> words = value.isString()
                    ? WORD.matcher(value.stringValue())
                            .results()
                            .map(word -> word.group().replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"))
                            .toList()
                    : value.valueStream()
                            .filter(JsonNode::isValueNode)
                            .map(JsonNode::asString)
                            .toList();
            boolean whole = value.isString()
                    ? WORD.matcher(value.stringValue()).replaceAll("").isBlank()
                    : value.isArray() && words.size() == value.size();
            if (words.isEmpty() || !whole) {
                throw new IllegalArgumentException(
                        "must be a name, a command with its quotes closed, or a list of words");
            }
            return new Executable(words, value.isString() && words.size() == 1);
        });
    }

    private static Setting<ObjectNode> settings(String key, String description) {
        return Setting.object(key, description).withDefault(Map.of());
    }

    private static Setting<Duration> span(String key, String description) {
        return Setting.text(key, description).map(PipelineSettings::span);
    }

    /** Reads a time such as {@code 26h} or {@code 1h30m}. A bare number is seconds. */
    static Duration span(String given) {
        String text = given.strip().toLowerCase(Locale.ROOT).replaceFirst("^\\d+$", "$0s");
        if (text.isEmpty() || !SPAN.matcher(text).replaceAll("").isEmpty() || text.matches(".*\\d *(ms|mil|mo).*")) {
            throw new IllegalArgumentException("must be a time such as 90s, 15m, 26h or 7d");
        }
        return SPAN.matcher(text)
                .results()
                .map(part -> Duration.parse((part.group(2).equals("d") ? "P" : "PT") + part.group(1) + part.group(2)))
                .reduce(Duration.ZERO, Duration::plus);
    }
}
