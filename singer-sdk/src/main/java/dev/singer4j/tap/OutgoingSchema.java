package dev.singer4j.tap;

import static java.util.stream.Collectors.joining;

import dev.singer4j.cli.Log;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.RecordValidator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Keeps the promise that every record matches the SCHEMA last sent, by sending a wider one first when it would not. */
final class OutgoingSchema {
    private final StreamPlan plan;
    private final Optional<StreamMarker> marker;
    private final MessageSink sink;
    private final Log log;
    private final FieldType declared;
    private final Set<String> dropped = ConcurrentHashMap.newKeySet();
    private volatile FieldType type;
    private ObjectNode json;
    private boolean inferred;
    private volatile @Nullable RecordValidator constraints;
    private volatile boolean sent;

    /** {@code agreed} is the schema that the catalog selects from, which may be older than the plan's. */
    OutgoingSchema(
            StreamPlan plan, Optional<ObjectNode> agreed, Optional<StreamMarker> marker, MessageSink sink, Log log) {
        this.plan = plan;
        this.marker = marker;
        this.sink = sink;
        this.log = log;
        FieldType own = plan.schema().map(FieldType::parse).orElse(FieldType.ANY);
        declared = agreed.map(FieldType::parse).orElse(own);
        Map<String, FieldType> fields =
                new LinkedHashMap<>(plan.selection().apply(own).fields());
        if (!plan.selection().isEverything()) {
            fields.keySet().retainAll(declared.fields().keySet());
        }
        plan.keys().forEach(key -> fields.putIfAbsent(key, FieldType.NULL));
        type = FieldType.object(fields).withNullable(false);
        boolean asDeclared = plan.schema().isPresent() && fields.equals(own.properties());
        json = asDeclared ? plan.schema().get() : type.toSchema();
        inferred = plan.schema().isEmpty();
        if (RecordValidator.hasConstraints(json)) {
            constraints = new RecordValidator(json);
        }
    }

    /** Sends the SCHEMA unless it has been sent. */
    void announce() {
        if (!sent) {
            sink.accept(current());
        }
    }

    private synchronized SchemaMessage current() {
        sent = true;
        return new SchemaMessage(
                plan.name(),
                json,
                plan.keys(),
                plan.cursor().filter(type.fields()::containsKey).stream().toList(),
                marker.map(own -> inferred ? own.with(StreamMarker.Trait.INFERRED) : own));
    }

    ObjectNode select(ObjectNode record) {
        if (plan.selection().isEverything()) {
            return record;
        }
        return (ObjectNode) plan.selection().apply(record, declared, field -> {
            if (dropped.size() < 100 && dropped.add(field)) {
                log.warn("Stream '" + plan.name() + "': dropping the field '" + field
                        + "', because the catalog deselects fields and does not list this one.");
            }
        });
    }

    /** Makes sure that the next SCHEMA announced matches this record. Any thread may call this. */
    void widenFor(ObjectNode record) {
        RecordValidator validator = constraints;
        if (!type.accepts(record)
                || (validator != null && validator.violation(record).isPresent())) {
            widen(record);
        }
    }

    private synchronized void widen(ObjectNode record) {
        FieldType wider = type.widen(record);
        if (plan.schema().isPresent()) {
            log.info("Stream '" + plan.name() + "': sending a wider schema, for " + changedFields(wider) + ".");
        }
        json = wider.toSchema();
        inferred = true;
        sent = false;
        constraints = null;
        type = wider;
    }

    private String changedFields(FieldType wider) {
        String fields = wider.fields().entrySet().stream()
                .filter(field -> !field.getValue().equals(type.fields().get(field.getKey())))
                .map(field -> "'" + field.getKey() + "'")
                .collect(joining(", "));
        return fields.isEmpty() ? "a record that breaks a declared constraint" : fields;
    }
}
