package dev.singer4j.spark;

import static java.util.stream.Collectors.joining;

import dev.singer4j.ConfigException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** The stream to read, as discovery describes it, and the catalogs that ask the tap for it. */
final class StreamChoice {
    private final Options options;
    private final Optional<Catalog> catalog;
    private final Optional<CatalogEntry> entry;

    /** Runs the tap's discovery. */
    StreamChoice(Options options) {
        this.options = options;
        catalog = new ConfiguredTap(options).discover(options.stream());
        if (catalog.isEmpty() && (options.stream().isEmpty() || options.replicationKey() != null)) {
            throw new ConfigException(options.tapName()
                    + " has no discovery, so it needs the option 'stream' and cannot take 'replication_key'.");
        }
        entry = catalog.map(all -> withCursor(find(all, "stream", options.stream())));
    }

    private CatalogEntry find(Catalog all, String option, String name) {
        return all.sending(name)
                .orElseThrow(() -> new ConfigException(
                        "The option '" + option + "' must name a stream of " + options.tapName() + ", which has "
                                + all.entries().stream().map(CatalogEntry::id).collect(joining(", ")) + "."));
    }

    private CatalogEntry withCursor(CatalogEntry found) {
        return options.replicationKey() == null
                ? found
                : found.withMetadata(Map.of(
                        List.of(),
                        Json.object()
                                .put("replication-key", options.replicationKey())
                                .put("replication-method", "INCREMENTAL")));
    }

    /** The JSON Schema, if discovery gives one. */
    Optional<ObjectNode> schema() {
        return entry.flatMap(CatalogEntry::schema);
    }

    /** The top-level fields that the tap declares and can send. */
    Map<String, FieldType> fields() {
        Map<String, FieldType> fields = new LinkedHashMap<>(
                schema().map(FieldType::parse).orElse(FieldType.ANY).fields());
        fields.keySet().removeIf(field -> inclusion(field).equals("unsupported"));
        return fields;
    }

    private String inclusion(String field) {
        return entry.orElseThrow()
                .metadata(List.of("properties", field))
                .path("inclusion")
                .stringValue("");
    }

    /** Whether every run is known to read all the rows. */
    boolean isFullTable() {
        return entry.flatMap(CatalogEntry::replicationMethod).equals(Optional.of("FULL_TABLE"));
    }

    /** What the tasks need in order to read the stream, with at least the wanted fields. */
    TapOrder order(Predicate<String> wanted) {
        if (catalog.isEmpty()) {
            return new TapOrder(options, null, List.of(options.stream()));
        }
        CatalogEntry chosen = selecting(entry.orElseThrow(), wanted);
        List<String> parents = options.parents().stream()
                .map(name -> find(catalog.get(), "parents", name).id())
                .toList();
        Catalog selection = catalog.get()
                .map(other ->
                        other.id().equals(chosen.id()) ? chosen : other.withSelected(parents.contains(other.id())));
        return new TapOrder(options, Json.text(selection.toJson()), List.of(chosen.id(), chosen.name()));
    }

    private CatalogEntry selecting(CatalogEntry whole, Predicate<String> wanted) {
        Set<String> fields = fields().keySet();
        Set<String> kept = new HashSet<>(whole.keys().orElse(List.of()));
        whole.replicationKey().ifPresent(kept::add);
        fields.stream()
                .filter(field -> wanted.test(field) || inclusion(field).equals("automatic"))
                .forEach(kept::add);
        if (kept.isEmpty()) {
            // A count needs no field, but a tap cannot ask its source for none.
            fields.stream().limit(1).forEach(kept::add);
        }
        Map<List<String>, ObjectNode> changes = new LinkedHashMap<>();
        fields.forEach(field ->
                changes.put(List.of("properties", field), Json.object().put("selected", kept.contains(field))));
        return whole.withSelected(true).withMetadata(changes);
    }
}
