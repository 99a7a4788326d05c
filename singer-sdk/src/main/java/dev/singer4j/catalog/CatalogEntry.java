package dev.singer4j.catalog;

import static java.util.stream.Collectors.toSet;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** One stream of a catalog. */
public final class CatalogEntry {
    private static final Map<String, String> ENTRY_KEYS = Map.of(
            "replication-key",
            "replication_key",
            "replication-method",
            "replication_method",
            "table-key-properties",
            "key_properties");

    private static final String UNSAMPLED = "x-singer4j-unsampled";

    private final JsonNode json;
    private final Map<List<String>, JsonNode> metadata = new HashMap<>();

    CatalogEntry(JsonNode json) {
        if (!json.path("tap_stream_id").isString() && !json.path("stream").isString()) {
            throw new ConfigException(
                    "Each stream in the catalog needs a \"tap_stream_id\"; --discover prints a valid catalog.");
        }
        this.json = json;
        for (JsonNode item : json.path("metadata")) {
            metadata.put(Json.texts(item.path("breadcrumb")), item.path("metadata"));
        }
    }

    /**
     * What discovery prints for a stream: everything is selected by default, and keys and cursor cannot be left out.
     *
     * @hidden
     */
    public static CatalogEntry discovered(
            String name, ObjectNode schema, List<String> keys, Optional<String> cursor, boolean incremental) {
        ObjectNode json = Json.object().put("tap_stream_id", name).put("stream", name);
        json.set("key_properties", Json.array(keys));
        cursor.ifPresent(field -> json.put("replication_key", field));
        json.put("replication_method", incremental ? "INCREMENTAL" : "FULL_TABLE")
                .set("schema", schema);
        ArrayNode items = json.putArray("metadata");
        ObjectNode root = addMetadata(items, List.of(), false);
        root.set("table-key-properties", Json.array(keys));
        cursor.ifPresent(field -> root.set("valid-replication-keys", Json.array(List.of(field))));
        for (String field : FieldType.parse(schema).fields().keySet()) {
            addMetadata(items, List.of("properties", field), keys.contains(field) || cursor.equals(Optional.of(field)));
        }
        return new CatalogEntry(json);
    }

    /**
     * An entry that says nothing about its stream, and so overrides nothing.
     *
     * @hidden
     */
    public static CatalogEntry named(String name) {
        return new CatalogEntry(Json.object().put("tap_stream_id", name).put("stream", name));
    }

    /**
     * An entry for a stream whose fields only its records can tell, and which has not been read.
     *
     * @hidden
     */
    public static CatalogEntry unsampled(String name) {
        return named(name).withMetadata(Map.of(List.of(), Json.object().put(UNSAMPLED, true)));
    }

    /**
     * Whether it is {@link #unsampled}.
     *
     * @hidden
     */
    public boolean isUnsampled() {
        return metadata(List.of()).path(UNSAMPLED).booleanValue(false);
    }

    private static ObjectNode addMetadata(ArrayNode items, List<String> breadcrumb, boolean automatic) {
        return items.addObject()
                .set("breadcrumb", Json.array(breadcrumb))
                .putObject("metadata")
                .put("inclusion", automatic ? "automatic" : "available")
                .put("selected-by-default", true);
    }

    /** The key of the stream's bookmark. */
    public String id() {
        return json.path("tap_stream_id").stringValue(json.path("stream").stringValue(""));
    }

    /** The stream's name in messages. */
    public String name() {
        return json.path("stream_alias").stringValue(json.path("stream").stringValue(id()));
    }

    /** The entry's schema, unless it declares no field. */
    public Optional<ObjectNode> schema() {
        return json.path("schema") instanceof ObjectNode schema
                        && !schema.path("properties").isEmpty()
                ? Optional.of(schema)
                : Optional.empty();
    }

