package dev.singer4j.sql;

import dev.singer4j.DataException;
import dev.singer4j.ProtocolException;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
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
    record Parts(Evolution evolution, Retirement retirement, Rejects rejects, TypeHints hints) {}

    private static final String PROOF =
            "use `singer run`, or set trust_end_of_input if the pipe fails whenever the tap does";

    private final Workspace work;
    private final Layout layout;
    private final Parts parts;
    private final Ownership ownership;
    private final boolean hadRows;
    private final boolean refusedTable;
    private LoadRules rules;
    private FieldType declared;
    private @Nullable RecordWriter writer;
    private long loaded;
    private final Versions versions = new Versions();
    private boolean changedSinceCommit = true;
    private boolean unproven;

    StreamLoad(Workspace work, StreamHeader header, Optional<Registry.Found> found) {
        this.work = work;
        layout = work.adoption.layoutFor(header.name(), found);
        boolean known = !layout.root().columns.isEmpty();
        rules = rulesFor(header);
        declared = declaredBy(header);
        hadRows = layout.exists() && work.db.any(work.db.name(layout.root().name));
        TypeHints hints = new TypeHints(rules.settings());
        Adoption.applyHints(layout, hints);
        parts = new Parts(
                new Evolution(layout, work.db, work.run, work.registry, hints),
                new Retirement(work.db, layout, work.run),
                new Rejects(work.db, work.run, header.name(), work.rejectedKeys, work.replaying),
                hints);
        if (found.filter(Registry.Found::needsReload).isPresent() && !work.replaying) {
            parts.rejects().supersedeEarlierLoads();
        }
        ownership = new Ownership(work, layout, hadRows);
        if (header.tap().isPresent()) {
            ownership.claim(header.tap().get(), header.shard(), rules.method());
            parts.evolution().touch();
        }
        refusedTable = !known && rules.contract().tables() != Contract.Mode.EVOLVE;
        if (refusedTable && rules.contract().tables() == Contract.Mode.FREEZE) {
            work.run.tally().frozen(header.name());
            throw new DataException("Stream '" + header.name() + "' needs the new table " + layout.root().name
                    + ", but schema_contract has 'tables' frozen; relax it and run again, and nothing is skipped.");
        }
        if (replaces() && known) {
            work.adoption.checkIdentity(layout, rules);
            if (usualMethod() != LoadMethod.REPLACE) {
                ownership.checkAllRowsAreOwn();
            }
            parts.retirement().removeAll();
        }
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
            boolean meetsNothing =
                    (!hadRows || replaces()) && loaded == 0 && !new Tombstones(work.db, layout.root().name).any();
            writer = new RecordWriter(work, layout, rules, declared, parts, meetsNothing);
            keySetup().indexMergeKey();
        }
        return untyped;
    }

    private KeySetup keySetup() {
        return new KeySetup(work, layout, rules, declared, parts);
    }

    @Override
    public void describe(SchemaMessage schema) {
        StreamHeader header = new StreamHeader(layout.stream, Optional.of(schema));
        LoadRules next = rulesFor(header);
        declared = declaredBy(header);
        changedSinceCommit = true;
        versions.described();
        if (writer != null && next.keys().equals(rules.keys()) && next.method() == rules.method()) {
            writer.declare(declared);
            return;
        }
        if (next.method() != rules.method()
                && (next.method() == LoadMethod.REPLACE || rules.method() == LoadMethod.REPLACE)) {
            throw new ProtocolException("Stream '" + layout.stream + "' changes from "
                    + rules.method().word() + " to " + next.method().word() + " within one run; set its load_method.");
        }
        writeOut();
        rules = next;
        writer = null;
        startWriter(Json.object());
    }

    @Override
    public void write(RecordMessage message) {
        Optional<String> fault =
                writer == null ? startWriter(message.record()).map(RecordWriter::missingKey) : Optional.empty();
        if (fault.isEmpty() && writer != null) {
            fault = writer.keyFault(message.record());
        }
        if (fault.isPresent()) {
            refuse(message, Rejects.BAD_KEY, fault.get());
        } else if (writer == null) {
            keep(
                    message,
                    rules.contract().tables().name().toLowerCase(Locale.ROOT),
                    "needs the new table " + layout.root().name);
        } else if (writer.write(message, received(message))) {
            loaded++;
        } else {
            work.run.tally().loaded(layout.stream, -1, false);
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
            throw new DataException(
                    message.place() + " " + fault + "; fix the source, or set on_bad_record to quarantine.");
        }
        keep(message, action, fault);
    }

    private void keep(RecordMessage message, String action, String reason) {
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
        if (rules.settings().get(LoadSettings.ACTIVATE_VERSION) && versions.activate(version)) {
            if (replaces()) {
                checkReplacement(true);
            }
            retireOtherVersions(version);
        }
    }

    private void retireOtherVersions(long version) {
        if (writer != null) {
            writer.addMetadata(Metadata.TABLE_VERSION);
            parts.retirement().adoptVersion(version);
            retire(writer, Retirement.ofOtherVersion(version));
        }
        writeOut();
        parts.rejects().supersedeOtherVersions(version);
    }

    private void retire(RecordWriter open, String condition) {
        if (open.hidesPresentRows()) {
            work.run
                    .log()
                    .warn("Stream '" + layout.stream
                            + "' has rejected records that cannot be matched to stored rows, so no row was retired.");
            return;
        }
        if (!rules.removesRetired() && layout.identity != Layout.Identity.HISTORY) {
            open.addMetadata(Metadata.DELETED_AT);
        }
        parts.retirement().retire(condition, rules.removesRetired());
        changedSinceCommit = true;
    }

    @Override
    public boolean holdsCommits() {
        // After a crash in the middle of a group, the next run would replace the first part with the second.
        return (replaces() && !versions.activated()) || (!rules.mergeKey().isEmpty() && versions.anyRecord());
    }

    @Override
    public void finish(boolean proven) {
        writeOut();
        unproven = !proven && !versions.activated() && !work.replaying;
        if (unproven && replacesGroups()) {
            work.run
                    .log()
                    .warn("Nothing proves that the tap finished the last merge_key group of stream '" + layout.stream
                            + "', so the next run reads it from its start; " + PROOF + ".");
        }
        if (replaces()) {
            checkReplacement(proven || versions.activated());
        }
        if (writer != null) {
            retireAbsent(writer, proven);
            reportUndeclared(writer.declaredColumns());
        }
        if ((replaces() || rules.snapshot()) && (proven || versions.activated())) {
            parts.rejects().supersedeEarlierLoads();
        }
        parts.rejects().summarize();
        for (Table table : layout.tables) {
            table.settled |= table.columns.stream()
                            .anyMatch(
                                    column -> column.role == Column.Role.BASE && !layout.keys.containsAll(column.path))
                    || loaded > 0;
        }
        parts.evolution().touch();
    }

    private void checkReplacement(boolean proven) {
        if (hadRows && !proven) {
            throw new DataException("Nothing proves that the tap finished stream '" + layout.stream + "', so the table "
                    + layout.root().name + " keeps its old rows; " + PROOF + ".");
        }
        if (hadRows && versions.anyRecord() && loaded == 0) {
            throw new DataException("Every record of stream '" + layout.stream + "' was rejected, so the table "
                    + layout.root().name + " keeps its old rows; relax the schema_contract, or fix the source.");
        }
    }

    private void retireAbsent(RecordWriter open, boolean proven) {
        Retirement retirement = parts.retirement();
        retirement
                .inReplacedGroup()
                .filter(condition -> hadRows)
                .ifPresent(condition -> retirement.retire(condition, true));
        boolean snapshot =
                rules.snapshot() && (rules.method() == LoadMethod.MERGE || rules.method() == LoadMethod.SCD2);
        if (proven) {
            versions.awaited().ifPresent(this::retireOtherVersions);
            if (snapshot && hadRows) {
                retire(open, ownership.ownAbsentRows(retirement));
            }
            return;
        }
        if (versions.awaited().isPresent() && hadRows) {
            open.addMetadata(Metadata.TABLE_VERSION);
        }
        if (hadRows
                && ((snapshot && retirement.anyLive(retirement.absent()))
                        || (versions.awaited().isPresent()
                                && retirement.anyLive(Retirement.ofOtherVersion(
                                        versions.awaited().getAsLong()))))) {
            work.run
                    .log()
                    .warn("Nothing proves that the tap finished stream '" + layout.stream + "', so no row was retired; "
                            + PROOF + ".");
        }
    }

    /** Names what the settings or the earlier schemas expected, and this run did not have. */
    private void reportUndeclared(Set<Column> nowDeclared) {
        if (loaded == 0 || work.replaying) {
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
