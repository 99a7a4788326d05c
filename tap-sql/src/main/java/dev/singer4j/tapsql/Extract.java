package dev.singer4j.tapsql;

import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.tap.Shard;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * What to take from a relation, as the settings or a catalog have it. It picks the way to read.
 *
 * @param named whether the settings name the keys, if only as none
 * @param suggested the keys for a new table, where there are no others
 */
record Extract(
        Relation relation,
        List<String> keys,
        boolean named,
        List<String> suggested,
        Optional<String> cursor,
        Optional<Integer> lag,
        TapContext context) {
    static final Setting<String> QUERY =
            Setting.text("query", "A SELECT to read, in place of the table of this name if there is one.");
    private static final Setting<String> REPLICATION_KEY = Setting.text(
            "replication_key",
            "A column that grows with every change. Each run then reads only from the last value on.");
    private static final Setting<List<String>> KEYS =
            Setting.names("keys", "The columns that identify a row. By default, the primary key.");
    private static final Setting<Integer> LAG = Setting.integer(
            "lag",
            "How far before the last value to look for rows that were committed late: in seconds for a time, in days for a date, or else in the column's own unit.",
            1,
            Integer.MAX_VALUE);
    static final List<Setting<?>> SETTINGS = List.of(REPLICATION_KEY, KEYS, QUERY, LAG);

    /** Keys that go up in steps would otherwise all fall to a few shards. */
    private static final int SHARD_PRIME = 10_007;

    Extract {
        relation = relation.keyedBy(keys);
    }

    static Extract of(Relation relation, Optional<Config> settings, TapContext context) {
        Optional<List<String>> keys = settings.flatMap(own -> own.find(KEYS));
        return new Extract(
                        relation,
                        keys.orElse(relation.primaryKey()),
                        keys.isPresent(),
                        List.of(),
                        settings.flatMap(own -> own.find(REPLICATION_KEY)),
                        settings.flatMap(own -> own.find(LAG)),
                        context)
                .withSuggestion();
    }

    /** Without keys, each update of a row that is read by a cursor would be appended. */
    private Extract withSuggestion() {
        return keys.isEmpty()
                        && !named
                        && cursor.isPresent()
                        && relation.primaryKey().isEmpty()
                ? new Extract(relation, keys, named, relation.uniqueKey().orElse(List.of()), cursor, lag, context)
                : this;
    }

    /** The keys that the stream is sent with. */
    List<String> identity() {
        return keys.isEmpty() ? suggested : keys;
    }

    void checkKeys() {
        relation.source()
                .checkKeys(relation, identity().stream().map(relation::column).toList());
    }

    Extract chosenBy(CatalogEntry entry) {
        List<String> chosenKeys = entry.keys().orElse(keys);
        Optional<String> chosenCursor = entry.replicationKey()
                .or(() -> cursor)
                .filter(column -> !entry.replicationMethod().equals(Optional.of("FULL_TABLE")));
        List<String> needed =
                Stream.concat(chosenKeys.stream(), chosenCursor.stream()).toList();
        needed.forEach(relation::column);
        Set<String> selected = entry.selection(needed).apply(type()).fields().keySet();
        return new Extract(relation.keeping(selected), chosenKeys, named, List.of(), chosenCursor, lag, context)
                .withSuggestion();
    }

    TapStream stream() {
        // Under any other key, a row could move between two ranges and be missed in both.
        boolean byKey =
                cursor.isEmpty() && relation.pageable() && Set.copyOf(keys).equals(Set.copyOf(relation.primaryKey()));
        return byKey ? new KeyRangeStream(this) : ScanStream.of(this);
    }

    /** All but the cursor. */
    StreamDefinition definition() {
        keys.forEach(relation::column);
        StreamDefinition definition = StreamDefinition.named(relation.name())
                .keys(identity().toArray(String[]::new))
                .schema(schema())
                .snapshot();
        if (!suggested.isEmpty()) {
            definition = definition.hint(StreamMarker.Trait.SUGGESTED_KEYS.key(), true);
        }
        return share().isEmpty() ? definition : definition.shardsItself();
    }

    ObjectNode schema() {
        return type().toSchema();
    }

    private FieldType type() {
        Map<String, FieldType> fields = new LinkedHashMap<>();
        for (Column column : relation.columns()) {
            fields.put(column.name(), column.type().field().withNullable(!keys.contains(column.name())));
        }
        return FieldType.object(fields).withNullable(false);
    }

    /** This shard's rows. There is no condition where the whole stream goes to one shard. Suggested keys may come and go, so they deal no rows. */
    List<Condition> share() {
        Shard shard = context.shard();
        return keys.stream()
                .limit(1)
                .map(relation::column)
                .filter(key -> !shard.isWhole()
                        && key.type().is(Kind.INTEGER)
                        && relation.source().canSplit())
                .map(key -> Condition.of("coalesce(abs(" + key.sql() + " % " + SHARD_PRIME + "), 0) % " + shard.count()
                        + " = " + shard.index()))
                .toList();
    }
}
