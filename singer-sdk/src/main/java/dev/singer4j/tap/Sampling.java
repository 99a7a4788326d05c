package dev.singer4j.tap;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.cli.Log;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.schema.FieldType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Reads a stream's first records, for discovery and {@code --test}. */
final class Sampling {
    private static final int INFERENCE_RECORDS = 1000;

    private Sampling() {}

    static Catalog discover(List<TapStream> streams, Log log) {
        return new Catalog(StreamPlan.of(streams, Optional.empty(), log).stream()
                .map(StreamPlan::resolved)
                .map(plan -> CatalogEntry.discovered(
                        plan.id(),
                        plan.schema().orElseGet(() -> infer(plan)),
                        plan.keys(),
                        plan.cursor(),
                        plan.incremental()))
                .toList());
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
            OutgoingSchema schema = new OutgoingSchema(plan.resolved(), plan.schema(), Optional.empty(), sink, log);
            for (ObjectNode record : first(plan, records)) {
                ObjectNode selected = schema.select(record);
                schema.cover(selected);
                sink.accept(new RecordMessage(plan.name(), selected));
            }
            schema.announce();
        }
    }

    private static List<ObjectNode> first(StreamPlan plan, int limit) {
        return limit == 0
                ? List.of()
                : plan.partitions().stream()
                        .flatMap(partition -> plan.stream().records(new Slice(partition, Optional.empty())))
                        .limit(limit)
                        .map(plan::toObject)
                        .toList();
    }
}
