package dev.singer4j.mapping;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a stream map does with one field.
 *
 * @param expression empty to drop it
 * @param reads the names that the expression reads
 * @param readsItself whether the expression reads the field that the rule names
 * @param copies whether the expression only names the value that a column of this name holds anyway
 * @param nested present if the name can also be that of a field inside another
 */
record FieldRule(
        String name,
        Optional<Expression> expression,
        Set<String> reads,
        boolean readsItself,
        boolean copies,
        Optional<NestedName> nested) {

    /** Applies the rule to the nested fields of a record that is being mapped. */
    void changeNested(ObjectNode mapped, ObjectNode original) {
        if (nested.isEmpty() || copies) {
            return;
        }
        for (String field : List.copyOf(mapped.propertyNames())) {
            NestedName rest = mapped.get(field).isContainer() ? nested.get().inside(field) : null;
            if (rest != null) {
                mapped.set(field, rest.change(mapped.get(field), value -> valueFor(value, original)));
            }
        }
    }

    /** Each element of a list has its own {@code self}. */
    private JsonNode valueFor(JsonNode self, ObjectNode original) {
        return expression
                .map(own -> own.evaluate(Json.object().setAll(original).set(name, self)))
                .orElse(MissingNode.getInstance());
    }

    /** Applies the rule to the nested fields among a schema's properties, and returns whether any of them leads to it. */
    boolean changeNested(ObjectNode properties, FieldType whole, ObjectNode before) {
        boolean found = false;
        for (Map.Entry<String, FieldType> field : whole.fields().entrySet()) {
            NestedName rest = nested.map(own -> own.inside(field.getKey())).orElse(null);
            if (rest != null && NestedName.mayHoldFields(field.getValue())) {
                found = true;
                if (!copies) {
                    Optional<FieldType> type = expression.map(own -> FieldType.parse(own.schema(before)));
                    properties.set(
                            field.getKey(), rest.change(field.getValue(), type).toSchema());
                }
            }
        }
        return found;
    }

    /** Whether a record that holds only what has changed says nothing about its value. */
    boolean isUnchangedIn(ObjectNode partial) {
        return !reads.isEmpty()
                && reads.stream().noneMatch(partial::has)
                && nested.map(own -> own.valueIn(partial).isMissingNode()).orElse(true);
    }
}
