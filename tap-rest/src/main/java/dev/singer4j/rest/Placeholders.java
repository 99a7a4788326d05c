package dev.singer4j.rest;

import dev.singer4j.ConfigException;
import dev.singer4j.http.Templates;
import dev.singer4j.protocol.Json;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * The {@code {resources.parent.field}} and {@code {incremental.start_value}} in a request. Other braces, as in GraphQL, stay,
 * unless a text doubles all of them, as dlt asks.
 */
final class Placeholders {
    private static final String PLACEHOLDER = "\\{((?:resources|incremental)\\.[^{}\\s|]+)(\\|escaped)?}";
    private static final Pattern PLAIN = Pattern.compile(PLACEHOLDER);
    private static final Pattern DOUBLED = Pattern.compile("\\{\\{|}}|" + PLACEHOLDER);
    private static final Pattern BRACES = Pattern.compile("\\{[^{}]+}");

    /** Encodes a placeholder's value for a path. */
    interface PathEncoder {
        String encode(String name, JsonNode value, boolean keepsSlashes);
    }

    private Placeholders() {}

    static Stream<String> in(JsonNode template) {
        if (template.isObject()) {
            return template.propertyStream().flatMap(field -> Stream.concat(in(field.getKey()), in(field.getValue())));
        }
        return template.isString()
                ? in(template.stringValue())
                : template.valueStream().flatMap(Placeholders::in);
    }

    private static Stream<String> in(String text) {
        return matcher(text).results().map(found -> found.group(1)).filter(Objects::nonNull);
    }

    /** Braces in a path that nothing will fill. */
    static Optional<String> unknownIn(String path) {
        return BRACES.matcher(matcher(path).replaceAll(""))
                .results()
                .map(MatchResult::group)
                .findFirst();
    }

    private static Matcher matcher(String text) {
        boolean doubled = DOUBLED.matcher(text).replaceAll("").chars().noneMatch(c -> c == '{' || c == '}');
        return (doubled ? DOUBLED : PLAIN).matcher(text);
    }

    /** A text that is only a placeholder takes its value's type, and its field is left out if there is no value. */
    static JsonNode fill(JsonNode template, Function<String, JsonNode> values) {
        return Templates.fill(template, text -> {
            Matcher whole = PLAIN.matcher(text);
            return whole.matches()
                    ? values.apply(whole.group(1))
                    : StringNode.valueOf(replace(text, found -> {
                        JsonNode value = values.apply(found.group(1));
                        if (Json.isAbsent(value)) {
                            throw new ConfigException("There is no value for " + found.group()
                                    + " in this run; set initial_value or end_value.");
                        }
                        return value.asString();
                    }));
        });
    }

    /** A value keeps its slashes, as in dlt, and one that starts the path may be a whole URL. */
    static String fillPath(String template, Function<String, JsonNode> values, PathEncoder encoder) {
        return replace(template, found -> {
            JsonNode value = values.apply(found.group(1));
            boolean escaped = found.group(2) != null;
            return found.start() == 0 && !escaped && value.stringValue("").matches("(?i)https?://.+")
                    ? value.stringValue()
                    : encoder.encode(found.group(1), value, !escaped);
        });
    }

    private static String replace(String text, Function<MatchResult, String> filler) {
        return matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null ? found.group().substring(1) : filler.apply(found)));
    }
}
