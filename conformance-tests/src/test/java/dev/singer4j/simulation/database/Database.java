package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Kind;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A fresh source database, and its dialect. Its sessions are in UTC. */
public abstract class Database {
    /** Connects as the owner. */
    abstract Connection connect() throws SQLException;

    /** The tap's settings for logging in. */
    abstract Map<String, Object> login();

    /** Its name for each type that it has. */
    abstract Map<ColumnType, String> types();

    Kind kindOf(ColumnType type) {
        return type.kind;
    }

    /** The definition of an id that the database hands out. */
    abstract String generatedId();

    /** What stands in the brackets of the table's PRIMARY KEY. */
    String primaryKey(Table table) {
        return table.key;
    }

    /** The database's time, shifted. */
    abstract String now(long shiftSeconds);

    /** Statements that give a stored column the type that the table's definition now has. */
    abstract List<String> retype(Table table, String column);

    /** Statements that give the stored table the primary key that its definition now has. */
    abstract List<String> rekey(Table table);

    /** Statements that empty the table and start its ids at 1. */
    abstract List<String> restart(Table table);

    /** The tap's role, which may only read. Empty if there are no roles, and so no second writer either. */
    abstract Optional<String> reader();

    /** Lists the events that only this database has. */
    void offerOwnEvents(Events events, Table table) {}

    void close() throws IOException, SQLException {}
}
