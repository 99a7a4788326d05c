package dev.singer4j.sql;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.schema.Temporals;
import dev.singer4j.target.LoadMethod;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills the columns of a top-level row that come from the load rather than from the record. */
final class RowStamper {
    private final Database db;
    private final LoadRun run;
    private final int loadId;
    private final Map<Metadata, Column> metadata = new EnumMap<>(Metadata.class);
    private final List<Column> timeColumns = new ArrayList<>();
    private @Nullable Object batchTime;
    private long sequence;

    /** Adds the columns that the rules call for. */
    RowStamper(Database db, LoadRun run, Layout layout, LoadRules rules, Evolution evolution) {
        this.db = db;
        this.run = run;
        Table root = layout.root();
        loadId = evolution.system(root, Column.LOAD_ID, ColumnType.INTEGER).index;
        if (layout.identity == Layout.Identity.HISTORY) {
            timeColumns.add(evolution.system(root, Column.VALID_FROM, ColumnType.TIMESTAMP));
            evolution.system(root, Column.VALID_TO, ColumnType.TIMESTAMP);
            evolution.system(root, Column.ROW_HASH, ColumnType.INTEGER);
        }
        // Queries filter on this column from the first load on, before any row has gone.
        if (rules.snapshot() && rules.method() == LoadMethod.MERGE && !rules.removesRetired()) {
            evolution.metadata(Metadata.DELETED_AT);
        }
        if (rules.settings().get(LoadSettings.ADD_RECORD_METADATA)) {
            Arrays.stream(Metadata.values()).forEach(column -> metadata.put(column, evolution.metadata(column)));
        }
        rules.settings()
                .find(LoadSettings.TIMESTAMP_COLUMN)
                .map(name -> Naming.of(List.of(name), ""))
                .ifPresent(name -> {
                    Column column = evolution.system(root, name, ColumnType.TIMESTAMP);
                    if (column.role != Column.Role.SYSTEM || Column.SYSTEM_NAMES.contains(name)) {
                        throw new ConfigException("The table " + root.name + " already has a column " + name
                                + "; choose another timestamp_column.");
                    }
                    timeColumns.add(column);
                });
    }

    void nextBatch() {
        batchTime = null;
    }

    void stamp(Object[] row, RecordMessage message) {
        row[loadId] = run.id;
        if (timeColumns.isEmpty() && metadata.isEmpty()) {
            return;
        }
        if (batchTime == null) {
            batchTime = db.encode(ColumnType.TIMESTAMP, run.tick());
        }
        for (Column column : timeColumns) {
            row[column.index] = batchTime;
        }
        for (Map.Entry<Metadata, Column> column : metadata.entrySet()) {
            if (row[column.getValue().index] == null) {
                row[column.getValue().index] = valueOf(column.getKey(), message);
            }
        }
    }

    private @Nullable Object valueOf(Metadata column, RecordMessage message) {
        return switch (column) {
            case EXTRACTED_AT ->
                message.timeExtracted()
                        .map(Temporals::instant)
                        .map(time -> db.encode(column.type, time.truncatedTo(ChronoUnit.MICROS)))
                        .orElse(null);
            case RECEIVED_AT, BATCHED_AT -> batchTime;
            case SEQUENCE -> run.startedAt.toEpochMilli() * 1000 + sequence++;
            case SYNC_STARTED_AT -> run.startedAt.toEpochMilli();
            case DELETED_AT, TABLE_VERSION -> null;
        };
    }
}
