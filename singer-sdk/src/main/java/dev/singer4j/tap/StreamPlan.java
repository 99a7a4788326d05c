package dev.singer4j.tap;

import dev.singer4j.ConfigException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.catalog.Selection;
import dev.singer4j.config.Config;
import dev.singer4j.config.Spelling;
import dev.singer4j.mapping.StreamMaps;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.FieldType;
import dev.singer4j.state.CursorRule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
 * @param resumable whether it has a bookmark
 * @param ownCursor whether the cursor is the one that the stream was written for, and so can filter and sort by
 * @param bounds the range of its cursor
 */
record StreamPlan(
        TapStream stream,
        String id,
        String name,
        Optional<ObjectNode> schema,
        List<String> keys,
        Optional<String> cursor,
        boolean resumable,
        boolean ownCursor,
        Selection selection,
        CursorBounds bounds) {

    /** The selected streams, in the order to read them. Without a catalog, all are selected. */
    static List<StreamPlan> of(List<TapStream> streams, Optional<Catalog> catalog, TapContext context) {
        List<String> names =
                streams.stream().map(stream -> stream.definition().name).toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw new ConfigException("Two streams have the same name, among " + String.join(", ", names) + ".");
        }
        for (CatalogEntry entry : catalog.map(Catalog::entries).orElse(List.of())) {
            if (entry.selected() && !names.contains(entry.id())) {
                context.cannotRead(
                        entry.id(),
                        new ConfigException(
                                "The catalog selects the stream '" + entry.id() + "', which this tap does not have; "
                                        + Spelling.suggestion(entry.id(), names).orElse("run --discover again.")));
            }
        }
        List<StreamPlan> plans = new ArrayList<>();
        for (TapStream stream : streams) {
            if (catalog.isEmpty()) {
                plans.add(asDefined(stream, context.config()));
            } else {
                catalog.get()
                        .find(stream.definition().name)
                        .filter(CatalogEntry::selected)
                        .ifPresent(entry -> {
                            try {
                                plans.add(asChosen(stream.chosenBy(entry), entry, context.config()));
                            } catch (ConfigException e) {
                                context.cannotRead(entry.id(), e);
                            }
                        });
            }
        }
        if (plans.isEmpty() && context.unreadable().isEmpty()) {
            context.log().warn("No stream is selected, so there is nothing to read.");
        }
        // A stream without a cursor cannot resume, so no STATE may follow its records until the run's last one.
        plans.sort(Comparator.comparing(plan -> !plan.incremental()));
        return plans;
    }

    private static StreamPlan asDefined(TapStream stream, Config config) {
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
                Selection.everything(),
                CursorBounds.of(stream, config, own.schema, own.cursor));
    }

    private static StreamPlan asChosen(TapStream stream, CatalogEntry entry, Config config) {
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
        if (cursor.isPresent() && !cursor.equals(own.cursor) && own.window.isPresent()) {
            throw new ConfigException("Stream '" + own.name
                    + "' is read in windows of its own cursor, so the catalog cannot choose another.");
        }
        List<String> keys = entry.keys()
                .filter(chosen -> !own.has(StreamMarker.Trait.SUGGESTED_KEYS))
                .orElse(own.keys);
        Selection selection = entry.orSchema(own.schema)
                .selection(Stream.concat(keys.stream(), cursor.stream()).toList());
        Optional<ObjectNode> schema = entry.schema()
                .map(listed -> own.declaredSchema()
                        .map(declared -> CatalogSchema.upToDate(listed, declared, field -> !selection.lacks(field)))
                        .orElse(listed))
                .or(() -> own.schema);
        return new StreamPlan(
                stream,
                own.name,
                entry.name(),
                schema,
                keys,
                cursor,
                method.equals("INCREMENTAL") || resumesFullTable(stream),
                cursor.equals(own.cursor),
                selection,
                CursorBounds.of(stream, config, schema, cursor));
    }

    private static boolean resumesFullTable(TapStream stream) {
        return stream instanceof ResumableStream resumable && resumable.isFullTable();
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
                resumable,
                ownCursor,
                selection,
                bounds);
    }

    /**
     * The plan as a catalog shows it: with a first run's schema and keys, and a bookmark only if that outlasts a run. Keys
     * that are only suggested are left out, since those of a catalog count as the user's.
     */
    StreamPlan resolved() {
        StreamPlan first = stream instanceof ResumableStream own
                ? reading(own.open(MissingNode.getInstance()).definition())
                : this;
        return new StreamPlan(
                stream,
                id,
                name,
                first.schema,
                stream.definition().has(StreamMarker.Trait.SUGGESTED_KEYS) ? List.of() : first.keys,
                cursor,
                resumable && !resumesFullTable(stream),
                ownCursor,
                selection,
                bounds);
    }

    StreamPlan with(CursorBounds other) {
        return new StreamPlan(stream, id, name, schema, keys, cursor, resumable, ownCursor, selection, other);
    }

    Config config() {
        return bounds.config();
    }

    /** Whether the source is asked for a range of the cursor. */
    boolean hasRange() {
        return cursor.isPresent() || stream.definition().window.isPresent();
    }

    /** The selected fields that the source declares. There are none if their types are guessed. */
    Map<String, FieldType> declaredFields() {
        Map<String, FieldType> fields = new LinkedHashMap<>(stream.definition()
                .declaredSchema()
                .map(own -> selection.apply(FieldType.parse(own)).fields())
                .orElse(Map.of()));
        fields.keySet().removeIf(selection::lacks);
        return fields;
    }

    /** Whether this run starts from the bookmark, and moves it. */
    boolean incremental() {
        return resumable && !isBackfill();
    }

    boolean isBackfill() {
        return resumable && cursor.isPresent() && bounds.end().isPresent();
    }

    /** Whether some rows may lie outside what is read. */
    boolean isBounded() {
        StreamDefinition own = stream.definition();
        return own.earliest.isPresent()
                || own.end.isPresent()
                || own.window.isPresent()
                || own.parent
                        .filter(parent -> !parent.definition().snapshot
                                || new StreamMaps(config()).filters(parent.definition().name)
                                || parent.definition().earliest.isPresent())
                        .isPresent()
                || rule().filter(rule ->
                                rule.earliest().isPresent() || rule.end().isPresent())
                        .isPresent();
    }

    /** What the stream promises about its own cursor does not hold for one that the catalog chose. */
    Optional<CursorRule> rule() {
        StreamDefinition own = stream.definition();
        boolean ordered = ownCursor && (own.window.isEmpty() || own.order == CursorRule.Order.ASCENDING);
        return cursor.map(field -> new CursorRule(
                field,
                ordered ? own.order : CursorRule.Order.ANY,
                !keys.isEmpty(),
                own.lookBack.filter(lag -> ownCursor),
                bounds.earliest(),
                bounds.end(),
                bounds.epoch()));
    }
}
