package dev.singer4j.tap;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.catalog.Selection;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Spelling;
import dev.singer4j.schema.JavaValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A stream's definition after the catalog's choices.
 *
 * @param id the key of its bookmark
 * @param name its name in messages
 * @param incremental whether it resumes from a bookmark
 * @param ownCursor whether the cursor is the one that the stream was written for, and so can filter and sort by
 */
record StreamPlan(
        TapStream stream,
        String id,
        String name,
        Optional<ObjectNode> schema,
        List<String> keys,
        Optional<String> cursor,
        boolean incremental,
        boolean ownCursor,
        Selection selection) {

    /** The selected streams, in the order to read them. Without a catalog, all are selected. */
    static List<StreamPlan> of(List<TapStream> streams, Optional<Catalog> catalog, Log log) {
        List<String> names =
                streams.stream().map(stream -> stream.definition().name).toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw new ConfigException("Two streams have the same name, among " + String.join(", ", names) + ".");
        }
        for (CatalogEntry entry : catalog.map(Catalog::entries).orElse(List.of())) {
            if (entry.selected() && !names.contains(entry.id())) {
                throw new ConfigException(
                        "The catalog selects the stream '" + entry.id() + "', which this tap does not have; "
                                + Spelling.closest(entry.id(), names)
                                        .map(close -> "did you mean '" + close + "'?")
                                        .orElse("run --discover again."));
            }
        }
        List<StreamPlan> plans = new ArrayList<>();
        for (TapStream stream : streams) {
            if (catalog.isEmpty()) {
                plans.add(asDefined(stream));
            } else {
                catalog.get()
                        .find(stream.definition().name)
                        .filter(CatalogEntry::selected)
                        .ifPresent(entry -> plans.add(asChosen(stream, entry)));
            }
        }
        if (plans.isEmpty()) {
            log.warn("No stream is selected, so there is nothing to read.");
        }
        // A stream without a cursor cannot resume, so no STATE may follow its records until the run's last one.
        plans.sort(Comparator.comparing(plan -> !plan.incremental()));
        return plans;
    }

    private static StreamPlan asDefined(TapStream stream) {
        StreamDefinition own = stream.definition();
        return new StreamPlan(
                stream,
                own.name,
                own.name,
                own.schema,
                own.keys,
                own.cursor,
                own.cursor.isPresent() || stream instanceof ResumableStream,
                true,
                Selection.everything());
    }

    private static StreamPlan asChosen(TapStream stream, CatalogEntry entry) {
        StreamDefinition own = stream.definition();
        Optional<String> cursor = stream instanceof ResumableStream
                ? Optional.empty()
                : entry.replicationKey().or(() -> own.cursor);
        boolean canResume = cursor.isPresent() || stream instanceof ResumableStream;
        String method = entry.replicationMethod().orElse(canResume ? "INCREMENTAL" : "FULL_TABLE");
        if (method.equals("FULL_TABLE")) {
            cursor = Optional.empty();
        } else if (!method.equals("INCREMENTAL") || !canResume) {
            throw new ConfigException("The catalog asks for " + method + " replication of '" + own.name
                    + "'; choose FULL_TABLE, or INCREMENTAL with a replication key.");
        }
        List<String> keys = entry.keys().orElse(own.keys);
        Selection selection =
                entry.selection(Stream.concat(keys.stream(), cursor.stream()).toList());
        return new StreamPlan(
                stream,
                own.name,
                entry.name(),
                entry.schema().or(() -> own.schema),
                keys,
                cursor,
                method.equals("INCREMENTAL"),
                cursor.equals(own.cursor),
                selection);
    }

    /** This plan for a reading that has found its own schema and keys. The catalog's keys still come first. */
    StreamPlan reading(StreamDefinition found) {
        return new StreamPlan(
                stream,
                id,
                name,
                found.schema,
                keys.isEmpty() ? found.keys : keys,
                cursor,
                incremental,
                ownCursor,
                selection);
    }

    /** The plan as a first run would have it. */
    StreamPlan resolved() {
        return stream instanceof ResumableStream resumable
                ? reading(resumable.open(MissingNode.getInstance()).definition())
                : this;
    }

    boolean sorted() {
        return ownCursor && stream.definition().sorted;
    }

    List<ObjectNode> partitions() {
        return stream.partitions().stream().map(this::toObject).distinct().toList();
    }

    ObjectNode toObject(Object value) {
        try {
            if (JavaValues.toJson(value) instanceof ObjectNode object) {
                return object;
            }
            throw new IllegalArgumentException("it must yield records, maps or JSON objects");
        } catch (IllegalArgumentException e) {
            throw new DataException("Stream '" + id + "' failed: " + e.getMessage() + ".", e);
        }
    }
}