    /** Whether the stream is to be read. */
    public boolean selected() {
        JsonNode root = metadata(List.of());
        JsonNode legacy = json.path("schema").path("selected");
        JsonNode explicit = json.path("selected").isBoolean() ? json.get("selected") : legacy;
        return isSelected(root, explicit, metadata.isEmpty());
    }

    /** Empty where the catalog is silent, which differs from an empty list. */
    public Optional<List<String>> keys() {
        JsonNode root = metadata(List.of());
        return Stream.of(
                        root.path("view-key-properties"),
                        json.path("key_properties"),
                        root.path("table-key-properties"))
                .filter(JsonNode::isArray)
                .map(Json::texts)
                .reduce((first, second) -> first.isEmpty() ? second : first);
    }

    /** The field to read incrementally by, if the catalog names one. */
    public Optional<String> replicationKey() {
        return chosen("replication-key", "replication_key");
    }

    /** In upper case, such as {@code INCREMENTAL} or {@code FULL_TABLE}. Empty where the catalog is silent. */
    public Optional<String> replicationMethod() {
        return chosen("replication-method", "replication_method")
                .or(() -> metadata(List.of()).path("forced-replication-method").stringValueOpt())
                .filter(method -> !method.isEmpty())
                .map(method -> method.toUpperCase(Locale.ROOT));
    }

    /** Discovery fills in the entry's key, so a value in the metadata can only be the user's and comes first. */
    private Optional<String> chosen(String metadataKey, String entryKey) {
        return metadata(List.of())
                .path(metadataKey)
                .stringValueOpt()
                .or(() -> json.path(entryKey).stringValueOpt())
                .filter(text -> !text.isEmpty());
    }

    /**
     * A copy with the stream selected or not, in each place where a tap may look.
     *
     * @hidden
     */
    public CatalogEntry withSelected(boolean selected) {
        ObjectNode copy =
                (ObjectNode) withMetadata(Map.of(List.of(), Json.object().put("selected", selected))).json;
        if (copy.get("schema") instanceof ObjectNode schema && (metadata.isEmpty() || schema.has("selected"))) {
            schema.put("selected", selected);
        }
        return new CatalogEntry(copy.put("selected", selected));
    }

    /**
     * This entry, with the stream's own schema if it has none.
     *
     * @hidden
     */
    public CatalogEntry orSchema(Optional<ObjectNode> own) {
        return schema().isPresent() || own.isEmpty()
                ? this
                : new CatalogEntry(((ObjectNode) json).deepCopy().set("schema", own.get()));
    }

    /**
     * A copy with keys set in the metadata of several breadcrumbs. The empty breadcrumb is the stream itself.
     *
     * @hidden
     */
    public CatalogEntry withMetadata(Map<List<String>, ObjectNode> changes) {
        ObjectNode copy = (ObjectNode) json.deepCopy();
        ArrayNode items = copy.get("metadata") instanceof ArrayNode given ? given : copy.putArray("metadata");
        Map<List<String>, ObjectNode> rest = new LinkedHashMap<>(changes);
        for (JsonNode item : items) {
            ObjectNode change = rest.remove(Json.texts(item.path("breadcrumb")));
            if (change != null && item instanceof ObjectNode found) {
                found.withObjectProperty("metadata").setAll(change);
            }
        }
        rest.forEach((breadcrumb, change) ->
                items.addObject().set("breadcrumb", Json.array(breadcrumb)).set("metadata", change.deepCopy()));
        // The Meltano SDK reads these on the entry, and singer-python's family in the metadata.
        changes.getOrDefault(List.of(), Json.object()).forEachEntry((key, value) -> {
            if (ENTRY_KEYS.containsKey(key)) {
                copy.set(ENTRY_KEYS.get(key), value);
            }
        });
        return new CatalogEntry(copy);
    }

    /** What the catalog says of a field, or for an empty breadcrumb of the stream. Missing where it is silent. */
    public JsonNode metadata(List<String> breadcrumb) {
        return metadata.getOrDefault(breadcrumb, MissingNode.getInstance());
    }

