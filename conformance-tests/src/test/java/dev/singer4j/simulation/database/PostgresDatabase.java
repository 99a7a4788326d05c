package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Server;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** PostgreSQL as a source. */
public final class PostgresDatabase extends ServerDatabase {
    private final Month month;

    public PostgresDatabase(Month month) throws IOException, SQLException {
        super(Server.POSTGRESQL, month);
        this.month = month;
        Server.POSTGRESQL.administer("CREATE USER " + name + " PASSWORD '" + PASSWORD + "'");
    }

    @Override
    Connection connect() throws SQLException {
        return connect("SET TIME ZONE 'UTC'", "SET synchronous_commit = off");
    }

    @Override
    Map<ColumnType, String> types() {
        return Map.of(
                ColumnType.TEXT, "text",
                ColumnType.DIGITS, "varchar(20)",
                ColumnType.INTEGER, "integer",
                ColumnType.MONEY, "numeric(10,2)",
                ColumnType.RATE, "numeric(14,4)",
                ColumnType.FLOAT, "double precision",
                ColumnType.DATE, "date",
                ColumnType.LOCAL_TIME, "timestamp",
                ColumnType.INSTANT, "timestamptz");
    }

    @Override
    String generatedId() {
        return "bigserial";
    }

    @Override
    String now(long shiftSeconds) {
        return "now() + interval '" + shiftSeconds + " seconds'";
    }

    @Override
    List<String> retype(Table table, String column) {
        ColumnType type = table.columns.get(column);
        String value = type == ColumnType.INSTANT ? " AT TIME ZONE 'America/New_York'" : "::" + types().get(type);
        return List.of("ALTER TABLE %1$s ALTER %2$s DROP DEFAULT, ALTER %2$s TYPE %3$s USING %2$s%4$s"
                .formatted(table.name, column, types().get(type), value));
    }

    @Override
    List<String> rekey(Table table) {
        return List.of(
                "ALTER TABLE %s DROP CONSTRAINT %1$s_pkey, ADD PRIMARY KEY (%s)".formatted(table.name, table.key));
    }

    @Override
    List<String> restart(Table table) {
        return List.of("TRUNCATE " + table.name + " RESTART IDENTITY");
    }

    @Override
    Optional<String> reader() {
        return Optional.of(name);
    }

    @Override
    void offerOwnEvents(Events events, Table table) {
        events.add("row-level security", table.stream, true, () -> {
            table.execute("ALTER TABLE " + table.name + " ENABLE ROW LEVEL SECURITY");
            if (month.dice().oneIn(2)) {
                table.execute("CREATE POLICY half ON " + table.name + " USING (rev % 2 = 0)");
            }
            month.mayFail(
                    table.stream,
                    "row.level security",
                    () -> table.execute(
                            "DROP POLICY IF EXISTS half ON " + table.name,
                            "ALTER TABLE " + table.name + " DISABLE ROW LEVEL SECURITY"));
        });
    }
}
