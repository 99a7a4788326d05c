package dev.singer4j.schema;

import com.networknt.schema.Error;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import dev.singer4j.ProtocolException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks records against every keyword of their JSON Schema. Formats are not checked, and nothing is fetched.
 *
 * @hidden
 */
public final class RecordValidator {
    private static final List<String> SCHEMA_MAPS =
            List.of("properties", "patternProperties", "definitions", "$defs", "dependentSchemas", "dependencies");
    private static final List<String> LIMITS = List.of("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum");
    private static final Set<String> DATA_KEYWORDS = Set.of("enum", "const", "default", "examples");

    private static final Set<String> STRUCTURE =
            Set.of("format", "title", "description", "selected", "inclusion", "$schema", "precision", "scale");

    private static final Set<String> TYPES =
            Set.of("null", "boolean", "integer", "number", "string", "object", "array");

    private final JsonNode source;

    /** A record that this accepts needs no further look. Null where the schema says more than types do. */
    private final @Nullable FieldType shortcut;

    private final ReferenceBudget budget = new ReferenceBudget();
    private @Nullable Schema schema;

    public RecordValidator(JsonNode source) {
        this.source = source;
        shortcut = hasConstraints(source) ? null : FieldType.parse(source);
        schema = shortcut == null ? compile(source) : null;
    }

    /** Whether a schema says more than {@link FieldType} checks. */
    public static boolean hasConstraints(JsonNode schema) {
        // Recursion would overflow the stack on the schema of the deepest record.
        Deque<JsonNode> waiting = new ArrayDeque<>(List.of(schema));
        while (!waiting.isEmpty()) {
            JsonNode part = waiting.remove();
            if (!part.isObject() || part.propertyNames().stream().anyMatch(keyword -> constrains(part, keyword))) {
                return true;
            }
            part.path("properties").forEach(waiting::add);
            part.path("anyOf").forEach(waiting::add);
            part.optional("items").ifPresent(waiting::add);
        }
        return false;
    }

    private static boolean constrains(JsonNode schema, String keyword) {
        JsonNode value = schema.get(keyword);
        return switch (keyword) {
            case "type" -> !namesTypes(value);
            case "properties", "items" -> !value.isObject();
            case "additionalProperties" -> !value.booleanValue(false);
            // Two choices of objects or lists merge into a type that accepts mixtures of them.
            case "anyOf" ->
                !value.has(0)
                        || Stream.of("type", "properties", "items").anyMatch(schema::has)
                        || Stream.of("properties", "items")
                                .anyMatch(part -> value.valueStream()
                                                .map(choice -> choice.path(part))
                                                .filter(JsonNode::isObject)
                                                .distinct()
                                                .count()
                                        > 1);
            default -> !STRUCTURE.contains(keyword);
        };
    }

    private static boolean namesTypes(JsonNode value) {
        return value.isArray()
                ? !value.isEmpty() && value.valueStream().allMatch(type -> TYPES.contains(type.stringValue("")))
                : TYPES.contains(value.stringValue(""));
    }

    private Schema compile(JsonNode source) {
        JsonNode copy = TameNumbers.of(source).deepCopy();
        for (ObjectNode part : subschemas(copy)) {
            modernize(part);
            budget.watch(part);
        }
        SchemaRegistryConfig config = SchemaRegistryConfig.builder()
                .formatAssertionsEnabled(false)
                .locale(Locale.ROOT)
                .build();
        try {
            Schema schema = SchemaRegistry.withDefaultDialect(
                            Dialect.builder(Dialects.getDraft202012())
                                    .keyword(budget)
                                    .build(),
                            registry -> registry.schemaRegistryConfig(config))
                    .getSchema(copy);
            schema.initializeValidators();
            return schema;
        } catch (StackOverflowError e) {
            throw unusable("its references nest too deeply", e);
        } catch (RuntimeException e) {
            throw unusable(e.getMessage(), e);
        }
    }

    private static ProtocolException unusable(@Nullable String reason, Throwable cause) {
        return new ProtocolException("A schema cannot be used to validate records: " + reason + ".", cause);
    }

    /** The first rule that the record breaks. */
    public Optional<String> violation(JsonNode record) {
        if (shortcut != null && shortcut.accepts(record)) {
            return Optional.empty();
        }
        if (schema == null) {
            schema = compile(source);
        }
        List<Error> errors;
        try {
            budget.renewFor(record);
            errors = schema.validate(TameNumbers.of(record));
        } catch (ReferenceBudget.Spent e) {
            throw unusable(
                    "its references multiply to over 200000 for one record; simplify it, or turn validate_records off",
                    e);
        } catch (StackOverflowError e) {
            throw unusable("its references go round in a circle, or a pattern is too intricate for a long text", e);
        } catch (RuntimeException e) {
            // The library reads some parts of a schema only when a value reaches them. Jackson's words quote values.
            throw unusable(
                    e instanceof JacksonException ? "a keyword has a value of the wrong kind" : e.getMessage(), e);
        }
        return errors.stream()
                .findFirst()
                .map(error -> (error.getInstanceLocation() + " " + error.getMessage()).strip());
    }

    /** A schema and all those inside it. */
    public static List<ObjectNode> subschemas(JsonNode schema) {
        List<ObjectNode> found = new ArrayList<>();
        collect(schema, found);
        return found;
    }

    private static void collect(JsonNode node, List<ObjectNode> found) {
        if (!(node instanceof ObjectNode schema)) {
            node.forEach(element -> collect(element, found));
            return;
        }
        found.add(schema);
        schema.forEachEntry((keyword, value) -> {
            if (SCHEMA_MAPS.contains(keyword)) {
                value.forEach(inner -> collect(inner, found));
            } else if (!DATA_KEYWORDS.contains(keyword)) {
                collect(value, found);
            }
        });
    }

    /** Taps mix drafts freely and seldom say which they mean, so older spellings are rewritten as 2020-12. */
    private static void modernize(ObjectNode schema) {
        schema.remove(List.of("$schema", "$id", "id"));
        if (schema.path("$ref").isString() && !schema.get("$ref").stringValue().startsWith("#")) {
            schema.remove("$ref");
        }
        if (schema.path("required").isBoolean()) {
            schema.remove("required");
        }
        for (String limit : LIMITS) {
            // Against a limit that is held as an integer, the library squeezes 1e30 into a long, and throws.
            if (schema.path(limit).isIntegralNumber()) {
                schema.set(limit, DecimalNode.valueOf(schema.get(limit).decimalValue()));
            }
        }
        modernizeBound(schema, "exclusiveMinimum", "minimum");
        modernizeBound(schema, "exclusiveMaximum", "maximum");
        if (schema.path("items").isArray()) {
            schema.set("prefixItems", schema.remove("items"));
            if (schema.has("additionalItems")) {
                schema.set("items", schema.remove("additionalItems"));
            }
        }
    }

    private static void modernizeBound(ObjectNode schema, String exclusive, String inclusive) {
        if (schema.path(exclusive).isBoolean() && schema.remove(exclusive).booleanValue() && schema.has(inclusive)) {
            schema.set(exclusive, schema.remove(inclusive));
        }
    }
}
