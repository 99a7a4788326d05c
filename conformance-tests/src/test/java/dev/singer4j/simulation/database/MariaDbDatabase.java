package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Server;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** MariaDB as a source. */
public final class MariaDbDatabase extends ServerDatabase {
    private final String reader;

    public MariaDbDatabase(Month month) throws IOException, SQLException {
        super(Server.MARIADB, month);
        reader = name + "@'%'";
        Server.MARIADB.administer("CREATE USER " + reader + " IDENTIFIED BY '" + PASSWORD + "'");
        if (month.dice().oneIn(3)) {
            month.note("the tap's role may see other sessions");
            Server.MARIADB.administer("GRANT PROCESS ON *.* TO " + reader);
        }
    }

    /** At a stricter level, an open transaction would lock the gaps that other writers need. */
    @Override
    Connection connect() throws SQLException {
        return connect("SET time_zone = '+00:00'", "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
    }

    @Override
    Map<ColumnType, String> types() {
        return Map.of(
                ColumnType.TEXT, "varchar(60)",
                ColumnType.DIGITS, "varchar(20)",
                ColumnType.INTEGER, "int",
                ColumnType.MONEY, "decimal(10,2)",
                ColumnType.RATE, "decimal(14,4)",
                ColumnType.FLOAT, "double",
                ColumnType.DATE, "date",
                ColumnType.LOCAL_TIME, "datetime(6)",
                ColumnType.INSTANT, "timestamp(6)");
    }

    @Override
    String generatedId() {
        return "bigint AUTO_INCREMENT";
    }

    @Override
    String now(long shiftSeconds) {
        return "now(6) + INTERVAL " + shiftSeconds + " SECOND";
    }

    @Override
    List<String> retype(Table table, String column) {
        return List.of(
                "ALTER TABLE %s MODIFY %s %s".formatted(table.name, column, types().get(table.columns.get(column))));
    }

    @Override
    List<String> rekey(Table table) {
        return List.of("ALTER TABLE %s DROP PRIMARY KEY, ADD PRIMARY KEY (%s)".formatted(table.name, table.key));
    }

    @Override
    List<String> restart(Table table) {
        return List.of("TRUNCATE " + table.name);
    }

    @Override
    Optional<String> reader() {
        return Optional.of(reader);
    }
}
