package dev.singer4j.rest;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The {@code {resources.parent.field}} and {@code {incremental.start_value}} in a request. Other braces, as in GraphQL, stay. */
final class Placeholders {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{((?:resources|incremental)\\.[^{}\\s]+)}");

    private Placeholders() {}

    static Stream<String> in(JsonNode template) {
        return template.isString()
                ? PLACEHOLDER.matcher(template.stringValue()).results().map(found -> found.group(1))
                : template.valueStream().flatMap(Placeholders::in);
    }

    /** A text that is only a placeholder takes its value's type, and its field is left out if there is no value. */
    static JsonNode fill(JsonNode template, Function<String, JsonNode> values) {
        if (template.isObject()) {
            ObjectNode object = Json.object();
            template.forEachEntry((name, inner) -> {
                JsonNode filled = fill(inner, values);
                if (inner.isNull() || !filled.isNull()) {
                    object.set(name, filled);
                }
            });
            return object;
        }
        if (!template.isString()) {
            return template.isArray()
                    ? Json.array()
                            .addAll(template.valueStream()
                                    .map(element -> fill(element, values))
                                    .toList())
                    : template;
        }
        Matcher matcher = PLACEHOLDER.matcher(template.stringValue());
        if (matcher.matches()) {
            return values.apply(matcher.group(1));
        }
        return StringNode.valueOf(matcher.reset().replaceAll(found -> {
            JsonNode value = values.apply(found.group(1));
            if (Json.isAbsent(value)) {
                throw new ConfigException(
                        "There is no value for " + found.group() + " in this run; set initial_value or end_value.");
            }
            return Matcher.quoteReplacement(value.asString());
        }));
    }
}
