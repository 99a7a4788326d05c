package dev.singer4j.sql;

import static java.util.stream.Collectors.joining;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.state.StateId;
import dev.singer4j.target.LoadMethod;
import dev.singer4j.target.StreamHeader;
import dev.singer4j.target.TargetContext;
import dev.singer4j.target.TargetSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps a load from doubling, overwriting or removing the rows that another tap, pipeline or set of shards put in a table. */
final class Ownership {
    private final Database db;
    private final TargetContext context;
    private final Layout layout;
    private final Owner self;

    /** Conditions on a load's id, which follow the name of its column. */
    private Optional<String> loadsOfOthers = Optional.empty();

    private Optional<String> loadsOfFormerNames = Optional.empty();
    private Optional<String> loadsOfRivals = Optional.empty();

    Ownership(Database db, TargetContext context, Layout layout, StreamHeader header) {
        this.db = db;
        this.context = context;
        this.layout = layout;
        self = new Owner(
                context.stateId(),
                header.tap().orElse(""),
                header.shard().orElse(""),
                context.get(LoadSettings.TABLE_PREFIX),
                false);
    }

    /** Makes this load an owner, or refuses it. {@code abandoned} says that the user has dropped or emptied the table. */
    void claim(LoadRules rules, boolean hadRows, boolean abandoned) {
        List<Owner> own = layout.owners.stream().filter(self::isSameAs).toList();
        boolean shared = rules.settings().get(LoadSettings.SHARED_TABLE);
        if (own.isEmpty() && !shared && !layout.owners.isEmpty()) {
            if (!abandoned) {
                throw taken(layout.owners.get(layout.owners.size() - 1));
            }
            layout.owners = List.of();
        }
        // The last one is the one that loaded last.
        Optional<Owner> before =
                own.stream().filter(owner -> !owner.tap().isEmpty()).reduce((first, second) -> second);
        if (hadRows && before.isPresent() && !self.tap().isEmpty()) {
            checkContinues(before.get(), rules);
        }
        Owner claimant = self.tap().isEmpty() && before.isPresent()
                ? new Owner(self.stateId(), before.get().tap(), before.get().shard(), self.tablePrefix(), false)
                : self;
        layout.owners = Stream.concat(
                        layout.owners.stream().filter(owner -> !owner.stateId().equals(self.stateId())),
                        Stream.of(claimant))
                .toList();
        findOthers(shared);
    }

    /** For a replay, which writes on behalf of a table's only owner whatever its own {@code state_id}. */
    void standIn() {
        if (layout.owners.stream().anyMatch(owner -> !owner.isSameAs(layout.owners.get(0)) && !owner.formatOne())) {
            findOthers(true);
        }
    }

    private ConfigException taken(Owner owner) {
        return new ConfigException(
                "The table " + layout.root().name + " belongs to " + owner.describe() + ", so "
                        + self.describe()
                        + " cannot load it too; if that is this pipeline's old name, set the target's state_id to '"
                        + owner.pipeline()
                        + "', or else set table_prefix to give it tables of its own, or shared_table if both add rows to this one.");
    }

    private void checkContinues(Owner before, LoadRules rules) {
        if (!before.tap().equals(self.tap())) {
            throw new ConfigException(
                    "The table " + layout.root().name + " belongs to " + before.describe() + ", so " + self.tap()
                            + " cannot load it too; set table_prefix to give it tables of its own, or shared_table and another state_id if both add rows to this one.");
        }
        if (rules.method() == LoadMethod.APPEND
                && !before.shardCount().equals(self.shardCount())
                && !context.get(TargetSettings.ALLOW_REPEATS)) {
            throw new ConfigException("The rows of '" + layout.stream
                    + "' were appended under another number of shards, so this run would repeat some; keep that number, or "
                    + Adoption.startOver(layout) + ".");
        }
    }

