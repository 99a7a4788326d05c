package dev.singer4j.check;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules on what discovery prints. */
final class CatalogRules {
    private static final String STEP = "discovery";

    private final Findings findings;

    CatalogRules(Findings findings) {
        this.findings = findings;
    }

    /** The catalog, as far as it can be used. */
    Optional<Catalog> check(Subject.Printed discovery) {
        findings.tried(Rule.CATALOG_DISCOVERY);
        JsonNode streams = Subject.json(discovery).orElse(Json.object()).path("streams");
        if (!streams.isArray()) {
            findings.add(
                    Rule.CATALOG_DISCOVERY,
                    STEP,
                    discovery.succeeded() ? "It printed: " + discovery.text() : "The tap " + discovery.ending());
            findings.untried(
                    "There is no catalog.",
                    Rule.CATALOG_VALID,
                    Rule.CATALOG_MATCH,
                    Rule.SELECT_FLAG,
                    Rule.SELECT_STREAM,
                    Rule.SELECT_FIELD);
            return Optional.empty();
        }
        findings.tried(Rule.CATALOG_VALID);
        Set<String> ids = new HashSet<>();
        ObjectNode usable = Json.object();
        ArrayNode entries = usable.putArray("streams");
        for (JsonNode entry : streams) {
            String id =
                    entry.path("tap_stream_id").stringValue(entry.path("stream").stringValue(""));
            List<String> faults = faults(entry);
            if (!ids.add(id)) {
                faults.add("is listed twice");
            }
            faults.forEach(fault -> findings.add(Rule.CATALOG_VALID, STEP, "The stream '" + id + "' " + fault + "."));
            if (!id.isEmpty()) {
                entries.add(entry);
            }
        }
        return Optional.of(Catalog.of(usable, "The catalog"));
    }

    private static List<String> faults(JsonNode entry) {
        List<String> faults = new ArrayList<>();
        Stream.of("tap_stream_id", "stream")
                .filter(key -> entry.path(key).stringValue("").isEmpty())
                .forEach(key -> faults.add("has no \"" + key + "\""));
        Optional<String> invalid =
                entry.path("schema").isObject() ? SchemaRules.fault(entry.get("schema")) : Optional.of("there is none");
        if (invalid.isPresent()) {
            faults.add("has no valid schema: " + invalid.get());
            return faults;
        }
        Set<String> named = new LinkedHashSet<>(Json.texts(entry.path("key_properties")));
        if (!Json.isAbsent(entry.path("metadata")) && !entry.get("metadata").isArray()) {
            faults.add("has \"metadata\" that is not a list");
            return faults;
        }
        for (JsonNode item : entry.path("metadata")) {
            if (!item.path("breadcrumb").isArray() || !item.path("metadata").isObject()) {
                faults.add("has the metadata " + Json.text(item)
                        + ", which needs a \"breadcrumb\" list and a \"metadata\" object");
            }
            if (!item.at("/metadata/inclusion").stringValue("available").matches("available|automatic|unsupported")) {
                faults.add("has the unknown inclusion " + item.at("/metadata/inclusion"));
            }
            named.addAll(Json.texts(item.at("/metadata/table-key-properties")));
        }
        named.removeAll(FieldType.parse(entry.get("schema")).fields().keySet());
        named.forEach(key -> faults.add("has the key '" + key + "', which its schema lacks"));
        return faults;
    }

    void compare(Catalog catalog, Extract run) {
        findings.tried(Rule.CATALOG_MATCH);
        run.streams.forEach((name, stream) -> {
            Optional<CatalogEntry> entry = catalog.sending(name);
            if (entry.isEmpty()) {
                findings.add(Rule.CATALOG_MATCH, run.step, "The stream '" + name + "' is not in the catalog.");
            }
            entry.flatMap(CatalogEntry::keys)
                    .filter(keys -> !Set.copyOf(keys).equals(Set.copyOf(stream.rules.keys())))
                    .ifPresent(keys -> findings.add(
                            Rule.CATALOG_MATCH,
                            run.step,
                            "The key of '" + name + "' is " + keys + " in the catalog, and " + stream.rules.keys()
                                    + " in its SCHEMA."));
        });
    }
}
