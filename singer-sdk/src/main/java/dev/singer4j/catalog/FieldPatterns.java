package dev.singer4j.catalog;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * A pipeline's {@code select} as it holds for one stream. It travels in the catalog, and decides on the fields that the catalog
 * does not list. Any thread may use it.
 *
 * @hidden
 */
public final class FieldPatterns {
    /** The key in a stream's metadata. */
    public static final String KEY = "x-singer4j-select";

    /**
     * One pattern.
     *
     * @param text as the user wrote it
     * @param field a glob for a dotted path
     * @param candidates the streams whose records may yet match it, or 0 if a listed field does
     * @hidden
     */
    public record Pattern(String text, boolean excludes, String field, int candidates) {
        public boolean isWholeStream() {
            return field.equals("*");
        }
    }

    private final List<Pattern> patterns;
    private final Set<Pattern> unconfirmed = ConcurrentHashMap.newKeySet();
    private volatile boolean seenFields;

    FieldPatterns(JsonNode json) {
        patterns = json.valueStream()
                .map(item -> new Pattern(
                        item.path("pattern").stringValue(""),
                        item.path("excludes").booleanValue(false),
                        item.path("field").stringValue(""),
                        item.path("candidates").intValue(0)))
                .toList();
        patterns.stream().filter(pattern -> pattern.candidates() > 0).forEach(unconfirmed::add);
    }

    public static ArrayNode toJson(List<Pattern> patterns) {
        ArrayNode json = Json.array();
        patterns.forEach(pattern -> json.addObject()
                .put("pattern", pattern.text())
                .put("excludes", pattern.excludes())
                .put("field", pattern.field())
                .put("candidates", pattern.candidates()));
        return json;
    }

    boolean isEmpty() {
        return patterns.isEmpty();
    }

    boolean narrows() {
        return !patterns.stream().allMatch(Pattern::isWholeStream);
    }

    boolean includes(String path) {
        return patterns.isEmpty() || find(false, path).isPresent();
    }

    Optional<Pattern> exclusionOf(String path) {
        return find(true, path);
    }

    private Optional<Pattern> find(boolean excludes, String path) {
        return patterns.stream()
                .filter(pattern -> pattern.excludes() == excludes && Names.matches(pattern.field(), path))
                .findFirst();
    }

    /** Whether a pattern names fields inside this one. */
    boolean leadsThrough(String path) {
        return patterns.stream()
                .filter(pattern -> !pattern.excludes())
                .map(Pattern::field)
                .anyMatch(glob -> IntStream.range(0, glob.length())
                        .anyMatch(i -> glob.charAt(i) == '.' && Names.matches(glob.substring(0, i), path)));
    }

    /** Confirms the patterns that match a field of this type. */
    public void confirmBy(FieldType type) {
        seenFields = seenFields || !type.fields().isEmpty();
        confirmBy(type, "");
    }

    public boolean hasSeenFields() {
        return seenFields;
    }

    private void confirmBy(FieldType type, String prefix) {
        if (type.items() != null) {
            confirmBy(type.items(), prefix);
        }
        type.fields().forEach((name, field) -> {
            unconfirmed.removeIf(pattern -> Names.matches(pattern.field(), prefix + name));
            confirmBy(field, prefix + name + ".");
        });
    }

    /** The patterns that no field has matched so far, and that may therefore be misspelt. */
    public List<Pattern> unconfirmed() {
        return patterns.stream().filter(unconfirmed::contains).toList();
    }
}
