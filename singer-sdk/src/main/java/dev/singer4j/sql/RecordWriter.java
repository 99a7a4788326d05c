package dev.singer4j.sql;

import static java.util.Objects.requireNonNull;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Temporals;
import dev.singer4j.state.CursorValue;
import dev.singer4j.target.LoadMethod;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes a stream's records to its tables, under one set of rules. The tables exist from its construction on. */
final class RecordWriter {
    private final Workspace work;
    private final Database db;
    private final Layout layout;
    private final LoadRules rules;
    private final Evolution evolution;
    private final Retirement retirement;
    private final Rejects rejects;
    private final Shaper shaper;
    private final HeldRecords held;
    private final RowStamper stamper;
    private final KeyedWriter keyedWriter;
    private final List<String> requiredFields;
    private final List<Column> requiredColumns;
    private final List<Column> keyColumns;
    private final List<Column> groupColumns;
    private final SeenKeys seenKeys;
    private final boolean startedEmpty;
    private Set<Column> declaredColumns;
    private @Nullable Column versionColumn;
    private Batch batch = new Batch();
    private long loaded;
    private boolean identifiedAny;
    private boolean rejectedAny;
    private boolean hasUnknownKeys;

    /** The layout must have a column for each required field. */
    RecordWriter(
            Workspace work,
            Layout layout,
            LoadRules rules,
            FieldType declared,
            StreamLoad.Parts parts,
            boolean startedEmpty) {
        this.work = work;
        this.db = work.db;
        this.layout = layout;
        this.rules = rules;
        this.evolution = parts.evolution();
        this.retirement = parts.retirement();
        this.rejects = parts.rejects();
        this.startedEmpty = startedEmpty;
        requiredFields = rules.requiredFields();
        requiredColumns = layout.columns(requiredFields);
        requiredColumns.forEach(column -> column.identifies = true);
        keyColumns = layout.keyColumns();
        groupColumns =
                rules.method() == LoadMethod.REPLACE || work.replaying ? List.of() : layout.columns(rules.mergeKey());
        seenKeys = new SeenKeys(work.seenKeys, layout.stream);
        shaper = new Shaper(work, layout, rules, parts, this::writeOut);
        held = new HeldRecords(work, layout, rejects);
        keyedWriter = layout.identity == Layout.Identity.HISTORY
                ? new HistoryWriter(db, layout, rules, work.run, retirement)
                : new MergeWriter(db, layout, rules, work.run, retirement);
        declaredColumns = shaper.declare(declared, rules);
        held.declare(declared, rules);
        stamper = new RowStamper(db, work.run, layout, rules, evolution);
        evolution.store();
    }

    /** {@code current} differs from the first rules only in what the tap says of this schema. */
    void declare(FieldType type, LoadRules current) {
        declaredColumns = shaper.declare(type, current);
        held.declare(type, current);
        evolution.store();
    }

    boolean declaredMore() {
        return shaper.declaredMore();
    }

    /** How many records have been loaded, in whole or in part. */
    long loaded() {
        return loaded;
    }

    Set<Column> declaredColumns() {
        return declaredColumns;
    }

    /** Why a record cannot be identified, or told from a delete, in words that complete "The record ...". */
    Optional<String> fault(ObjectNode record) {
        for (int i = 0; i < requiredColumns.size(); i++) {
            JsonNode value = record.path(requiredFields.get(i));
            Column column = requiredColumns.get(i);
            if (Json.isAbsent(value)) {
                return Optional.of(missingKey(requiredFields.get(i)));
            }
            if (column.fit(value) == null || (value.isContainer() && !column.type.equals(ColumnType.JSON))) {
                return Optional.of("has a value in its key field '" + requiredFields.get(i)
                        + "' that does not fit the key's type, " + column.type
                        + (column.type.equals(ColumnType.TEXT)
                                ? ""
                                : " (to change that type, " + Adoption.startOver(layout) + ")"));
            }
        }
        JsonNode marker = keyColumns.isEmpty() ? null : record.get(Metadata.DELETED_AT.field);
        return marker == null || DeleteMark.of(marker) != DeleteMark.UNCLEAR
                ? Optional.empty()
                : Optional.of("has neither a time nor true or false in " + Metadata.DELETED_AT.field
                        + ", so it may or may not be deleted");
    }

    static String missingKey(String field) {
        return "has no value in its key field '" + field + "'"
                + (field.contains(".") || field.contains(Naming.SEPARATOR) ? " (a key cannot be a nested field)" : "");
    }

    /** Takes a record that has no {@link #fault}. */
    void accept(RecordMessage message, OptionalLong version) {
        if (!held.offer(message, version, shaper.isDrifting())) {
            write(message, version);
        } else if (held.isFull()) {
            writeHeld();
        }
    }

    /** Has to precede whatever depends on the records so far. */
    void writeHeld() {
        if (held.isEmpty()) {
            return;
        }
        writeOut();
        List<HeldRecords.Held> records = held.take();
        shaper.prepare(records.stream().map(one -> one.message().record()).toList());
        records.forEach(one -> write(one.message(), one.version()));
    }

