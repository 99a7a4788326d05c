package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import dev.singer4j.sql.Jdbc;
import dev.singer4j.tapsql.SqlTap;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A source database that tap-sql loads into SQLite, run after run. */
final class SqlLife implements AutoCloseable {
    final SourceDatabase source;
    final SqliteStore store;
    private final Path folder;
    private final boolean postgres;
    private final List<Connection> sessions = new ArrayList<>();
    private String reader = "";
    String settings = "";
    Result last = new Result(0, "", "");

    SqlLife(String family, Path folder) {
        this.folder = folder;
        postgres = family.equals("postgresql");
        source = SourceDatabase.of(family, folder);
        store = new SqliteStore(folder);
    }

    /** Reads the table {@code t} by a replication key. */
    void by(String cursor) {
        settings = "'streams': {'t': {'replication_key': '" + cursor + "'}}";
    }

    /** Has the tap log in as a user without any right, and gives its name in SQL. */
    String plainUser() {
        reader = "r" + UUID.randomUUID().toString().substring(0, 8);
        source.execute("CREATE USER " + user() + (postgres ? " PASSWORD" : " IDENTIFIED BY") + " 'reader-password'");
        return user();
    }

    private String user() {
        return postgres ? reader : reader + "@'127.0.0.1'";
    }

    /** Runs statements in a transaction that stays open until {@link #commit}. */
    Connection begin(String... statements) throws SQLException {
        Connection session = DriverManager.getConnection(source.jdbcUrl());
        sessions.add(session);
        session.setAutoCommit(false);
        for (String sql : statements) {
            Jdbc.execute(session, sql);
        }
        return session;
    }

    void commit() throws SQLException {
        for (Connection session : sessions) {
            session.commit();
        }
    }

    Result read(JsonNode state, String... flags) {
        String url = reader.isEmpty()
                ? source.url()
                : source.url().replaceFirst("//[^@]*@", "//" + reader + ":reader-password@");
        Path config = source.configure("'url': '" + url + "'" + (settings.isEmpty() ? "" : ", " + settings));
        Path file = Executables.write(folder.resolve("state.json"), Json.text(state));
        last = Result.of(
                new SqlTap(),
                "",
                Map.of(),
                Stream.concat(Stream.of("--config", config.toString(), "--state", file.toString()), Stream.of(flags))
                        .toArray(String[]::new));
        return last;
    }

    /** Loads whatever the tap sends, and gives the tap's result. */
    Result trySync(String... flags) {
        Result load = store.run(read(store.state(), flags).out());
        assertThat(last.exit() != 0 || load.exit() == 0).as(load.err()).isTrue();
        return last;
    }

    /** Gives the number of records that a good run sent. */
    long sync(String... flags) {
        return trySync(flags).succeeded().records();
    }

    /** Loads a run up to one of its STATE messages, counted from 1, as if the tap had been killed there. */
    void breakOffAtState(int number) {
        StringBuilder sent = new StringBuilder();
        int states = 0;
        for (JsonNode message : read(store.state()).succeeded().lines()) {
            if (states < number) {
                sent.append(Json.text(message)).append('\n');
                states += message.has("value") ? 1 : 0;
            }
        }
        assertThat(store.run(sent.toString()).exit()).isEqualTo(1);
    }

    /** The kinds of the last run's notices. */
    List<String> notices() {
        return last.lines().stream()
                .flatMap(message -> message.at("/x-singer4j/notices").valueStream())
                .map(notice -> notice.get("kind").asString())
                .toList();
    }

    List<String> rows(String columns) {
        return store.rows("SELECT " + columns + " FROM t ORDER BY " + columns);
    }

    @Override
    public void close() throws SQLException {
        for (Connection session : sessions) {
            session.close();
        }
        if (!reader.isEmpty()) {
            source.execute(postgres ? "DROP OWNED BY " + reader : "DO 0", "DROP USER " + user());
        }
        source.close();
    }
}
