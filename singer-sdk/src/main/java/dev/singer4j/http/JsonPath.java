package dev.singer4j.http;

import static java.util.stream.Collectors.joining;

import dev.singer4j.protocol.Json;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * A path such as {@code data.items} or {@code $.edges[*].node}: JSONPath without filters, slices and descent.
 *
 * @hidden
 */
public final class JsonPath {
    private static final Pattern STEP =
            Pattern.compile("\\G(?:\\.?\\[(?:'([^']*)'|\"([^\"]*)\"|(-?\\d{1,9}|\\*))]|\\.([^.\\[\\]()]+))");

    private static final String SPARE_KEY = "_key";

    private record Step(String name, boolean quoted) {}

    private final String text;
    private final List<Step> steps = new ArrayList<>();

    /** Throws an {@link IllegalArgumentException} for any other JSONPath. An empty path, or {@code $}, is the whole value. */
    public JsonPath(String text) {
        this.text = text;
        String rest = text.matches("\\$([.\\[].*)?") ? text.substring(1) : text.isEmpty() ? "" : "." + text;
        int end = 0;
        for (Matcher step = STEP.matcher(rest); step.find(); end = step.end()) {
            int group = IntStream.rangeClosed(1, 4)
                    .filter(i -> step.group(i) != null)
                    .findFirst()
                    .orElseThrow();
            steps.add(new Step(step.group(group), group <= 2));
        }
        if (end < rest.length()) {
            throw new IllegalArgumentException(
                    "must be a path such as data.items or edges[*].node; filters, slices and '..' are not supported");
        }
    }

    /** The path as names with dots between them, as cursors and parents' fields are given. */
    public String dotted() {
        if (steps.isEmpty() || steps.stream().anyMatch(JsonPath::isWildcard)) {
            throw new IllegalArgumentException("must name one field");
        }
        return steps.stream().map(Step::name).collect(joining("."));
    }

    private static boolean isWildcard(Step step) {
        return !step.quoted() && step.name().equals("*");
    }

    boolean isRoot() {
        return steps.isEmpty();
    }

    /** The value there, or a list of those that a wildcard leads to. Missing if any step finds nothing, unless it is an index. */
    JsonNode in(JsonNode root) {
        return follow(root, 0, Optional.empty());
    }

    boolean startsWithWildcard() {
        return !steps.isEmpty() && isWildcard(steps.get(0));
    }

    /** As {@link #in}, but where a wildcard goes through an object, each record gets the name that it stood under. */
    JsonNode recordsIn(JsonNode root, String keyField) {
        return follow(root, 0, Optional.of(keyField));
    }

    private JsonNode follow(JsonNode value, int index, Optional<String> keyField) {
        if (index == steps.size() || value.isMissingNode()) {
            return value;
        }
        Step step = steps.get(index);
        if (isWildcard(step)) {
            ArrayNode found = Json.array();
            Iterator<String> names = value.propertyNames().iterator();
            for (JsonNode element : value) {
                JsonNode inner = follow(element, index + 1, keyField);
                if (inner.isMissingNode()) {
                    return inner;
                }
                if (value.isObject() && keyField.isPresent()) {
                    String name = names.next();
                    if (isIndexOf(value, inner)) {
                        continue;
                    }
                    inner = inner.isValueNode() && !inner.isNull()
                            ? Json.object().set("value", inner)
                            : inner;
                    keepName(name, inner, keyField.get());
                }
                found.addAll(inner.isArray() ? inner.values() : inner.isNull() ? List.of() : List.of(inner));
            }
            return value.isContainer() ? found : value.isNull() ? value : MissingNode.getInstance();
        }
        if (value.isArray() && step.name().matches("-?\\d{1,9}")) {
            int position = Integer.parseInt(step.name());
            return value.isEmpty()
                    ? NullNode.getInstance()
                    : follow(value.path(position < 0 ? value.size() + position : position), index + 1, keyField);
        }
        // Some APIs have names with dots in them, such as @odata.nextLink.
        String rest =
                steps.subList(index, steps.size()).stream().map(Step::name).collect(joining("."));
        return value.has(rest) ? value.get(rest) : follow(value.path(step.name()), index + 1, keyField);
    }

    /** Some APIs list the ids beside the records that stand under them. */
    private static boolean isIndexOf(JsonNode records, JsonNode member) {
        return member.isArray()
                && !member.isEmpty()
                && member.valueStream().allMatch(id -> id.isValueNode() && records.has(id.asString()));
    }

    /** The name of one record is its key. That of a group of them, or of one with another key, goes to {@code _key}. */
    private static void keepName(String name, JsonNode found, String keyField) {
        for (JsonNode value : found.isArray() ? found.values() : List.of(found)) {
            if (value instanceof ObjectNode record) {
                String field = found.isObject() ? keyField : SPARE_KEY;
                while (record.has(field) && !record.get(field).asString("").equals(name)) {
                    field = field.equals(keyField) ? SPARE_KEY : "_" + field;
                }
                record.putIfAbsent(field, StringNode.valueOf(name));
            }
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
