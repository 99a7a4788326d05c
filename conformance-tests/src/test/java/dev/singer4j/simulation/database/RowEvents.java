package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Stream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What happens to a table's rows beyond the daily work. */
final class RowEvents {
    private final Table table;
    private final Application application;
    private final Month month;
    private final Database database;

    /** A transaction that has inserted rows, and has not ended. */
    private Connection open;

    /** Whether the ids have started again, and no run is known to have seen that. */
    private boolean restarted;

    RowEvents(Table table, Application application, Month month, Database database) {
        this.table = table;
        this.application = application;
        this.month = month;
        this.database = database;
    }

    /** Ids that grew back past the bookmark between two runs would hide that they had started again. */
    boolean mayGrow() {
        restarted &= !month.isSettled(table.stream) || month.rests(table.stream);
        return !restarted;
    }

    void offer(Events events) throws SQLException {
        Stream stream = table.stream;
        List<String> ids = application.ids();
        if (!mayGrow()) {
            return;
        }
        events.add(
                "open transaction",
                stream,
                stream.incremental() && database.reader().isPresent(),
                () -> {
                    open = database.connect();
                    open.setAutoCommit(false);
                    month.note("a transaction begins");
                    application.insert(open, 2);
                    month.note("it stays open");
                    month.lasts(
                            stream,
                            month.dice().oneOf(1, 1, 2),
                            () -> endTransaction(!month.dice().oneIn(5)));
                });
        events.add("null cursor", stream, table.cursor == Table.Cursor.TIME, application::insertWithoutTime);
        events.add("twin rows", stream, !stream.keyed(), application::insertTwins);
        events.add("newest rows deleted", stream, stream.incremental() && ids.size() > 8, () -> {
            for (String id : ids.subList(ids.size() - 4, ids.size())) {
                application.delete(id);
            }
            month.rest(stream);
        });
        events.add("table emptied", stream, month.dice().oneIn(2), () -> {
            table.execute("DELETE FROM " + table.name);
            month.rest(stream);
        });
        events.addRare(
                "ids restarted",
                List.of(stream),
                table.cursor == Table.Cursor.ID && month.isSettled(stream) && ids.size() > 12,
                () -> {
                    table.execute(database.restart(table));
                    application.insert(month.dice().between(1, 5));
                    restarted = true;
                    month.rest(stream);
                    month.user().tolerateNotices();
                });
    }

    void offerDuringRun(Events events) {
        if (open != null) {
            events.add("commit during the run", () -> endTransaction(true));
        }
    }

    void close() throws SQLException {
        if (open != null) {
            open.close();
        }
    }

    private void endTransaction(boolean commit) throws SQLException {
        if (open != null) {
            month.note(table.name + ": the open transaction " + (commit ? "commits" : "rolls back"));
            try (Connection ending = open) {
                open = null;
                if (commit) {
                    ending.commit();
                } else {
                    ending.rollback();
                }
            }
        }
    }
}
