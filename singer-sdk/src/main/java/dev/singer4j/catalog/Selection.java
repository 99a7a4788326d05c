package dev.singer4j.catalog;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The fields that a catalog leaves out of one stream, at any depth. A list shares its place with its elements. Any thread may use it.
 *
 * @hidden
 */
public final class Selection {
    /** Sent unless it is excluded by name, since a deleted row would otherwise come out as a live one. */
    public static final String DELETED_AT = "_sdc_deleted_at";

    /** An object's keys may be data, and then never repeat. */
    private static final int MOST_REMEMBERED = 20_000;

    /**
     * What a catalog's entry says.
     *
     * @param listed its schema
     * @param picks whether it lists the fields that are wanted, so that nobody has agreed to others
     */
    record Rules(FieldType listed, Set<List<String>> deselected, FieldPatterns patterns, boolean picks) {}

    private final Rules rules;
    private final Set<String> needed;
    private final Set<String> wanted;
    private final boolean everything;
    private final Field root;
    private final AtomicInteger remembered = new AtomicInteger();

    /** Both sets hold dotted paths. The {@code needed} are always sent, and the {@code wanted} unless they are excluded. */
    Selection(Rules rules, Set<String> needed, Set<String> wanted) {
        this.rules = rules;
        this.needed = needed;
        this.wanted = wanted;
        everything = rules.deselected().isEmpty() && !rules.patterns().narrows();
        root = new Field();
    }

    public static Selection everything() {
        return new Selection(
                new Rules(FieldType.ANY, Set.of(), new FieldPatterns(Json.array()), false), Set.of(), Set.of());
    }

    public boolean isEverything() {
        return everything;
    }

    public FieldPatterns patterns() {
        return rules.patterns();
    }

    /** This selection for a stream that cannot do without these fields. Throws if a pattern excludes one. */
    public Selection needing(String stream, Collection<String> paths) {
        for (String path : paths) {
            rules.patterns().exclusionOf(path).ifPresent(pattern -> {
                throw cannotExclude(pattern.text(), stream, path);
            });
        }
        return new Selection(rules, union(needed, paths), wanted);
    }

    public static ConfigException cannotExclude(String pattern, String stream, String path) {
        return new ConfigException("Setting 'select' has the pattern '" + pattern + "', but '" + stream
                + "' cannot do without '" + path + "'; hash or drop it with stream_maps.");
    }

    /** This selection with the fields that a tap's SCHEMA adds to its catalog, such as {@code _sdc_lsn}, unless they are excluded. */
    public Selection allowing(FieldType announced) {
        return new Selection(rules, needed, union(wanted, announced.fields().keySet()));
    }

    private static Set<String> union(Collection<String> first, Collection<String> second) {
        return Stream.concat(first.stream(), second.stream()).collect(Collectors.toSet());
    }

    /** The type without the deselected fields. It keeps those that a catalog of wanted fields merely lacks. */
    public FieldType apply(FieldType type) {
        return isEverything() ? type : root.apply(type);
    }

    /** Whether a top-level field is dropped because the catalog lists the wanted fields, and lacks it. */
    public boolean lacks(String field) {
        return root.inner(field).unlisted;
    }

    /** A copy of the record without the deselected fields. The paths of those that it {@link #lacks} go to {@code unlisted}. */
    public ObjectNode apply(ObjectNode record, Consumer<String> unlisted) {
        return (ObjectNode) root.apply(record, unlisted);
    }

    /** What is decided for one place in the records. */
    private final class Field {
        private final List<String> steps;
        private final String path;
        private final @Nullable FieldType listed;
        private final Map<String, Field> inner = new ConcurrentHashMap<>();

        /** Whether a pattern includes it, or a field around it. */
        private final boolean included;

        private final boolean excluded;
        private final boolean unlisted;

        /** Whether it is sent whatever it holds. If not, it is sent only as the way to fields inside it. */
        private final boolean sent;

        private final boolean onTheWay;

        Field() {
            steps = List.of();
            path = "";
            listed = rules.listed();
            included = false;
            excluded = false;
            unlisted = false;
            sent = true;
            onTheWay = true;
        }

        Field(Field outer, String name) {
            steps = Stream.concat(outer.steps.stream(), Stream.of(name)).toList();
            path = String.join(".", steps);
            Map<String, FieldType> siblings = outer.listedFields();
            listed = siblings == null ? null : siblings.get(name);
            FieldPatterns patterns = rules.patterns();
            boolean isNeeded = needed.contains(path);
            boolean holdsNeeded = needed.stream().anyMatch(other -> other.startsWith(path + "."));
            included =
                    isNeeded || outer.included || patterns.includes(path) || (listed == null && wanted.contains(path));
            excluded = !isNeeded
                    && (outer.excluded
                            || rules.deselected().contains(steps)
                            || (listed == null && patterns.exclusionOf(path).isPresent()));
            unlisted = rules.picks() && siblings != null && listed == null && !excluded && !isNeeded && !holdsNeeded;
            sent = !excluded && !unlisted && (included || listed != null);
            onTheWay = holdsNeeded || (!excluded && patterns.leadsThrough(path));
        }

        private @Nullable Map<String, FieldType> listedFields() {
            FieldType type = listed;
            while (type != null && type.properties() == null) {
                type = type.items();
            }
            return type == null ? null : type.properties();
        }

        Field inner(String name) {
            Field field = inner.get(name);
            if (field == null) {
                field = new Field(this, name);
                if (remembered.get() < MOST_REMEMBERED && inner.putIfAbsent(name, field) == null) {
                    remembered.incrementAndGet();
                }
            }
            return field;
        }

        FieldType apply(FieldType type) {
            Map<String, FieldType> properties = null;
            if (type.properties() != null) {
                properties = new LinkedHashMap<>();
                for (Map.Entry<String, FieldType> entry : type.fields().entrySet()) {
                    Field field = inner(entry.getKey());
                    FieldType kept = field.unlisted ? entry.getValue() : field.apply(entry.getValue());
                    if (field.sent || field.unlisted || field.onTheWay || hasFields(kept)) {
                        properties.put(entry.getKey(), kept);
                    }
                }
            }
            return new FieldType(
                    type.kinds(),
                    type.open(),
                    type.nullable(),
                    properties,
                    type.items() == null ? null : apply(type.items()),
                    type.digits());
        }

        JsonNode apply(JsonNode value, Consumer<String> dropped) {
            if (value.isArray()) {
                ArrayNode elements = Json.array();
                for (JsonNode element : value) {
                    if (sent || element.isContainer()) {
                        elements.add(apply(element, dropped));
                    }
                }
                return elements;
            }
            if (!value.isObject()) {
                return value;
            }
            ObjectNode kept = Json.object();
            value.forEachEntry((name, content) -> {
                Field field = inner(name);
                if (field.unlisted) {
                    dropped.accept(field.path);
                } else if (field.sent) {
                    kept.set(name, field.apply(content, dropped));
                } else if (content.isContainer() && (field.onTheWay || !field.excluded)) {
                    JsonNode rest = field.apply(content, dropped);
                    if (field.onTheWay || hasFields(rest)) {
                        kept.set(name, rest);
                    }
                }
            });
            return kept;
        }
    }

    private static boolean hasFields(FieldType type) {
        return !type.fields().isEmpty() || (type.items() != null && hasFields(type.items()));
    }

    private static boolean hasFields(JsonNode value) {
        return value.isObject() ? !value.isEmpty() : value.valueStream().anyMatch(Selection::hasFields);
    }
}
