package dev.singer4j.sql;

import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.target.Checkpoint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Brings bookkeeping tables of format 1 up to format 2. The loaded tables follow when their streams are next loaded. */
final class FormatOne {
    private FormatOne() {}

    static void migrate(Database db) {
        for (SqlTable table : List.of(Bookkeeping.TABLES, Bookkeeping.COLUMNS)) {
            db.addColumn(table.name(), table.columns().get(table.columns().size() - 1));
        }
        noteOwners(db);
        TypeChoice types = new TypeChoice(db.dialect());
        for (String type :
                db.query("SELECT DISTINCT type FROM " + db.name(Bookkeeping.COLUMNS), row -> row.getString(1))) {
            db.execute(
                    "UPDATE " + db.name(Bookkeeping.COLUMNS) + " SET type = ? WHERE type = ?",
                    storedAs(ColumnType.parse(type), types).toString(),
                    type);
        }
        db.execute("UPDATE " + db.name(Bookkeeping.META) + " SET format_version = 2");
    }

    /** The type that describes a column which format 1 made for this one. Where long decimals are text, all of them were. */
    static ColumnType storedAs(ColumnType type, TypeChoice types) {
        ColumnType longest =
                new ColumnType(ColumnType.Family.DECIMAL, ColumnType.BIG_INTEGER.precision(), type.scale());
        return type.precision() > 0 && types.isText(longest) && !types.isText(type) ? longest : type;
    }

    /** Whoever has a state for a stream has written its table. */
    private static void noteOwners(Database db) {
        Map<String, List<Owner>> owners = new LinkedHashMap<>();
        Checkpoints checkpoints = new Checkpoints(db, "");
        for (String stateId : checkpoints.stateIds()) {
            Checkpoint checkpoint = checkpoints.read(stateId);
            for (String stream : checkpoint.streams().propertyNames()) {
                owners.computeIfAbsent(stream, first -> new ArrayList<>())
                        .add(new Owner(
                                stateId,
                                checkpoint.tapOf(stream).orElse(""),
                                checkpoint.state().path(StreamMarker.SHARD).stringValue(""),
                                "",
                                true));
            }
        }
        owners.forEach((stream, all) -> db.execute(
                "UPDATE " + db.name(Bookkeeping.TABLES) + " SET owners = ? WHERE stream = ?",
                Owner.toText(all),
                db.storable(stream)));
    }
}
