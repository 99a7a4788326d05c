package dev.singer4j.http;

import dev.singer4j.protocol.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Fills the placeholders in a request.
 *
 * @hidden
 */
public final class Templates {
    static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]+)}");

    private static final Pattern FIELD_BEFORE = Pattern.compile("(?s).*[\\w)]\\s*");

    private Templates() {}

    /** A copy in which each text and each field's name is filled. A field whose text becomes null is left out. */
    public static JsonNode fill(JsonNode template, Function<String, JsonNode> filler) {
        if (template.isObject()) {
            ObjectNode object = Json.object();
            template.forEachEntry((name, inner) -> {
                JsonNode filled = fill(inner, filler);
                if (inner.isNull() || !filled.isNull()) {
                    object.set(filler.apply(name).asString(), filled);
                }
            });
            return object;
        }
        if (template.isArray()) {
            return Json.array()
                    .addAll(template.valueStream()
                            .map(element -> fill(element, filler))
                            .toList());
        }
        return template.isString() ? filler.apply(template.stringValue()) : template;
    }

    /** Puts a partition's fields for their {@code {name}} in the query, the headers and the body. Other braces stay. */
    static Request fill(Request template, ObjectNode partition) {
        Function<String, JsonNode> filler = text -> fillText(text, partition);
        Request request = new Request(
                template.path(),
                template.query(),
                template.headers(),
                template.body().map(body -> fill(body, filler)),
                template.form());
        for (Map.Entry<String, List<String>> parameter : template.query().entrySet()) {
            request = request.withQuery(
                    parameter.getKey(),
                    parameter.getValue().stream()
                            .map(filler)
                            .flatMap(value -> Request.texts(value).stream())
                            .toList());
        }
        for (Map.Entry<String, String> header : template.headers().entrySet()) {
            request = request.withHeader(header.getKey(), asText(filler.apply(header.getValue())));
        }
        return request;
    }

    /** A text that is only a placeholder takes its value's type. */
    private static JsonNode fillText(String text, ObjectNode partition) {
        Matcher matcher = PLACEHOLDER.matcher(text);
        if (matcher.matches() && partition.has(matcher.group(1))) {
            return partition.get(matcher.group(1));
        }
        return StringNode.valueOf(matcher.reset()
                .replaceAll(found -> Matcher.quoteReplacement(
                        partition.has(found.group(1)) && !isSelection(text, found)
                                ? asText(partition.get(found.group(1)))
                                : found.group())));
    }

    private static String asText(JsonNode value) {
        return String.join(",", Request.texts(value));
    }

    /** In GraphQL, the {@code {id}} of {@code {orders{id}}} selects a field. */
    private static boolean isSelection(String text, MatchResult found) {
        String before = text.substring(0, found.start());
        return count(before, '{') > count(before, '}')
                && count(before, '"') % 2 == 0
                && FIELD_BEFORE.matcher(before).matches();
    }

    private static long count(String text, char sign) {
        return text.chars().filter(c -> c == sign).count();
    }
}
