package dev.singer4j.tap;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.cli.Log;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.schema.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Reads a stream's first records, for discovery and {@code --test}. */
final class Sampling {
    static final int INFERENCE_RECORDS = 1000;

    private Sampling() {}

    static Catalog discover(List<TapStream> streams, Predicate<String> described, boolean mayRead, TapContext context) {
        return new Catalog(StreamPlan.of(streams, Optional.empty(), context).stream()
                .map(plan -> !described.test(plan.id())
                        ? CatalogEntry.named(plan.id())
                        : mayRead || plan.schema().isPresent()
                                ? describe(plan.resolved())
                                : CatalogEntry.unsampled(plan.id()))
                .toList());
    }

    private static CatalogEntry describe(StreamPlan plan) {
        ObjectNode schema = plan.schema().map(ObjectNode::deepCopy).orElseGet(() -> infer(plan));
        // A stream without records has keys all the same, and a catalog must declare them.
        Set<String> fields = FieldType.parse(schema).fields().keySet();
        plan.keys().stream()
                .filter(key -> !fields.contains(key))
                .forEach(key -> schema.withObjectProperty("properties").set(key, FieldType.NULL.toSchema()));
        return CatalogEntry.discovered(plan.id(), schema, plan.keys(), plan.cursor(), plan.resumable());
    }

    private static ObjectNode infer(StreamPlan plan) {
        FieldType type = FieldType.object(Map.of()).withNullable(false);
        for (ObjectNode record : first(plan, INFERENCE_RECORDS)) {
            type = type.accepts(record) ? type : type.widen(record);
        }
        return type.toSchema();
    }

    /** Sends each stream's SCHEMA and first records, with no STATE and no markers: a sample proves nothing. */
    static void send(List<StreamPlan> plans, int records, MessageSink sink, Log log) {
        for (StreamPlan plan : plans) {
            OutgoingSchema schema = new OutgoingSchema(plan.resolved(), Optional.empty(), sink, log);
            for (ObjectNode record : first(plan, records)) {
                ObjectNode selected = schema.select(record);
                schema.widenFor(selected);
                schema.announce();
                sink.accept(new RecordMessage(plan.name(), selected));
            }
            schema.announce();
        }
    }

    private static List<ObjectNode> first(StreamPlan plan, int limit) {
        if (limit == 0) {
            return List.of();
        }
        try (Stream<ObjectNode> records = Partition.everyRecord(plan.stream(), plan.config(), gap -> {})) {
            List<ObjectNode> sample = new ArrayList<>();
            try {
                // A limit would not stop the reading inside nested partitions and windows.
                records.forEachOrdered(record -> {
                    if (sample.add(record) && sample.size() == limit) {
                        throw new Enough();
                    }
                });
            } catch (Enough e) {
                return sample;
            }
            return sample;
        }
    }

    private static final class Enough extends RuntimeException {}
}