    private void write(RecordMessage message, OptionalLong version) {
        addVersionColumn(version);
        Shaper.Outcome outcome = shaper.shape(message);
        String action = outcome.mode() == Contract.Mode.EVOLVE
                ? ""
                : outcome.mode().name().toLowerCase(Locale.ROOT);
        if (outcome.dropped()) {
            reject(message, version, action, outcome.reason());
            work.run.tally().loaded(layout.stream, -1, false);
            return;
        }
        RowBuilder built = shaper.builder;
        Object[] row = built.rows.get(0);
        stamper.stamp(row, message);
        if (versionColumn != null && version.isPresent()) {
            row[versionColumn.index] = version.getAsLong();
        }
        if (!groupColumns.isEmpty()) {
            batch.groups.add(new Key(Column.pick(groupColumns, row)));
        }
        Key key = keyColumns.isEmpty() ? null : new Key(Column.pick(keyColumns, row));
        if (key == null) {
            batch.inserts.add(built.rows, built.tables, 0);
        } else {
            addKeyed(key, outcome.record() == null ? message.record() : outcome.record(), built, version);
        }
        int bytes = built.bytes;
        if (!action.isEmpty()) {
            Object rowId = key == null ? row[requireNonNull(layout.root().rowId).index] : null;
            bytes += rejects.add(message, action, outcome.reason(), rules, key, rowId);
        }
        work.holding(bytes, batch.changes.isEmpty());
        identifiedAny = true;
        loaded++;
    }

    private void addKeyed(Key key, ObjectNode record, RowBuilder built, OptionalLong version) {
        Object[] row = built.rows.get(0);
        if (layout.identity == Layout.Identity.HISTORY) {
            row[layout.root().column(Column.ROW_HASH).index] = RowHash.of(layout.root(), record);
        }
        Change.Action action = actionOf(record, row);
        // With dedup_sort a replay is ordered by value, so only a delete that names no time outdates a reject.
        if (rules.dedupSort().isEmpty()
                || (action != Change.Action.WRITE
                        && !record.hasNonNull(rules.dedupSort().get()))) {
            rejects.supersede(key);
        }
        if (action != Change.Action.WRITE) {
            work.run.tally().deleted(layout.stream, 1);
        }
        boolean isNew = startedEmpty && seenKeys.add(key);
        if (isNew && action == Change.Action.WRITE) {
            batch.inserts.add(built.rows, built.tables, 0);
        } else {
            CursorValue sort = rules.dedupSort()
                    .flatMap(field -> CursorValue.of(record.path(field)))
                    .orElse(null);
            batch.changes.add(
                    new Change(key, List.copyOf(built.rows), List.copyOf(built.tables), action, sort, version));
        }
    }

    private Change.Action actionOf(ObjectNode record, Object[] row) {
        JsonNode marker = record.get(Metadata.DELETED_AT.field);
        if (marker == null || DeleteMark.of(marker) != DeleteMark.DELETED) {
            return Change.Action.WRITE;
        }
        Instant time = Objects.requireNonNullElse(Temporals.instant(marker.stringValue("")), work.run.startedAt);
        int deletedAt = layout.column(Metadata.DELETED_AT.field).orElseThrow().index;
        if (row[deletedAt] == null) {
            row[deletedAt] = db.encode(ColumnType.TIMESTAMP, time.truncatedTo(ChronoUnit.MICROS));
        }
        boolean keyOnly = record.propertyStream()
                .allMatch(field -> field.getValue().isNull()
                        || field.getKey().startsWith(Metadata.PREFIX)
                        || requiredFields.contains(field.getKey())
                        || rules.dedupSort().equals(Optional.of(field.getKey())));
        return keyOnly ? Change.Action.DELETE_KEY : Change.Action.DELETE;
    }

    /** Keeps a record that is not loaded at all. Its stored row, if it has one, still counts as present. */
    void reject(RecordMessage message, OptionalLong version, String action, String reason) {
        List<JsonNode> values = layout.keys.stream().map(message.record()::path).toList();
        Key key = null;
        if (!values.isEmpty() && values.stream().noneMatch(Json::isAbsent)) {
            key = Key.of(keyColumns, values).orElse(null);
            hasUnknownKeys |= key == null;
        }
        if (key != null) {
            addVersionColumn(version);
            batch.rejected.add(new Change(key, List.of(), List.of(), Change.Action.WRITE, null, version));
            identifiedAny = true;
        }
        work.holding(rejects.add(message, action, reason, rules, key, null), false);
        rejectedAny = true;
    }

    /** Whether rejected records may stand for stored rows that cannot be found, so that no row is known to be absent. */
    boolean hidesPresentRows() {
        return hasUnknownKeys || (rejectedAny && !identifiedAny);
    }

    private void addVersionColumn(OptionalLong version) {
        if (versionColumn == null && version.isPresent()) {
            versionColumn = addMetadata(Metadata.TABLE_VERSION);
        }
    }

    Column addMetadata(Metadata metadata) {
        writeOut();
        Column column = evolution.metadata(metadata);
        evolution.store();
        return column;
    }

    void flush() {
        if (batch.isEmpty()) {
            return;
        }
        Batch full = batch;
        batch = new Batch();
        stamper.nextBatch();
        db.inBackground(layout.stream, () -> {
            full.inserts.write(db, layout);
            if (!full.changes.isEmpty()) {
                keyedWriter.write(full.changes);
            }
            retirement.keep(full.rejected);
            if (!full.groups.isEmpty()) {
                retirement.addGroups(groupColumns, full.groups);
            }
        });
    }

    void writeOut() {
        flush();
        db.await();
    }
}
