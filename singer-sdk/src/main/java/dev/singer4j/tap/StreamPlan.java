package dev.singer4j.tap;

import dev.singer4j.ConfigException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.catalog.Selection;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.config.Spelling;
import dev.singer4j.mapping.StreamMaps;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.state.CursorRule;
import dev.singer4j.state.CursorValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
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
        Config config) {

    /** The selected streams, in the order to read them. Without a catalog, all are selected. */
    static List<StreamPlan> of(List<TapStream> streams, Optional<Catalog> catalog, TapContext context) {
        List<String> names =
                streams.stream().map(stream -> stream.definition().name).toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw new ConfigException("Two streams have the same name, among " + String.join(", ", names) + ".");
        }
        for (CatalogEntry entry : catalog.map(Catalog::entries).orElse(List.of())) {
            if (entry.selected() && !names.contains(entry.id())) {
                throw new ConfigException(
                        "The catalog selects the stream '" + entry.id() + "', which this tap does not have; "
                                + Spelling.suggestion(entry.id(), names).orElse("run --discover again."));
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
                        .ifPresent(entry -> plans.add(asChosen(stream.chosenBy(entry), entry, context.config())));
            }
        }
        if (plans.isEmpty()) {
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
                config);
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
        List<String> keys = entry.keys().orElse(own.keys);
        Selection selection = entry.selection(Stream.concat(
                        keys.stream(), cursor.stream().flatMap(path -> Stream.of(path, path.replaceFirst("\\..*", ""))))
                .toList());
        return new StreamPlan(
                stream,
                own.name,
                entry.name(),
                entry.schema().or(() -> own.schema),
                keys,
                cursor,
                method.equals("INCREMENTAL") || resumesFullTable(stream),
                cursor.equals(own.cursor),
                selection,
                config);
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
                config);
    }

    /** The plan as a catalog shows it: with a first run's schema and keys, and a bookmark only if that outlasts a run. */
    StreamPlan resolved() {
        if (!(stream instanceof ResumableStream own)) {
            return this;
        }
        StreamPlan first = reading(own.open(MissingNode.getInstance()).definition());
        return new StreamPlan(
                stream,
                id,
                name,
                first.schema,
                first.keys,
                cursor,
                resumable && !own.isFullTable(),
                ownCursor,
                selection,
                config);
    }

    /** Whether this run starts from the bookmark, and moves it. */
    boolean incremental() {
        return resumable && !isBackfill();
    }

    boolean isBackfill() {
        return resumable
                && cursor.isPresent()
                && bound(TapSettings.END_DATE, stream.definition().end).isPresent();
    }

    /** Whether some rows may lie outside what is read. */
    boolean isBounded() {
        StreamDefinition own = stream.definition();
        return own.earliest.isPresent()
                || own.end.isPresent()
                || own.window.isPresent()
                || own.parent
                        .filter(parent -> !parent.definition().snapshot
                                || new StreamMaps(config).filters(parent.definition().name)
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
                bound(TapSettings.START_DATE, own.earliest),
                bound(TapSettings.END_DATE, own.end)));
    }

    private Optional<CursorValue> bound(Setting<CursorValue> date, Optional<CursorValue> own) {
        return config.find(date).filter(value -> hasTimeCursor()).or(() -> own.filter(value -> ownCursor));
    }

    /** A cursor is taken for a time unless its first value or its schema shows a number. */
    private boolean hasTimeCursor() {
        Optional<CursorValue> first = stream.definition().earliest.filter(value -> ownCursor);
        FieldType type = schema.map(FieldType::parse).orElse(FieldType.ANY);
        for (String step :
                cursor.stream().flatMap(Pattern.compile("\\.")::splitAsStream).toList()) {
            type = type.fields().getOrDefault(step, FieldType.ANY);
        }
        return first.map(CursorValue::isTime)
                .orElse(Collections.disjoint(type.kinds(), List.of(Kind.INTEGER, Kind.NUMBER, Kind.DECIMAL)));
    }
}
