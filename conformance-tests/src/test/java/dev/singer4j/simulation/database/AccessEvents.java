package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Action;
import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Stream;
import java.sql.SQLException;
import java.util.stream.Collectors;

/** What takes a table, or some of its columns, out of the tap's sight. */
final class AccessEvents {
    private final Table table;
    private final Month month;
    private final Database database;

    AccessEvents(Table table, Month month, Database database) {
        this.table = table;
        this.month = month;
        this.database = database;
    }

    /** @param mayDrop whether the source can spare a table */
    void offer(Events events, boolean mayDrop) {
        Stream stream = table.stream;
        boolean loaded = month.isSettled(stream);
        events.add("table dropped", stream, loaded && mayDrop, () -> {
            table.execute("DROP TABLE " + table.name);
            table.dropped = true;
            vanish(() -> table.configured = false);
        });
        events.add("table renamed", stream, loaded, () -> {
            rename("former_" + stream.name());
            vanish(() -> {
                rename(stream.name());
                month.user().forgetNotice(stream);
                // The other name may have been loaded, and now vanishes in turn.
                month.user().tolerateNotices();
            });
        });
        database.reader().ifPresent(reader -> offerGrants(events, reader, loaded));
    }

    private void offerGrants(Events events, String reader, boolean loaded) {
        String revoke = "REVOKE SELECT ON " + table.name + " FROM " + reader;
        String grant = "GRANT SELECT %s ON " + table.name + " TO " + reader.replace("%", "%%");
        events.add("grant revoked", table.stream, loaded, () -> {
            table.execute(revoke);
            table.granted = false;
            vanish(() -> {
                table.execute(grant.formatted(""));
                table.granted = true;
                month.user().forgetNotice(table.stream);
            });
        });
        events.add("column withheld", table.stream, true, () -> {
            table.withheld.add(month.dice().pick(table.payload()));
            String others = table.columns.keySet().stream()
                    .filter(column -> !table.withheld.contains(column))
                    .collect(Collectors.joining(", ", "(", ")"));
            table.execute(revoke, grant.formatted(others));
            month.user().tolerateNotices();
            month.lasts(table.stream, month.dice().between(1, 2), () -> {
                table.execute(grant.formatted(""));
                table.withheld.clear();
            });
        });
    }

    private void rename(String name) throws SQLException {
        table.execute("ALTER TABLE " + table.name + " RENAME TO " + name);
        table.name = name;
    }

    /** A run may fail only over a table that the settings name, since that could as well be a misspelling. */
    private void vanish(Action remedy) {
        month.user().awaitNotice(table.stream);
        if (table.configured) {
            month.mayFail(table.stream, table.stream.name(), remedy);
        } else {
            month.lasts(table.stream, month.dice().between(1, 3), remedy);
        }
    }
}
