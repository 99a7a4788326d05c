package dev.singer4j.sql;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Names;
import dev.singer4j.target.LoadMethod;
import dev.singer4j.target.StreamHeader;
import dev.singer4j.target.TargetContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** How one stream is to be loaded, from its settings and its SCHEMA. Field names are the source's.
 *
 * @param refreshes whether an appended stream is replaced this once, because the user has it read afresh
 * @param userRefresh whether the user has it read afresh, whatever its method
 * @param skipsUnchangedRows whether the tap, when it resumes, leaves out rows by their cursor
 */
record LoadRules(
        StreamSettings settings,
        LoadMethod method,
        List<String> keys,
        List<String> mergeKey,
        Optional<String> dedupSort,
        Contract contract,
        boolean snapshot,
        boolean skipsUnchangedRows,
        boolean refreshes,
        boolean userRefresh,
        boolean ownTap,
        ObjectNode hints) {

    /** Without a SCHEMA, a stream keeps the identity that its table has. */
    static LoadRules of(TargetContext context, StreamHeader header, Optional<Layout> stored) {
        ObjectNode hints = header.marker().map(StreamMarker::hints).orElseGet(Json::object);
        StreamSettings settings = StreamSettings.of(context.config(), header.name(), hints);
        Set<String> declared = header.schema()
                .map(schema -> FieldType.parse(schema.schema()).fields().keySet())
                .orElse(Set.of());
        UnaryOperator<String> field = name -> declared.contains(name)
                ? name
                : declared.stream()
                        .filter(candidate -> Names.snakeCase(candidate).equals(name))
                        .findFirst()
                        .orElse(name);
        Optional<Layout> existing = stored.filter(Layout::exists);
        List<String> keys = settings.find(LoadSettings.KEYS)
                .map(names -> names.stream().map(field).toList())
                .or(() -> existing.filter(layout -> says(hints, StreamMarker.Trait.SUGGESTED_KEYS)
                                && layout.identity == Layout.Identity.NONE)
                        .map(layout -> List.of()))
                .or(() -> header.schema().map(SchemaMessage::keyProperties))
                .or(() -> stored.map(layout -> layout.keys))
                .orElse(List.of());
        // Groups that the keys already make single rows need no removal.
        List<String> mergeKey = settings.find(LoadSettings.MERGE_KEY)
                .map(names -> names.stream().map(field).toList())
                .filter(names -> keys.isEmpty() || !names.containsAll(keys))
                .orElse(List.of());
        boolean snapshot = header.marker().map(StreamMarker::snapshot).orElse(false);
        boolean keptHistory = header.schema().isEmpty()
                && stored.filter(layout -> layout.identity == Layout.Identity.HISTORY)
                        .isPresent();
        LoadMethod fallback = keptHistory
                ? LoadMethod.SCD2
                : !keys.isEmpty() || !mergeKey.isEmpty()
                        ? LoadMethod.MERGE
                        : snapshot && !header.resumed() ? LoadMethod.REPLACE : LoadMethod.APPEND;
        LoadMethod method = settings.find(LoadSettings.LOAD_METHOD).orElse(fallback);
        boolean userRefresh = context.refreshed().test(header.bookmark());
        boolean refreshes =
                method == LoadMethod.APPEND && userRefresh && header.shard().isEmpty();
        LoadRules rules = new LoadRules(
                settings,
                refreshes ? LoadMethod.REPLACE : method,
                refreshes ? List.of() : keys,
                mergeKey,
                settings.find(LoadSettings.DEDUP_SORT).map(field),
                Contract.of(settings),
                snapshot,
                header.tap().isPresent()
                        && header.schema()
                                .filter(schema -> !schema.bookmarkProperties().isEmpty())
                                .isPresent(),
                refreshes,
                userRefresh,
                header.tap().isPresent(),
                hints);
        rules.check(header);
        return rules;
    }

    private static boolean says(ObjectNode hints, StreamMarker.Trait trait) {
        return hints.path(trait.key()).booleanValue(false);
    }

    boolean tapSays(StreamMarker.Trait trait) {
        return says(hints, trait);
    }

    boolean inferredSchema() {
        return tapSays(StreamMarker.Trait.INFERRED);
    }

    private void check(StreamHeader header) {
        String own = "streams." + header.name() + ".";
        if (keys.isEmpty() && (method == LoadMethod.SCD2 || (method == LoadMethod.MERGE && mergeKey.isEmpty()))) {
            throw new ConfigException("Stream '" + header.name() + "' has no keys, which " + method.word()
                    + " needs; set " + own + "keys or " + own + "load_method.");
        }
        if (header.shard().isPresent() && (method == LoadMethod.REPLACE || !mergeKey.isEmpty())) {
            throw new ConfigException("One shard has only a part of '" + header.name()
                    + "', so it can replace neither the table nor a merge_key group; load that stream without shards.");
        }
        if (!mergeKey.isEmpty() && method == LoadMethod.APPEND) {
            throw new ConfigException("Stream '" + header.name() + "' has a merge_key, which append would ignore; set "
                    + own + "load_method to merge.");
        }
    }

    /** What a replay needs in place of the SCHEMA. */
    ObjectNode toJson() {
        ObjectNode json = Json.object()
                .set("keys", Json.array(keys))
                .set("hints", hints)
                .put(LoadSettings.TABLE_PREFIX.key(), settings.get(LoadSettings.TABLE_PREFIX));
        return json.set(
                "fields",
                Json.array(Stream.concat(requiredFields().stream(), dedupSort.stream())
                        .toList()));
    }

    Layout.Identity identity() {
        if (method == LoadMethod.APPEND || keys.isEmpty()) {
            return Layout.Identity.NONE;
        }
        return method == LoadMethod.SCD2 ? Layout.Identity.HISTORY : Layout.Identity.KEY;
    }

    /** The fields that every record must have, in their base columns. */
    List<String> requiredFields() {
        return Stream.concat(keys.stream(), mergeKey.stream()).distinct().toList();
    }

    boolean isRequired(Table table, List<String> path) {
        return table.parent == null
                && path.size() == 1
                && (keys.contains(path.get(0)) || mergeKey.contains(path.get(0)));
    }

    boolean hardDelete() {
        return settings.get(LoadSettings.HARD_DELETE);
    }

    /** Whether rows that a newer extract lacks are removed. Without keys, stamping them would keep every old copy. */
    boolean removesRetired() {
        return hardDelete()
                || method == LoadMethod.REPLACE
                || (keys.isEmpty() && settings.find(LoadSettings.LOAD_METHOD).isEmpty());
    }
}
