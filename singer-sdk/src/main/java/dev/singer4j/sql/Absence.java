package dev.singer4j.sql;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Notice;
import java.util.OptionalLong;

/** Decides which of a stream's rows may go because the source no longer has them, and on what proof. */
final class Absence {
    private static final String PROOF =
            "use `singer run`, or set trust_end_of_input if the pipe fails whenever the tap does";

    private final LoadRun run;
    private final Layout layout;
    private final Retirement retirement;
    private final Ownership ownership;
    private final boolean hadRows;

    Absence(LoadRun run, Layout layout, Retirement retirement, Ownership ownership, boolean hadRows) {
        this.run = run;
        this.layout = layout;
        this.retirement = retirement;
        this.ownership = ownership;
        this.hadRows = hadRows;
    }

    /** Throws unless the new rows may take the place of the old. */
    void checkReplacement(boolean proven, boolean allRejected) {
        if (hadRows && !proven) {
            throw keepsOldRows("Nothing proves that the tap finished stream '" + layout.stream + "'", PROOF);
        }
        if (hadRows && allRejected) {
            throw keepsOldRows(
                    "Every record of stream '" + layout.stream + "' was rejected",
                    "relax the schema_contract, or fix the source");
        }
    }

    private DataException keepsOldRows(String cause, String remedy) {
        return new DataException(
                cause + ", so the table " + layout.root().name + " keeps its old rows; " + remedy + ".");
    }

    /** Removes the earlier rows of the groups that this run brought, unless the input may have broken off inside one. */
    void replaceGroups(boolean cutShort) {
        retirement.inReplacedGroup().filter(condition -> hadRows).ifPresent(condition -> {
            if (cutShort && retirement.anyOwnLive(condition)) {
                throw keepsOldRows(
                        "No STATE follows the last merge_key group of stream '" + layout.stream
                                + "', which may be cut short",
                        PROOF);
            }
            retirement.retire(condition, true);
        });
    }

    void warnOfUnprovenGroups() {
        run.log()
                .warn("Nothing proves that the tap finished the last merge_key group of stream '" + layout.stream
                        + "', so the next run reads it from its start; " + PROOF + ".");
    }

    void retireOtherVersions(RecordWriter writer, LoadRules rules, long version) {
        writer.addMetadata(Metadata.TABLE_VERSION);
        retirement.adoptVersion(version);
        retire(writer, rules, Retirement.ofOtherVersion(version));
    }

    /** A snapshot is the whole of its own source, and says nothing of rows that were loaded under another name. */
    void retireUnsent(RecordWriter writer, LoadRules rules) {
        if (!hadRows) {
            return;
        }
        if (ownership
                .underFormerName()
                .filter(rows -> retirement.anyLive(retirement.absent() + " AND " + rows))
                .isPresent()) {
            incomplete(
                    "It lacks rows that were loaded under another state_id, which are left as they are.",
                    "If they are another pipeline's, set shared_table; else " + Adoption.startOver(layout) + ".");
        }
        retire(writer, rules, retirement.absent());
    }

    private void retire(RecordWriter writer, LoadRules rules, String condition) {
        if (writer.hidesPresentRows()) {
            incomplete(
                    "It has rejected records that cannot be matched to stored rows, so no row was retired.",
                    "Mend their keys in the source.");
            return;
        }
        if (!rules.removesRetired() && layout.identity != Layout.Identity.HISTORY) {
            writer.addMetadata(Metadata.DELETED_AT);
        }
        retirement.retire(condition, rules.removesRetired());
    }

    /** Says so if proof that the tap finished would have retired a row. */
    void reportUnproven(RecordWriter writer, boolean snapshot, OptionalLong awaited) {
        if (!hadRows) {
            return;
        }
        if (awaited.isPresent()) {
            writer.addMetadata(Metadata.TABLE_VERSION);
        }
        if ((snapshot && retirement.anyOwnLive(retirement.absent()))
                || (awaited.isPresent() && retirement.anyOwnLive(Retirement.ofOtherVersion(awaited.getAsLong())))) {
            incomplete(
                    "Nothing proves that the tap finished it, so no row was retired.",
                    "To retire them, " + PROOF + ".");
        }
    }

    private void incomplete(String detail, String remedy) {
        run.notice(new Notice(Notice.Kind.INCOMPLETE, layout.stream, 0, detail, remedy));
    }
}
