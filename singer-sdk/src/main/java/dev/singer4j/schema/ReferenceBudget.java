package dev.singer4j.schema;

import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaContext;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.keyword.AbstractKeyword;
import com.networknt.schema.keyword.AbstractKeywordValidator;
import com.networknt.schema.keyword.KeywordValidator;
import com.networknt.schema.path.NodePath;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Bounds the references that are followed for one record, since a few lines of schema can double them at each step. It is a
 * keyword that stands beside each reference, and counts its uses.
 */
final class ReferenceBudget extends AbstractKeyword {
    private static final String KEYWORD = "x-singer4j-step";
    private static final int FREE_STEPS = 200_000;

    /** The steps have run out. */
    static final class Spent extends RuntimeException {}

    private final ThreadLocal<long[]> left = ThreadLocal.withInitial(() -> new long[1]);
    private long references;

    ReferenceBudget() {
        super(KEYWORD);
    }

    void watch(ObjectNode schema) {
        if (schema.has("$ref") || schema.has("$dynamicRef")) {
            schema.put(KEYWORD, true);
            references++;
        }
    }

    /** A large record may follow each reference once for each of its values. */
    void renewFor(JsonNode record) {
        if (references > 0) {
            left.get()[0] = FREE_STEPS + references * valuesIn(record);
        }
    }

    private static long valuesIn(JsonNode value) {
        long count = 1;
        for (JsonNode inner : value) {
            count += valuesIn(inner);
        }
        return count;
    }

    @Override
    public KeywordValidator newValidator(SchemaLocation location, JsonNode node, Schema parent, SchemaContext context) {
        return new AbstractKeywordValidator(this, node, location) {
            @Override
            public void validate(ExecutionContext execution, JsonNode value, JsonNode root, NodePath path) {
                if (references > 0 && --left.get()[0] < 0) {
                    throw new Spent();
                }
            }
        };
    }
}
