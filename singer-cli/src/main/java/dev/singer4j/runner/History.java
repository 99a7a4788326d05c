package dev.singer4j.runner;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.internal.SqliteLibrary;
import dev.singer4j.pipeline.RunReport;
import dev.singer4j.pipeline.StateStore;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.JavaValues;
import dev.singer4j.sql.Jdbc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The project's SQLite file: its runs, and the states that other projects' targets cannot keep. It is opened on first use. */
final class History implements AutoCloseable {
    private static final int FORMAT_VERSION = 2;
    private static final Path FILE = DataFolder.PATH.resolve("singer.db");
    private static final List<String> TABLES = List.of(
            "runs (id INTEGER PRIMARY KEY, pipeline TEXT NOT NULL, environment TEXT NOT NULL, shard TEXT NOT NULL, status TEXT NOT NULL, started_at TEXT NOT NULL, seconds REAL, error TEXT, streams TEXT)",
            "states (state_id TEXT, environment TEXT, state TEXT NOT NULL, PRIMARY KEY (state_id, environment))",
            "usage (month TEXT, pipeline TEXT, environment TEXT, stream TEXT, rows INTEGER NOT NULL, keyless INTEGER NOT NULL, sketch TEXT NOT NULL, PRIMARY KEY (month, pipeline, environment, stream))",
            StandingNotices.TABLE);

    private @Nullable Connection connection;

    private interface Work<T> {
        T run(Connection open) throws SQLException;
    }

    private synchronized <T> T use(Work<T> work) {
        try {
            if (connection == null) {
                connection = open();
            }
            return work.run(connection);
        } catch (SQLException e) {
            throw new ExternalException("Could not use " + FILE + ": " + e.getMessage() + ".", e);
        }
    }

    private static Connection open() throws SQLException {
        SqliteLibrary.load();
        DataFolder.create();
        Connection opened = JDBC.createConnection("jdbc:sqlite:" + FILE, new Properties());
        Jdbc.execute(opened, "PRAGMA busy_timeout = 60000");
        int version = Integer.parseInt(Jdbc.texts(opened, "PRAGMA user_version").get(0));
        if (version > FORMAT_VERSION) {
            opened.close();
            throw new ConfigException(FILE + " is in format " + version + ", and this singer reads up to format "
                    + FORMAT_VERSION + "; upgrade it.");
        }
        if (version < FORMAT_VERSION) {
            Jdbc.execute(opened, "BEGIN IMMEDIATE");
            for (String table : TABLES) {
                Jdbc.execute(opened, "CREATE TABLE IF NOT EXISTS " + table);
            }
            // Another process may have got here first.
            if (!Jdbc.texts(opened, "SELECT name FROM pragma_table_info('runs')")
                    .contains("notices")) {
                Jdbc.execute(opened, "ALTER TABLE runs ADD COLUMN notices TEXT");
            }
            for (String sql : List.of(
                    "CREATE INDEX IF NOT EXISTS runs_by_job ON runs (environment, pipeline, shard, status)",
                    "PRAGMA user_version = " + FORMAT_VERSION,
                    "COMMIT")) {
                Jdbc.execute(opened, sql);
            }
        }
        return opened;
    }

    static boolean exists() {
        return Files.exists(FILE);
    }