    /** In format 1 a pipeline could be renamed and go on, so one that stopped before this one began is taken for its old name. */
    private void findOthers(boolean shared) {
        List<Owner> others =
                layout.owners.stream().filter(owner -> !self.isSameAs(owner)).toList();
        if (others.isEmpty()) {
            return;
        }
        record Loads(String pipeline, long first, long last) {}
        List<Loads> all = db.query(
                "SELECT state_id, min(load_id), max(load_id) FROM " + db.name(Bookkeeping.LOADS) + " GROUP BY state_id",
                row -> new Loads(StateId.parse(row.getString(1)).name(), row.getLong(2), row.getLong(3)));
        long began = all.stream()
                .filter(loads -> loads.pipeline().equals(self.pipeline()))
                .mapToLong(Loads::first)
                .min()
                .orElse(0);
        List<Long> former = new ArrayList<>();
        List<Long> rivals = new ArrayList<>();
        for (Loads loads : all) {
            List<Owner> theirs = others.stream()
                    .filter(owner -> owner.pipeline().equals(loads.pipeline()))
                    .toList();
            if (!theirs.isEmpty()) {
                (!shared && loads.last() < began && theirs.stream().allMatch(Owner::formatOne) ? former : rivals)
                        .add(loads.last());
            }
        }
        loadsOfFormerNames = loadsLike(former);
        loadsOfRivals = loadsLike(rivals);
        loadsOfOthers =
                loadsLike(Stream.concat(former.stream(), rivals.stream()).toList());
    }

    /** Holds for the loads that share a {@code state_id} with one of these. */
    private Optional<String> loadsLike(List<Long> samples) {
        String loads = db.name(Bookkeeping.LOADS);
        return Optional.of(" IN (SELECT load_id FROM " + loads + " WHERE state_id IN (SELECT state_id FROM " + loads
                        + " WHERE load_id IN ("
                        + samples.stream().map(String::valueOf).collect(joining(", ")) + ")))")
                .filter(condition -> !samples.isEmpty());
    }

    boolean isShared() {
        return loadsOfOthers.isPresent();
    }

    /** Narrows a condition to what no other owner wrote, by the column that holds a load's id. */
    String own(String condition, String loadId) {
        return condition
                + loadsOfOthers.map(theirs -> " AND NOT " + loadId + theirs).orElse("");
    }

    /** A condition that holds for the rows that this pipeline seems to have written under an earlier name. */
    Optional<String> underFormerName() {
        return loadsOfFormerNames.map(Column.LOAD_ID::concat);
    }

    /** For a replacement, which would leave those rows beside their new copies. */
    void checkNoFormerName() {
        if (underFormerName()
                .filter(rows -> db.any(db.name(layout.root().name) + " WHERE " + rows))
                .isPresent()) {
            throw new ConfigException("Replacing the table " + layout.root().name
                    + " would leave rows that were loaded under another state_id; use that state_id, set shared_table if they are another pipeline's, or "
                    + Adoption.startOver(layout) + ".");
        }
    }

    /** Throws if another owner has one of the rows that are about to be written. */
    void checkOverwrites(Supplier<String> rows) {
        if (loadsOfRivals.isEmpty()) {
            return;
        }
        List<Column> keys = layout.keyColumns();
        db.query(
                        "SELECT "
                                + keys.stream()
                                        .map(key -> StoredValues.expression(SqlTable.quote(key.name), key.type))
                                        .collect(joining(", "))
                                + " FROM " + db.name(layout.root().name) + " WHERE " + rows.get() + " AND "
                                + Column.LOAD_ID
                                + loadsOfRivals.get()
                                + (layout.identity == Layout.Identity.HISTORY
                                        ? " AND " + Column.VALID_TO + " IS NULL"
                                        : "")
                                + " LIMIT 1",
                        row -> {
                            List<String> values = new ArrayList<>();
                            for (int i = 0; i < keys.size(); i++) {
                                values.add(keys.get(i).name + " " + row.getObject(i + 1));
                            }
                            return String.join(", ", values);
                        })
                .forEach(key -> {
                    throw new DataException(
                            "Stream '" + layout.stream + "' would write over the row with " + key
                                    + " in the shared table " + layout.root().name
                                    + ", which another state_id loaded; add a field that tells the sources apart to its keys, or set table_prefix.");
                });
    }
}
