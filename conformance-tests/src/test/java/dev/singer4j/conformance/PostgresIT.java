package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.activate;
import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.ofStream;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.sql.Jdbc;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

@EnabledIf(value = "hasServer", disabledReason = "No PostgreSQL server is configured")
class PostgresIT extends DatabaseContract {
    private static final String ROW = schema("id:integer", "id") + "\n" + record("{'id':1}");

    /** Maven prints only a count of skipped tests, so this says why. */
    static boolean hasServer() {
        boolean configured =
                !System.getenv().getOrDefault(PostgresStore.VARIABLE, "").isEmpty();
        if (!configured) {
            System.err.println("Skipping the PostgreSQL tests: " + PostgresStore.VARIABLE
                    + " is not set. `.ci/postgres mvn verify` runs them.");
        }
        return configured;
    }

    @Override
    SqlStore open(Path folder) {
        return new PostgresStore(folder);
    }

    /** Loads one row with settings in the peer's form in place of the URL. */
    private static Result load(PostgresStore store, Consumer<ObjectNode> settings) {
        String[] login = store.url.getUserInfo().split(":", 2);
        ObjectNode config = Json.object()
                .put("host", store.url.getHost())
                .put("port", store.url.getPort())
                .put("user", login[0])
                .put("password", login[1])
                .put("database", store.url.getPath().substring(1))
                .put("default_target_schema", store.schema);
        settings.accept(config);
        Executables.write(store.folder.resolve("input"), ROW);
        Executables.write(store.folder.resolve("c.json"), Json.text(config));
        return Executables.shell(store.folder, "target-postgres -c c.json <input");
    }

    @Test
    void takesThePeersConfigAndRefusesWhatItDoesNotHonour(@TempDir Path folder) {
        try (PostgresStore store = new PostgresStore(folder)) {
            load(
                            store,
                            config -> config.setAll(
                                    (ObjectNode)
                                            json(
                                                    "{'dialect+driver':'postgresql+psycopg','use_copy':true,'activate_version':true,'ssl_enable':false,'ssl_mode':'verify-full','ssh_tunnel':{'enable':false}}")))
                    .succeeded();
            load(
                            store,
                            config -> config.removeAll()
                                    .put("default_target_schema", store.schema)
                                    .put(
                                            "sqlalchemy_url",
                                            store.url.toString().replace("postgresql:", "postgresql+psycopg:")))
                    .succeeded();
            assertThat(store.rows("SELECT id, _load_id FROM t")).containsExactly("1|2");
            load(store, config -> config.putObject("ssh_tunnel").put("enable", true))
                    .failedNaming("'ssh_tunnel' is not supported");
        }
    }

    @Test
    void aWrongPasswordIsNamedButNotShown(@TempDir Path folder) {
        Result result = load(
                new PostgresStore(folder),
                config -> config.put(
                        "url",
                        "postgresql://nobody:hush%20hush@" + config.get("host").asString() + ":" + config.get("port")
                                + "/postgres"));
        assertThat(result.failedNaming("password").err()).doesNotContain("hush");
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "SINGER_TEST_POSTGRES_TLS", matches = ".+")
    void tlsChecksTheServerAndPresentsAClientCertificate(@TempDir Path folder) throws IOException {
        Path keys = Path.of(System.getenv("SINGER_TEST_POSTGRES_TLS"));
        String authority = Files.readString(keys.resolve("server.crt"));
        String clientKey = Files.readString(keys.resolve("client.key"));
        try (PostgresStore store = new PostgresStore(folder)) {
            load(
                            store,
                            config -> config.put("ssl_enable", true)
                                    .put("host", "localhost")
                                    .put("ssl_certificate_authority", keys + "/client.crt"))
                    .failedNaming("SSL");
            load(store, config -> config.put("ssl_enable", true).put("ssl_certificate_authority", authority))
                    .failedNaming("hostname");
            store.execute("DROP ROLE IF EXISTS certified", "CREATE ROLE certified LOGIN SUPERUSER");
            load(
                            store,
                            config -> config.put("ssl_enable", true)
                                    .put("host", "localhost")
                                    .put("user", "certified")
                                    .put("ssl_certificate_authority", authority)
                                    .put("ssl_client_certificate", keys + "/client.crt")
                                    .put("ssl_client_private_key", clientKey)
                                    .remove("password"))
                    .succeeded();
            assertThat(store.value(
                            "SELECT tableowner FROM pg_tables WHERE tablename = 't' AND schemaname = current_schema"))
                    .isEqualTo("certified");
        }
    }

    @Test
    void aRowOrKeyBeyondTheLimitsIsExplained(@TempDir Path folder) {
        ObjectNode wide = Json.object().put("id", "a");
        IntStream.range(0, 500).forEach(i -> wide.put("c" + i, "x".repeat(20)));
        String key =
                Stream.generate(() -> UUID.randomUUID().toString()).limit(150).collect(joining());
        try (PostgresStore store = new PostgresStore(folder)) {
            store.configure("{'on_bad_record':'quarantine'}");
            for (int stored = 0; stored < 2; stored++) {
                store.tryLoad(schema("id:string", "id"), record(Json.text(wide)))
                        .failedNaming("row is too big", "the table t", "8 kB", "max_nesting");
                store.tryLoad(schema("id:string", "id"), record("{'id':'" + key + "'}"))
                        .failedNaming("index row", "the table t", "2,700", "shorter keys");
                store.load(schema("id:string", "id"), record("{'id':'a'}"));
            }
        }
    }

