package dev.singer4j.sql;

import static java.util.stream.Collectors.joining;

import dev.singer4j.ConfigException;
import dev.singer4j.state.StateId;
import dev.singer4j.target.LoadMethod;
import dev.singer4j.target.StreamHeader;
import dev.singer4j.target.TargetSettings;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Keeps one load from doubling or removing the rows that another tap, pipeline or set of shards put in a table. */
record Ownership(Workspace work, Layout layout, boolean hadRows) {

    /** Notes whose rows these are: the tap's name and, if it is sharded, the number of its shards. */
    void claim(String tap, Optional<String> shard, LoadMethod method) {
        String owner = layout.tap.replaceFirst("/\\d+$", "");
        if (hadRows && !owner.isEmpty() && !owner.equals(tap)) {
            throw StreamHeader.sharedByTwoTaps(layout.stream, owner, tap);
        }
        String claim =
                tap + shard.map(share -> share.substring(share.indexOf('/'))).orElse("");
        if (hadRows
                && method == LoadMethod.APPEND
                && !owner.isEmpty()
                && !claim.equals(layout.tap)
                && !work.config.get(TargetSettings.ALLOW_REPEATS)) {
            throw new ConfigException("The rows of '" + layout.stream
                    + "' were appended under another number of shards, so this run would repeat some; keep that number, or "
                    + Adoption.startOver(layout) + ".");
        }
        layout.tap = claim;
    }

    /** For a replacement that the user did not choose as the load method. */
    void checkAllRowsAreOwn() {
        if (hadRows
                && writtenByOthers()
                        .filter(theirs -> work.db.any(work.db.name(layout.root().name) + " WHERE " + theirs))
                        .isPresent()) {
            throw new ConfigException("Replacing the table " + layout.root().name
                    + " would remove rows that were loaded under another state_id; use that state_id, give the stream another name, or "
                    + Adoption.startOver(layout) + ".");
        }
    }

    /** The rows that a snapshot lacks. It is the whole of its own source, and says nothing of another pipeline's rows. */
    String ownAbsentRows(Retirement retirement) {
        Optional<String> theirs =
                writtenByOthers().filter(condition -> retirement.anyLive(retirement.absent() + " AND " + condition));
        theirs.ifPresent(condition -> work.run
                .log()
                .warn("Stream '" + layout.stream
                        + "' lacks rows that were loaded under another state_id, which are left as they are."));
        return retirement.absent()
                + theirs.map(condition -> " AND NOT " + condition).orElse("");
    }

    /** A condition that holds for the rows last written under another {@code state_id}, not counting its shards. */
    private Optional<String> writtenByOthers() {
        UnaryOperator<String> pipeline = stateId -> StateId.parse(stateId).name();
        String loads = work.db.name(Bookkeeping.LOADS);
        String samples = work
                .db
                .query(
                        "SELECT state_id, max(load_id) FROM " + loads + " GROUP BY state_id",
                        row -> Map.entry(row.getString(1), row.getLong(2)))
                .stream()
                .filter(other -> !pipeline.apply(other.getKey()).equals(pipeline.apply(work.run.context.stateId())))
                .map(other -> other.getValue().toString())
                .collect(joining(", "));
        return Optional.of(Column.LOAD_ID + " IN (SELECT load_id FROM " + loads
                        + " WHERE state_id IN (SELECT state_id FROM " + loads + " WHERE load_id IN (" + samples + ")))")
                .filter(condition -> !samples.isEmpty());
    }
}
