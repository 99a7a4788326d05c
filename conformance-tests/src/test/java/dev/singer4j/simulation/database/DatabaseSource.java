package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Snapshot;
import dev.singer4j.simulation.model.Source;
import dev.singer4j.simulation.model.Stream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Four tables for tap-sql. The model is the database itself, as its owner reads it. */
public final class DatabaseSource implements Source {
    private record Part(
            Table table, Application application, RowEvents rows, SchemaEvents schema, AccessEvents access) {}

    private final Month month;
    private final Database database;
    private final Connection connection;
    private final Map<Stream, Part> parts = new LinkedHashMap<>();

    public DatabaseSource(Month month, Database database) throws SQLException {
        this.month = month;
        this.database = database;
        connection = database.connect();
        Dice dice = month.dice();
        List<Stream> streams = List.of(
                Stream.draw(dice, "accounts", !dice.oneIn(4), false),
                Stream.draw(dice, "invoices", true, true),
                Stream.draw(dice, "payments", dice.oneIn(3), true),
                dice.oneIn(6)
                        ? new Stream("vendors", true, true, Stream.Method.REPLACE)
                        : Stream.draw(dice, "vendors", !dice.oneIn(4), dice.oneIn(2)));
        for (Stream stream : streams) {
            Table table = new Table(stream, month, database, connection);
            Application application = new Application(table, month, database, connection);
            parts.put(
                    stream,
                    new Part(
                            table,
                            application,
                            new RowEvents(table, application, month, database),
                            new SchemaEvents(table, month, database),
                            new AccessEvents(table, month, database)));
        }
    }

    @Override
    public String tap() {
        return "tap-sql";
    }

    @Override
    public Map<String, Object> config() {
        Map<String, Object> config = new HashMap<>(database.login());
        config.put(
                "streams",
                parts.values().stream()
                        .map(Part::table)
                        .filter(table -> table.configured)
                        .collect(Collectors.toMap(
                                table -> table.stream.name(),
                                table -> Map.of("replication_key", table.cursor.column))));
        return config;
    }

    @Override
    public List<Stream> streams() {
        return List.copyOf(parts.keySet());
    }

    @Override
    public Optional<Snapshot> read(Stream stream) throws SQLException {
        return parts.get(stream).table().read();
    }

    @Override
    public boolean reportsRequests() {
        return database instanceof ServerDatabase;
    }

    private List<Part> remaining() {
        return parts.values().stream().filter(part -> !part.table().dropped).toList();
    }

    @Override
    public void offerEvents(Events events) throws SQLException {
        for (Part part : remaining()) {
            part.rows().offer(events);
            part.schema().offer(events);
            part.access().offer(events, remaining().size() == parts.size());
            database.offerOwnEvents(events, part.table());
        }
    }

    @Override
    public void offerEventsDuringRun(Events events) {
        events.add("writes during the run", this::writeToEveryTable);
        for (Part part : remaining()) {
            part.rows().offerDuringRun(events);
            if (month.dice().oneIn(6)) {
                part.schema().offerDuringRun(events);
            }
        }
    }

    /** One transaction, so that the tap can see no version that the oracle does not. */
    private void writeToEveryTable() throws SQLException {
        connection.setAutoCommit(false);
        for (Part part : remaining()) {
            List<String> ids = part.application().ids();
            if (part.rows().mayGrow() && !ids.isEmpty()) {
                part.application().update(ids.get(0));
                part.application().update(ids.get(ids.size() - 1));
                part.application().work();
            }
        }
        connection.commit();
        connection.setAutoCommit(true);
    }

    @Override
    public void live(Stream stream, boolean busy) throws SQLException {
        Part part = parts.get(stream);
        if (!part.table().dropped && part.rows().mayGrow()) {
            part.application().work();
            if (busy) {
                part.application().insert(month.dice().between(60, 250));
            }
        }
    }

    @Override
    public void close() throws IOException, SQLException {
        for (Part part : parts.values()) {
            part.rows().close();
        }
        connection.close();
        database.close();
    }
}
