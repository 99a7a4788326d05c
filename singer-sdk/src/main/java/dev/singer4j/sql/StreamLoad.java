package dev.singer4j.sql;

import dev.singer4j.DataException;
import dev.singer4j.ProtocolException;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.FieldType;
import dev.singer4j.target.LoadMethod;
import dev.singer4j.target.StreamHeader;
import dev.singer4j.target.StreamSink;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One stream's load from its first message to its end: setting up its tables, and deciding what may be retired. */
final class StreamLoad implements StreamSink {
    /** What outlives a change of rules within the run. */
    record Parts(Evolution evolution, Retyping retyping, Retirement retirement, Rejects rejects, TypeHints hints) {}

    private final Workspace work;
    private final Layout layout;
    private final Parts parts;
    private final Ownership ownership;
    private final Absence absence;
    private final boolean hadRows;
    private final boolean refusedTable;
    private final boolean resumed;
    private final boolean unaskedReread;
    private LoadRules rules;
    private FieldType declared;
    private @Nullable RecordWriter writer;
    private long loadedUnderEarlierRules;
    private final Versions versions = new Versions();
    private boolean changedSinceCommit = true;
    private boolean cutShort;
    private boolean unproven;

    /** {@code unaskedReread} says that the stream is read from its start only because this target withheld its bookmark. */
    StreamLoad(Workspace work, StreamHeader header, Optional<Registry.Found> found, boolean unaskedReread) {
        this.work = work;
        this.unaskedReread = unaskedReread;
        resumed = header.resumed();
        layout = work.adoption.layoutFor(header.name(), found);
        boolean known = !layout.root().columns.isEmpty();
        rules = rulesFor(header);
        declared = declaredBy(header);
        hadRows = layout.exists() && work.db.any(work.db.name(layout.root().name));
        ownership = new Ownership(work.db, work.run.context, layout, header);
        if (work.replaying && known) {
            ownership.standIn();
        } else if (!work.replaying) {
            ownership.claim(
                    rules, hadRows, found.filter(Registry.Found::abandoned).isPresent());
        }
        work.db.beforeWrites(layout.tables.stream().map(table -> table.name).toList());
        TypeHints hints = new TypeHints(rules.settings());
        Evolution evolution = new Evolution(layout, work.db, work.run, work.registry, hints);
        parts = new Parts(
                evolution,
                new Retyping(work.db, work.run, layout, evolution),
                new Retirement(work.db, layout, work.run, ownership),
                new Rejects(work.db, work.run, layout, ownership, work.rejectedKeys, work.replaying),
                hints);
        absence = new Absence(work.run, layout, parts.retirement(), ownership, hadRows);
        evolution.touch();
        if (found.filter(Registry.Found::needsReload).isPresent() && !work.replaying) {
            parts.rejects().supersedeEarlierLoads();
        }
        refusedTable = !known && rules.contract().tables() != Contract.Mode.EVOLVE;
        if (refusedTable && rules.contract().tables() == Contract.Mode.FREEZE) {
            throw new DataException("Stream '" + header.name() + "' needs the new table " + layout.root().name
                    + ", but schema_contract has 'tables' frozen; relax it and run again, and nothing is skipped.");
        }
        if (replaces() && known) {
            work.adoption.checkIdentity(layout, rules);
            ownership.checkNoFormerName();
            parts.retirement().removeAll();
        }
        parts.retyping().adopt(hints, rules);
        startWriter(Json.object());
    }

    private LoadRules rulesFor(StreamHeader header) {
        return LoadRules.of(work.run.context, header, Optional.of(layout));
    }

    private static FieldType declaredBy(StreamHeader header) {
        return header.schema().map(schema -> FieldType.parse(schema.schema())).orElse(FieldType.ANY);
    }

    private boolean replaces() {
        return rules.method() == LoadMethod.REPLACE && !work.replaying;
    }

    /** Creates the tables, unless the type of a key is yet to be seen in a record. Returns that key. */
    private Optional<String> startWriter(ObjectNode sample) {
        if (refusedTable) {
            return Optional.empty();
        }
        Optional<String> untyped = keySetup().addKeys(sample);
        if (untyped.isEmpty()) {
            boolean meetsNothing = (!hadRows || (replaces() && !ownership.isShared()))
                    && loaded() == 0
                    && !new Tombstones(work.db, layout.root().name).any();
            writer = new RecordWriter(work, layout, rules, declared, parts, meetsNothing);
            keySetup().indexMergeKey();
        }
        return untyped;
    }

