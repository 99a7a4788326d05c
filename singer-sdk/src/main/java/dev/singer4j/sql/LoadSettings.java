package dev.singer4j.sql;

import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.protocol.Json;
import dev.singer4j.target.LoadMethod;
import dev.singer4j.target.TargetSettings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The settings of every database target. */
final class LoadSettings {
    enum OnBadRecord {
        FAIL,
        QUARANTINE
    }

    static final Setting<LoadMethod> LOAD_METHOD = Setting.choice(
            "load_method",
            "How records meet stored rows. The default is `merge` with keys, else `append`.",
            LoadMethod.class,
            LoadMethod.SYNONYMS);
    static final Setting<List<String>> KEYS =
            Setting.names("keys", "The key fields, in place of the tap's.").alsoNamed("primary_key");
    static final Setting<List<String>> MERGE_KEY =
            Setting.names("merge_key", "Incoming values of these fields replace all stored rows that share them.");
    static final Setting<String> DEDUP_SORT = Setting.text(
            "dedup_sort", "Of the records with one key, the highest in this field wins, also against the stored row.");
    static final Setting<Map<String, ColumnType>> COLUMNS = Setting.mapOf(
            "columns",
            "Column types by field, such as `{\"credit\": \"decimal(12,2)\"}`.",
            Setting.text("type", "A column type.").map(ColumnType::parse));
    static final Setting<Integer> MAX_NESTING = Setting.integer(
                    "max_nesting", "Objects and lists below this many levels stay JSON.", 0, Json.MAX_DEPTH)
            .withDefault(Json.MAX_DEPTH)
            .alsoNamed("data_flattening_max_level", "flattening_max_depth");
    static final Setting<OnBadRecord> ON_BAD_RECORD = Setting.choice(
                    "on_bad_record",
                    "What to do with a record that has no usable key, or fails validation.",
                    OnBadRecord.class)
            .withDefault("fail");
    static final Setting<Boolean> HARD_DELETE = Setting.flag(
                    "hard_delete", "Remove deleted rows instead of stamping `_sdc_deleted_at`.")
            .withDefault(false);
    static final Setting<Boolean> ACTIVATE_VERSION = Setting.flag(
                    "activate_version", "Honour ACTIVATE_VERSION messages.")
            .withDefault(true)
            .alsoNamed("process_activate_version_messages");
    static final Setting<Boolean> ADD_RECORD_METADATA = Setting.flag("add_record_metadata", "Add the `_sdc_` columns.")
            .withDefault(false)
            .alsoNamed("add_metadata_columns");
    static final Setting<String> TIMESTAMP_COLUMN =
            Setting.text("timestamp_column", "Add a column of this name with the time of the load.");

    static final Setting<Boolean> SHARED_TABLE = Setting.flag(
                    "shared_table", "Add rows to a table that another pipeline loads too, and leave its rows alone.")
            .withDefault(false);
    static final Setting<String> TABLE_PREFIX = Setting.text(
                    "table_prefix", "The start of each table's name, such as `crm_`.")
            .map(prefix -> {
                if (!prefix.matches("[\\p{L}\\p{N}_]{0,30}")) {
                    throw new IllegalArgumentException("must be up to 30 letters, digits and underscores");
                }
                return prefix.toLowerCase(Locale.ROOT);
            })
            .withDefault("");

    static final List<Setting<?>> PER_STREAM = List.of(
            LOAD_METHOD,
            KEYS,
            MERGE_KEY,
            DEDUP_SORT,
            COLUMNS,
            MAX_NESTING,
            Contract.SETTING,
            ON_BAD_RECORD,
            SHARED_TABLE,
            HARD_DELETE,
            ACTIVATE_VERSION,
            ADD_RECORD_METADATA,
            TIMESTAMP_COLUMN);

    /** What a tap may suggest. Whether to delete or to quarantine is for the user alone to say. */
    static final List<Setting<?>> HINTS =
            List.of(LOAD_METHOD, MERGE_KEY, DEDUP_SORT, COLUMNS, MAX_NESTING, Contract.SETTING);

    static final Setting<Map<String, Config>> STREAMS = Setting.mapOf(
            "streams",
            "Any setting from `load_method` to `timestamp_column`, by stream name.",
            Setting.group("stream", "One stream's settings.", PER_STREAM));

    private static final Setting<Integer> BATCH_SIZE = Setting.integer(
                    "batch_size_rows",
                    "Accepted from other targets' configs. It has no effect: batches are sized by memory.",
                    1,
                    Integer.MAX_VALUE)
            .alsoNamed("batch_size");

    /** The Meltano SDK's own settings that we do not honour. */
    private static final List<Setting<?>> REFUSED = List.of(
            Setting.unsupported("stream_maps", "rename or filter in the tap"),
            Setting.unsupported("stream_map_config", "rename or filter in the tap"),
            Setting.unsupported("faker_config", "mask values in the tap"),
            Setting.unsupported(
                    "flattening_enabled",
                    "objects are flattened unless max_nesting is 0",
                    value -> value.booleanValue(false)));

    private LoadSettings() {}

    static List<Setting<?>> after(List<Setting<?>> own) {
        return Stream.of(
                        own,
                        PER_STREAM,
                        List.of(STREAMS, TABLE_PREFIX, TargetSettings.TRUST_END_OF_INPUT, BATCH_SIZE),
                        REFUSED)
                .<Setting<?>>flatMap(List::stream)
                .toList();
    }
}
