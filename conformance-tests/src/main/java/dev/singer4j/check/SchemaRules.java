package dev.singer4j.check;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.singer4j.ProtocolException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.RecordValidator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/** Judges a JSON Schema. Nothing is fetched: the drafts' own schemas come with the validator. */
final class SchemaRules {
    private static final List<SpecificationVersion> DRAFTS =
            List.of(SpecificationVersion.DRAFT_7, SpecificationVersion.DRAFT_4, SpecificationVersion.DRAFT_2020_12);
    private static final Map<SpecificationVersion, Schema> META_SCHEMAS = new ConcurrentHashMap<>();
    private static final List<String> TYPING = List.of("type", "anyOf", "oneOf", "allOf", "$ref", "properties");

    private static final String CIRCULAR = "its references go round in a circle";

    private SchemaRules() {}

    /** Why the schema is valid in no draft. Taps seldom say which they mean, so any will do. */
    static Optional<String> fault(JsonNode schema) {
        if (DRAFTS.stream().allMatch(draft -> breach(draft, schema).isPresent())) {
            return breach(DRAFTS.get(0), schema);
        }
        Optional<String> dangling = RecordValidator.subschemas(schema).stream()
                .map(part -> part.path("$ref").stringValue(""))
                .filter(reference -> reference.startsWith("#/")
                        && !reference.contains("%")
                        && schema.at(reference.substring(1)).isMissingNode())
                .findFirst();
        if (dangling.isPresent()) {
            return Optional.of("the reference " + dangling.get() + " leads nowhere");
        }
        if (RecordValidator.subschemas(schema).stream().anyMatch(part -> isCircular(schema, part))) {
            return Optional.of(CIRCULAR);
        }
        try {
            FieldType type = FieldType.parse(schema);
            new RecordValidator(schema).violation(Json.object());
            return type.open() || type.kinds().contains(Kind.OBJECT)
                    ? Optional.empty()
                    : Optional.of("it does not describe an object");
        } catch (ProtocolException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** Whether references alone lead from this part back to one of themselves. */
    private static boolean isCircular(JsonNode schema, JsonNode start) {
        Set<String> followed = new HashSet<>();
        String reference = start.path("$ref").stringValue("");
        while (reference.startsWith("#/") && followed.add(reference)) {
            reference = schema.at(reference.substring(1)).path("$ref").stringValue("");
        }
        return followed.contains(reference);
    }

    private static Optional<String> breach(SpecificationVersion draft, JsonNode schema) {
        return META_SCHEMAS.computeIfAbsent(draft, SchemaRules::metaSchema).validate(schema).stream()
                .findFirst()
                .map(error -> error.getInstanceLocation() + " " + error.getMessage());
    }

    private static Schema metaSchema(SpecificationVersion draft) {
        SchemaRegistryConfig config = SchemaRegistryConfig.builder()
                .formatAssertionsEnabled(false)
                .locale(Locale.ROOT)
                .build();
        return SchemaRegistry.withDefaultDialect(draft, registry -> registry.schemaRegistryConfig(config))
                .getSchema(SchemaLocation.of(draft.getDialectId()));
    }

    /** What a valid schema holds that widely used targets fail on or drop. */
    static List<String> risks(JsonNode schema) {
        List<String> risks = new ArrayList<>();
        if (FieldType.parse(schema).fields().isEmpty()) {
            risks.add("declares no field");
        }
        schema.path("properties").forEachEntry((name, field) -> {
            if (TYPING.stream().noneMatch(field::has)) {
                risks.add("gives '" + name + "' no type");
            }
        });
        for (JsonNode part : RecordValidator.subschemas(schema)) {
            if (part.path("exclusiveMinimum").isBoolean()
                    || part.path("exclusiveMaximum").isBoolean()) {
                risks.add("has an exclusive bound in draft 4's form, as a flag");
            }
            if (!part.path("$ref").stringValue("#").startsWith("#")) {
                risks.add("refers to " + part.get("$ref").stringValue() + ", outside itself");
            }
        }
        return risks;
    }
}