    /**
     * The fields that are marked {@code "selected": false}, unless the tap cannot do without them.
     *
     * @hidden
     */
    public Selection deselectedByUser() {
        Stream<List<String>> deselected = metadata.keySet().stream()
                .filter(breadcrumb -> !metadata(breadcrumb).path("selected").booleanValue(true));
        return selection(
                deselected, false, Stream.concat(keys().stream().flatMap(List::stream), replicationKey().stream()));
    }

    /**
     * The fields to send. Those in {@code needed} are sent whatever the catalog says.
     *
     * @hidden
     */
    public Selection selection(Collection<String> needed) {
        Set<List<String>> breadcrumbs = new HashSet<>(metadata.keySet());
        json.path("schema")
                .path("properties")
                .propertyNames()
                .forEach(field -> breadcrumbs.add(List.of("properties", field)));
        breadcrumbs.remove(List.of());
        return selection(
                breadcrumbs.stream()
                        .filter(breadcrumb -> !isSelected(metadata(breadcrumb), selectedInSchema(breadcrumb), true)),
                true,
                needed.stream());
    }

    private JsonNode selectedInSchema(List<String> breadcrumb) {
        JsonNode declared = json.path("schema");
        for (String step : breadcrumb) {
            declared = declared.path(step);
        }
        return declared.path("selected");
    }

    private Selection selection(Stream<List<String>> deselected, boolean dropsUnlisted, Stream<String> needed) {
        Set<List<String>> paths = deselected
                .filter(breadcrumb -> !isAutomatic(breadcrumb))
                .map(CatalogEntry::path)
                .filter(path -> !path.isEmpty())
                .collect(toSet());
        Stream<String> automatic = metadata.keySet().stream()
                .filter(breadcrumb -> path(breadcrumb).size() == 1 && isAutomatic(breadcrumb))
                .map(breadcrumb -> path(breadcrumb).get(0));
        FieldPatterns patterns = new FieldPatterns(metadata(List.of()).path(FieldPatterns.KEY));
        // A field that the catalog does not list may be a deselected one under a new name.
        boolean picks = dropsUnlisted && !paths.isEmpty() && patterns.isEmpty();
        FieldType listed = schema().filter(schema -> !paths.isEmpty() || patterns.narrows())
                .map(FieldType::parse)
                .orElse(FieldType.ANY);
        return new Selection(
                new Selection.Rules(listed, paths, patterns, picks),
                Stream.concat(needed, automatic).collect(toSet()),
                Set.of(Selection.DELETED_AT));
    }

    private boolean isAutomatic(List<String> breadcrumb) {
        return metadata(breadcrumb).path("inclusion").stringValue("").equals("automatic");
    }

    /** The names in a breadcrumb, which works with or without its "items" steps. */
    private static List<String> path(List<String> breadcrumb) {
        List<String> names = new ArrayList<>();
        int i = 0;
        while (i + 1 < breadcrumb.size()) {
            if (!breadcrumb.get(i++).equals("items")) {
                names.add(breadcrumb.get(i++));
            }
        }
        return names;
    }

    private static boolean isSelected(JsonNode metadata, JsonNode legacy, boolean otherwise) {
        return switch (metadata.path("inclusion").stringValue("")) {
            case "unsupported" -> false;
            case "automatic" -> true;
            default ->
                Stream.of(metadata.path("selected"), legacy, metadata.path("selected-by-default"))
                        .filter(choice -> !Json.isAbsent(choice))
                        .findFirst()
                        .map(CatalogEntry::isTrue)
                        .orElse(otherwise);
        };
    }

    private static boolean isTrue(JsonNode choice) {
        String word = choice.isValueNode() ? choice.asString().toLowerCase(Locale.ROOT) : "";
        if (!word.equals("true") && !word.equals("false")) {
            throw new ConfigException("In the catalog, \"selected\" must be true or false.");
        }
        return word.equals("true");
    }

    JsonNode json() {
        return json;
    }
}