    @Test
    void aRolesTimeoutsAndLaxCommitsDoNotApplyToALoad(@TempDir Path folder) {
        try (PostgresStore store = new PostgresStore(folder)) {
            store.load(ROW);
            store.execute(
                    "ALTER TABLE t ADD settings text DEFAULT concat_ws(' ', current_setting('statement_timeout'),"
                            + " current_setting('idle_in_transaction_session_timeout'), current_setting('idle_session_timeout'), current_setting('synchronous_commit'))",
                    "DELETE FROM t");
            load(
                            store,
                            config -> config.put(
                                    "url",
                                    store.url
                                            + "&options=-cstatement_timeout=1h -cidle_in_transaction_session_timeout=1h -cidle_session_timeout=1h -csynchronous_commit=off"))
                    .succeeded();
            assertThat(store.value("SELECT settings FROM t")).isEqualTo("0 0 0 on");
        }
    }

    /** A column's default changes the session under the load, as a pooler in transaction mode does. */
    @Test
    void aLoadStopsInASessionThatIsNotItsOwn(@TempDir Path folder) throws IOException {
        try (PostgresStore store = new PostgresStore(folder)) {
            store.load(ROW);
            store.execute(
                    "ALTER TABLE t ADD swap text DEFAULT set_config('singer4j.load', 'another', false)",
                    "DELETE FROM t");
            Process load = store.process().start();
            try (OutputStream in = load.getOutputStream()) {
                in.write((ROW + "\n" + state("{'n':1}") + "\n").getBytes(UTF_8));
                in.flush();
                assertThat(load.inputReader(UTF_8).readLine()).isEqualTo("{\"n\":1}");
                in.write((record("{'id':2}") + "\n" + state("{'n':2}")).getBytes(UTF_8));
            }
            new Result(Executables.exitOf(load), "", Files.readString(folder.resolve("target.log")))
                    .failedNaming("session mode");
            assertThat(store.rows("SELECT id FROM t")).containsExactly("1");
        }
    }

    @Test
    void aDeferredConstraintKeepsAColumnsTypeAndFailsNoRun(@TempDir Path folder) {
        try (PostgresStore store = new PostgresStore(folder)) {
            store.load(schema("id:integer n:integer", "id"), record("{'id':1,'n':7}"));
            store.execute("ALTER TABLE t ADD FOREIGN KEY (id) REFERENCES t DEFERRABLE INITIALLY DEFERRED");
            assertThat(store.load(schema("id:integer n:string", "id"), record("{'id':2,'n':'x'}"))
                            .err())
                    .contains("constraint needs it");
            assertThat(store.rows("SELECT n, n__v_text FROM t ORDER BY id")).containsExactly("7|null", "null|x");
        }
    }

    @Test
    void aLostConnectionLeavesRowsAndStateInAgreement(@TempDir Path folder) throws IOException {
        try (PostgresStore store = new PostgresStore(folder)) {
            Process load = store.process().start();
            try (OutputStream in = load.getOutputStream()) {
                in.write((ROW + "\n" + state("{'n':1}") + "\n").getBytes(UTF_8));
                in.flush();
                assertThat(load.inputReader(UTF_8).readLine()).isEqualTo("{\"n\":1}");
                store.rows(
                        "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory' AND ((classid::bigint << 32) | objid::bigint) = "
                                + ContentHash.of("singer4j " + store.schema));
                in.write((record("{'id':2}") + "\n" + state("{'n':2}")).getBytes(UTF_8));
            }
            new Result(Executables.exitOf(load), "", Files.readString(folder.resolve("target.log")))
                    .failedNaming("connection was lost");
            assertThat(store.rows("SELECT id FROM t")).containsExactly("1");
            assertThat(store.state()).isEqualTo(json("{'n':1}"));
            store.load(ROW);
            assertThat(store.rows("SELECT status FROM _singer_loads ORDER BY load_id"))
                    .containsExactly("failed", "succeeded");
        }
    }

    @Test
    void aDatabaseThatPublishesAllItsTablesLoadsByEveryMethod(@TempDir Path folder) throws SQLException {
        try (PostgresStore server = new PostgresStore(folder)) {
            server.execute("CREATE DATABASE " + server.schema);
            try (Connection other = DriverManager.getConnection(
                    server.jdbcUrl().replace(server.url.getPath() + "?", "/" + server.schema + "?"))) {
                String url = server.url.toString().replace(server.url.getPath() + "?", "/" + server.schema + "?");
                server.configure(
                        "{'url':'" + url
                                + "','trust_end_of_input':true,'streams':{'h':{'load_method':'scd2'},'r':{'load_method':'replace'}}}");
                for (int run = 0; run < 3; run++) {
                    String row = record("{'id':1,'v':" + run + ",'l':[1]}");
                    String keyed = schema("id:integer", "id");
                    server.load(
                            keyed,
                            row,
                            ofStream("h", keyed, row),
                            ofStream("r", schema("id:integer"), row),
                            ofStream("new" + run, schema("id:integer"), row, activate(1)));
                    Jdbc.execute(other, "CREATE PUBLICATION p" + run + " FOR ALL TABLES");
                }
                assertThat(Jdbc.texts(other, "SELECT concat_ws(' ', t.v, r.v, (SELECT count(*) FROM h)) FROM t, r"))
                        .containsExactly("2 2 3");
            } finally {
                server.execute("DROP DATABASE " + server.schema + " WITH (FORCE)");
            }
        }
    }
}