    private long loaded() {
        return loadedUnderEarlierRules + (writer == null ? 0 : writer.loaded());
    }

    private KeySetup keySetup() {
        return new KeySetup(work, layout, rules, declared, parts);
    }

    @Override
    public void describe(SchemaMessage schema) {
        StreamHeader header = new StreamHeader(layout.stream, Optional.of(schema));
        LoadRules next = rulesFor(header);
        writeHeld();
        declared = declaredBy(header);
        changedSinceCommit = true;
        versions.described();
        if (writer != null && next.keys().equals(rules.keys()) && next.method() == rules.method()) {
            writer.declare(declared, next);
            return;
        }
        if (next.method() != rules.method()
                && (next.method() == LoadMethod.REPLACE || rules.method() == LoadMethod.REPLACE)) {
            throw new ProtocolException("Stream '" + layout.stream + "' changes from "
                    + rules.method().word() + " to " + next.method().word() + " within one run; set its load_method.");
        }
        writeOut();
        rules = next;
        loadedUnderEarlierRules = loaded();
        writer = null;
        startWriter(Json.object());
    }

    @Override
    public void write(RecordMessage message) {
        Optional<String> fault =
                writer == null ? startWriter(message.record()).map(RecordWriter::missingKey) : Optional.empty();
        if (fault.isEmpty() && writer != null) {
            fault = writer.fault(message.record());
        }
        if (fault.isPresent()) {
            refuse(message, Rejects.BAD_KEY, fault.get());
        } else if (writer == null) {
            keep(
                    message,
                    rules.contract().tables().name().toLowerCase(Locale.ROOT),
                    "needs the new table " + layout.root().name);
        } else {
            writer.accept(message, received(message));
        }
    }

    /** Counts a record, and returns its version. */
    private OptionalLong received(RecordMessage message) {
        work.run.records++;
        changedSinceCommit = true;
        return versions.received(message);
    }

    @Override
    public void reject(RecordMessage message, String fault) {
        refuse(message, Rejects.INVALID, fault);
    }

    private void refuse(RecordMessage message, String action, String fault) {
        if (rules.settings().get(LoadSettings.ON_BAD_RECORD) == LoadSettings.OnBadRecord.FAIL && !work.replaying) {
            throw new DataException(message.place(rules.keys()) + " " + fault
                    + "; fix the source, or set on_bad_record to quarantine.");
        }
        keep(message, action, fault);
    }

    private void keep(RecordMessage message, String action, String reason) {
        writeHeld();
        OptionalLong version = received(message);
        work.run.tally().loaded(layout.stream, -1, false);
        if (writer == null) {
            work.holding(
                    parts.rejects()
                            .add(message, action, reason, rules, keySetup().futureKey(message.record()), null),
                    false);
        } else {
            writer.reject(message, version, action, reason);
        }
    }

    /** Removes the rows that hold parts of records which are about to be replayed whole. */
    void removeRows(List<Object[]> rowIds) {
        writeOut();
        if (!rowIds.isEmpty() && layout.root().rowId != null) {
            parts.retirement()
                    .remove(Database.within(
                            List.of(Column.ROW_ID),
                            work.db.stage(List.of(layout.root().rowId.sql()), rowIds)));
        }
    }

    @Override
    public void activate(long version) {
        writeHeld();
        if (honoursActivations() && versions.activate(version)) {
            checkReplacement(true);
            retireOtherVersions(version);
        }
    }

    private void checkReplacement(boolean proven) {
        if (replaces()) {
            absence.checkReplacement(proven, versions.anyRecord() && loaded() == 0);
        }
    }

    private void retireOtherVersions(long version) {
        if (writer != null) {
            absence.retireOtherVersions(writer, rules, version);
        }
        writeOut();
        parts.rejects().supersedeOtherVersions(version);
        changedSinceCommit = true;
    }

    @Override
    public boolean holdsCommits() {
        // After a crash in the middle of a group, the next run would replace the first part with the second.
        return (replaces() && !versions.activated()) || (!rules.mergeKey().isEmpty() && versions.anyRecord());
    }

    @Override
    public void cutShort() {
        cutShort = true;
    }

