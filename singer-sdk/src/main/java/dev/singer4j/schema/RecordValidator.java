package dev.singer4j.schema;

import com.networknt.schema.Error;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.singer4j.ProtocolException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks records against every keyword of their JSON Schema. Formats are not checked, and nothing is fetched. */
public final class RecordValidator {
    private static final List<String> SCHEMA_MAPS =
            List.of("properties", "patternProperties", "definitions", "$defs", "dependentSchemas", "dependencies");
    private static final Set<String> DATA_KEYWORDS = Set.of("enum", "const", "default", "examples");

    private final Schema schema;

    public RecordValidator(JsonNode source) {
        JsonNode copy = source.deepCopy();
        modernize(copy);
        SchemaRegistryConfig config = SchemaRegistryConfig.builder()
                .formatAssertionsEnabled(false)
                .locale(Locale.ROOT)
                .build();
        try {
            schema = SchemaRegistry.withDefaultDialect(
                            SpecificationVersion.DRAFT_2020_12, registry -> registry.schemaRegistryConfig(config))
                    .getSchema(copy);
            schema.initializeValidators();
        } catch (RuntimeException e) {
            throw new ProtocolException("A schema cannot be used to validate records: " + e.getMessage(), e);
        }
    }

    /** The first rule that the record breaks. */
    public Optional<String> violation(JsonNode record) {
        List<Error> errors;
        try {
            errors = schema.validate(record);
        } catch (NumberFormatException | JacksonException e) {
            return Optional.of("NaN or an infinity stands where the schema sets a limit");
        }
        return errors.stream()
                .findFirst()
                .map(error -> (error.getInstanceLocation() + " " + error.getMessage()).strip());
    }

    /** Taps mix drafts freely and seldom say which they mean, so older spellings are rewritten as 2020-12. */
    private static void modernize(JsonNode node) {
        if (!(node instanceof ObjectNode schema)) {
            node.forEach(RecordValidator::modernize);
            return;
        }
        schema.remove(List.of("$schema", "$id", "id"));
        if (schema.path("$ref").isString() && !schema.get("$ref").stringValue().startsWith("#")) {
            schema.remove("$ref");
        }
        if (schema.path("required").isBoolean()) {
            schema.remove("required");
        }
        modernizeBound(schema, "exclusiveMinimum", "minimum");
        modernizeBound(schema, "exclusiveMaximum", "maximum");
        if (schema.path("items").isArray()) {
            schema.set("prefixItems", schema.remove("items"));
            if (schema.has("additionalItems")) {
                schema.set("items", schema.remove("additionalItems"));
            }
        }
        for (Map.Entry<String, JsonNode> keyword : schema.properties()) {
            if (SCHEMA_MAPS.contains(keyword.getKey())) {
                keyword.getValue().forEach(RecordValidator::modernize);
            } else if (!DATA_KEYWORDS.contains(keyword.getKey())) {
                modernize(keyword.getValue());
            }
        }
    }

    private static void modernizeBound(ObjectNode schema, String exclusive, String inclusive) {
        if (schema.path(exclusive).isBoolean() && schema.remove(exclusive).booleanValue() && schema.has(inclusive)) {
            schema.set(exclusive, schema.remove(inclusive));
        }
    }
}
