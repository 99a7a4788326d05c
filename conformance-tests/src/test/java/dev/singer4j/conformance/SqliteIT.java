package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.END;
import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.ours;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.sql.Jdbc;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteIT extends DatabaseContract {
    private static final String ROW = schema("id:integer", "id") + "\n" + record("{'id':1}");

    @Override
    SqlStore open(Path folder) {
        return new SqliteStore(folder);
    }

    @Test
    void takesThePeersConfigAndAnyFileName(@TempDir Path folder) {
        Executables.write(folder.resolve("input"), ROW);
        Executables.write(
                folder.resolve("c.json"),
                "{\"database\": \"new folder/é?x=1#%41\", \"batch_size\": 50, \"timestamp_column\": \"__loaded_at\"}");
        Executables.shell(folder, "target-sqlite -c c.json <input && mv 'new folder/é?x=1#%41.db' test.db")
                .succeeded();
        assertThat(open(folder).rows("SELECT id FROM t WHERE __loaded_at IS NOT NULL"))
                .containsExactly("1");
    }

    @Test
    void aChangeOfTypeScramblesNoViewAndTripsOverNone(@TempDir Path folder) {
        SqlStore store = open(folder);
        store.load(
                schema("id:integer n:integer at:string", "id"),
                record("{'id':1,'n':7,'at':'2026-03-01T11:00:00+01:00'}"));
        store.execute("CREATE VIEW named (a, b, c, d) AS SELECT * FROM t");
        List<String> before = store.rows("SELECT * FROM named");
        store.load(schema("id:integer n:string at:string", "id"));
        assertThat(store.rows("SELECT * FROM named")).isEqualTo(before);
        store.execute("CREATE VIEW broken AS SELECT * FROM gone");
        store.load(schema("id:integer n:integer at:date-time", "id"));
        assertThat(store.value("SELECT at FROM t")).isEqualTo("2026-03-01T10:00:00+00:00");
    }

    @Test
    void theLastArrivalWinsAmongManyKeysInNoOrder(@TempDir Path folder) {
        SqlStore store = open(folder);
        Random random = new Random(1);
        Map<Integer, Integer> expected = new HashMap<>();
        for (int run = 0; run < 2; run++) {
            StringJoiner input = new StringJoiner("\n").add(schema("id:integer n:integer", "id"));
            for (int n = 0; n < 200_000; n++) {
                int id = random.nextInt(300_000);
                expected.put(id, n);
                input.add("{\"type\":\"RECORD\",\"stream\":\"t\",\"record\":{\"id\":" + id + ",\"n\":" + n
                        + (n == 150_000 ? ",\"late\":\"007\"}}" : "}}"));
            }
            store.load(input.toString());
        }
        assertThat(store.rows("SELECT id || ' ' || n FROM t ORDER BY id"))
                .isEqualTo(new TreeMap<>(expected)
                        .entrySet().stream()
                                .map(row -> row.getKey() + " " + row.getValue())
                                .toList());
        assertThat(store.rows("SELECT DISTINCT late FROM t WHERE n = 150000")).containsExactly("007");
    }

    @Test
    void rowsKeepTheirOrderUnderAUniqueIndexOfTheUsers(@TempDir Path folder) throws SQLException {
        SqlStore store = open(folder);
        String schema = schema("id:integer e:string", "id");
        store.load(schema, record("{'id':2,'e':'taken'}"));
        try (Connection user = store.connect()) {
            Jdbc.execute(user, "CREATE UNIQUE INDEX mine ON t (e)");
        }
        StringJoiner input = new StringJoiner("\n").add(schema);
        Random random = new Random(1);
        for (int n = 0; n < 120_000; n++) {
            input.add(record(n == 60_000 ? "{'id':2,'e':'other'}" : "{'id':" + (3 + random.nextInt(1_000_000)) + "}"));
        }
        store.load(input.add(record("{'id':1,'e':'taken'}")).toString());
        assertThat(store.rows("SELECT e FROM t WHERE id < 3 ORDER BY id")).containsExactly("taken", "other");
    }

    @Test
    void aDatabaseThatAnotherProgramHoldsIsNamed(@TempDir Path folder) throws SQLException {
        SqlStore store = open(folder);
        store.load(ROW);
        store.configure("{'lock_timeout':0}");
        try (Connection other = store.connect()) {
            Jdbc.execute(other, "BEGIN IMMEDIATE");
            store.tryLoad(ROW).failedNaming("test.db", "locked", "lock_timeout");
            assertThat(store.state()).isEqualTo(json("{}"));
        }
    }

    @Test
    void aFileThatIsNoDatabaseIsLeftAlone(@TempDir Path folder) {
        SqliteStore store = new SqliteStore(folder);
        Executables.write(store.file(), "some notes\n".repeat(100));
        store.tryLoad(ROW).failedNaming("not a SQLite database");
        assertThat(store.file()).hasContent("some notes\n".repeat(100));
    }

    @Test
    void readersSeeTheOldRowsWhileAReplaceRuns(@TempDir Path folder) throws IOException {
        SqlStore store = open(folder);
        store.configure("{'load_method':'replace'}");
        store.load(ROW);
        Process load = store.process().start();
        try (OutputStream in = load.getOutputStream()) {
            // More than the pipe and the read-ahead hold, so rows have been written by the time this returns.
            in.write((ours(schema("id:integer", "id"))
                            + ("\n" + record("{'id':2}") + "\n" + state("{}")).repeat(100_000) + "\n")
                    .getBytes(UTF_8));
            assertThat(store.rows("SELECT id FROM t")).containsExactly("1");
            in.write(END.getBytes(UTF_8));
        }
        assertThat(Executables.exitOf(load)).isZero();
        assertThat(store.rows("SELECT id FROM t")).containsExactly("2");
    }
}