    @Override
    public void finish(boolean proven) {
        writeOut();
        unproven = !proven && !versions.activated() && !work.replaying;
        checkReplacement(!unproven);
        if (writer != null) {
            retireAbsent(writer, proven);
            reportUndeclared(writer.declaredColumns());
            parts.retyping().reportConflicts();
        }
        if (unproven && replacesGroups()) {
            absence.warnOfUnprovenGroups();
        }
        if ((replaces() || rules.snapshot()) && (proven || versions.activated())) {
            parts.rejects().supersedeEarlierLoads();
        }
        parts.rejects().summarize();
        for (Table table : layout.tables) {
            table.settled |= loaded() > 0
                    || table.columns.stream()
                            .anyMatch(
                                    column -> column.role == Column.Role.BASE && !layout.keys.containsAll(column.path));
        }
        parts.evolution().touch();
        changedSinceCommit = true;
    }

    private void retireAbsent(RecordWriter open, boolean proven) {
        absence.replaceGroups(cutShort && unproven);
        boolean snapshot = rules.snapshot()
                && !unaskedReread
                && (rules.method() == LoadMethod.MERGE || rules.method() == LoadMethod.SCD2);
        if (proven) {
            versions.awaited().ifPresent(this::retireOtherVersions);
            if (snapshot) {
                absence.retireUnsent(open, rules);
            }
        } else if (!rules.ownTap()) {
            // Our taps say themselves why they did not finish.
            absence.reportUnproven(open, snapshot, versions.awaited());
        }
        parts.retirement().reportIfMostly(layout.identity == Layout.Identity.NONE || replaces() ? loaded() : 0);
    }

    /** Names what the settings or the earlier schemas expected, and this run did not have. */
    private void reportUndeclared(Set<Column> nowDeclared) {
        if (loaded() == 0 || work.replaying) {
            return;
        }
        Stream.concat(
                        parts.hints().unused().stream(),
                        rules.dedupSort().filter(field -> layout.column(field).isEmpty()).stream())
                .filter(field ->
                        !work.config.find(LoadSettings.COLUMNS).orElse(Map.of()).containsKey(field))
                .forEach(field -> work.run
                        .log()
                        .warn("The settings of stream '" + layout.stream + "' name the field '" + field
                                + "', which it does not have."));
        for (Table table : declared.fields().isEmpty() ? List.<Table>of() : layout.tables) {
            for (Column column : table.columns) {
                if (column.declared && !nowDeclared.contains(column)) {
                    work.run.report(
                            layout.stream,
                            "Table " + table.name + ": the tap no longer declares the column " + column.name
                                    + ", which is kept.",
                            true);
                }
                column.declared = nowDeclared.contains(column);
            }
        }
    }

    @Override
    public boolean honoursActivations() {
        return rules.settings().get(LoadSettings.ACTIVATE_VERSION);
    }

    @Override
    public boolean tracksShards() {
        return true;
    }

    @Override
    public boolean hasRows() {
        return hadRows;
    }

    @Override
    public LoadMethod method() {
        return rules.method();
    }

    @Override
    public LoadMethod usualMethod() {
        boolean chosen = rules.settings().find(LoadSettings.LOAD_METHOD).isPresent();
        return rules.method() == LoadMethod.REPLACE && (!chosen || rules.refreshes())
                ? LoadMethod.APPEND
                : rules.method();
    }

    private boolean replacesGroups() {
        return !rules.mergeKey().isEmpty() && rules.method() != LoadMethod.REPLACE;
    }

    /** A run that brought only the rest of a group would remove the first part. */
    @Override
    public boolean needsWholeRead() {
        return replacesGroups() && (rules.skipsUnchangedRows() || unproven);
    }

    /** A tap of ours does this unasked when its bookmark shows it the change. */
    @Override
    public boolean needsReread() {
        return hadRows
                && resumed
                && rules.skipsUnchangedRows()
                && layout.identity == Layout.Identity.KEY
                && !rules.tapSays(StreamMarker.Trait.REREADS)
                && (parts.retyping().mayDifferFromSource() || (writer != null && writer.declaredMore()));
    }

    void writeHeld() {
        if (writer != null) {
            writer.writeHeld();
        }
    }

    Layout layout() {
        return layout;
    }

    void flush() {
        if (writer != null) {
            writer.flush();
        }
        parts.rejects().flush();
    }

    private void writeOut() {
        writeHeld();
        flush();
        work.db.await();
    }

    void beforeCommit() {
        if (changedSinceCommit && layout.exists() && layout.hadRows != work.db.any(work.db.name(layout.root().name))) {
            layout.hadRows = !layout.hadRows;
            parts.evolution().touch();
        }
        changedSinceCommit = false;
        parts.evolution().beforeCommit();
    }
}
