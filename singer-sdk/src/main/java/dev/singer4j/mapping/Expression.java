package dev.singer4j.mapping;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** A parsed expression of a stream map. */
interface Expression {
    /** Never returns a missing node. A {@link DataException} completes "The expression ...". */
    JsonNode evaluate(ObjectNode record);

    /** The JSON Schema of the result, given those of the record's fields. */
    JsonNode schema(JsonNode properties);

    static Expression of(Kind kind, Function<ObjectNode, JsonNode> function) {
        return of(properties -> FieldType.of(kind).toSchema(), function);
    }

    static Expression of(UnaryOperator<JsonNode> schema, Function<ObjectNode, JsonNode> function) {
        return new Expression() {
            @Override
            public JsonNode evaluate(ObjectNode record) {
                JsonNode value = function.apply(record);
                return value.isMissingNode() ? NullNode.getInstance() : value;
            }

            @Override
            public JsonNode schema(JsonNode properties) {
                JsonNode found = schema.apply(properties);
                return found.isObject() ? found : Json.object();
            }
        };
    }

    /** A value that is known before any record is. */
    record Constant(JsonNode value) implements Expression {
        @Override
        public JsonNode evaluate(ObjectNode record) {
            return value;
        }

        @Override
        public JsonNode schema(JsonNode properties) {
            return FieldType.NULL.widen(value).toSchema();
        }
    }
}