    List<ObjectNode> query(String sql, Object... parameters) {
        return use(open -> {
            List<ObjectNode> rows = new ArrayList<>();
            try (PreparedStatement statement = open.prepareStatement(sql)) {
                for (int i = 0; i < parameters.length; i++) {
                    statement.setObject(i + 1, parameters[i]);
                }
                try (ResultSet result = statement.execute() ? statement.getResultSet() : null) {
                    while (result != null && result.next()) {
                        ObjectNode row = Json.object();
                        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                            row.set(result.getMetaData().getColumnLabel(i), JavaValues.toJson(result.getObject(i)));
                        }
                        rows.add(row);
                    }
                }
            }
            return rows;
        });
    }

    /** Records a run's start, so that a killed one leaves a trace. The caller holds the job's lock. */
    synchronized long start(Job job) {
        query("BEGIN IMMEDIATE");
        query(
                "UPDATE runs SET status = 'failed', error = ? WHERE environment = ? AND pipeline = ? AND shard = ? AND status = 'running'",
                PastRun.KILLED,
                job.environment(),
                job.pipeline(),
                job.shard().toString());
        long id = query(
                        "INSERT INTO runs (pipeline, environment, shard, status, started_at) VALUES (?, ?, ?, 'running', ?) RETURNING id",
                        job.pipeline(),
                        job.environment(),
                        job.shard().toString(),
                        Instant.now().truncatedTo(ChronoUnit.MILLIS).toString())
                .get(0)
                .get("id")
                .asLong();
        query("COMMIT");
        return id;
    }

    synchronized void finish(long id, Job job, RunReport report, ArrayNode streams) {
        query("BEGIN IMMEDIATE");
        query(
                "UPDATE runs SET status = ?, seconds = ?, error = nullif(?, ''), streams = ?, notices = ? WHERE id = ?",
                report.succeeded() ? "succeeded" : "failed",
                report.duration().toMillis() / 1000.0,
                report.error().orElse(""),
                Json.text(streams),
                Json.text(PastRun.describe(report.notices())),
                id);
        new StandingNotices(this, job).settle(report);
        String month = report.startedAt().toString().substring(0, "2026-03".length());
        for (RunReport.StreamReport stream :
                report.streams().stream().filter(stream -> stream.loaded() > 0).toList()) {
            Object[] key = {month, job.pipeline(), job.environment(), stream.stream()};
            JsonNode before = query(
                            "SELECT * FROM usage WHERE month = ? AND pipeline = ? AND environment = ? AND stream = ?",
                            key)
                    .stream()
                    .findFirst()
                    .orElseGet(Json::object);
            query(
                    "INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?)",
                    key[0],
                    key[1],
                    key[2],
                    key[3],
                    before.path("rows").asLong(0) + stream.loaded(),
                    before.path("keyless").asLong(0)
                            + Math.min(stream.loaded(), stream.keys().without()),
                    Sketches.union(
                            before.path("sketch").asString(""), stream.keys().sketch()));
        }
        query("COMMIT");
    }

    private List<PastRun> runsWhere(String condition, Object... parameters) {
        return exists()
                ? query("SELECT * FROM runs WHERE " + condition, parameters).stream()
                        .map(PastRun::of)
                        .toList()
                : List.of();
    }

    /** The newest first, of these pipelines or for none of all. */
    List<PastRun> runs(String environment, List<String> pipelines, int limit) {
        return runsWhere(
                "environment = ? AND (?2 = '[]' OR pipeline IN (SELECT value FROM json_each(?2))) ORDER BY id DESC LIMIT ?3",
                environment,
                Json.text(Json.array(pipelines)),
                limit);
    }

    /** The newest run with each status, of each job. */
    List<PastRun> latest(String environment) {
        return runsWhere(
                "id IN (SELECT max(id) FROM runs WHERE environment = ? GROUP BY pipeline, shard, status) ORDER BY id DESC",
                environment);
    }

    List<ObjectNode> usage(String environment) {
        return exists()
                ? query("SELECT * FROM usage WHERE environment = ? ORDER BY month, pipeline", environment)
                : List.of();
    }

    StateStore states(String environment) {
        return new StateStore() {
            @Override
            public JsonNode read(String stateId) {
                return query("SELECT state FROM states WHERE state_id = ? AND environment = ?", stateId, environment)
                        .stream()
                        .findFirst()
                        .map(row -> Json.parse(row.get("state").asString()))
                        .orElseGet(Json::object);
            }

            @Override
            public void write(String stateId, JsonNode state) {
                query("INSERT OR REPLACE INTO states VALUES (?, ?, ?)", stateId, environment, Json.text(state));
            }
        };
    }

    @Override
    public synchronized void close() {
        if (connection != null) {
            use(open -> {
                open.close();
                return true;
            });
        }
    }
}
