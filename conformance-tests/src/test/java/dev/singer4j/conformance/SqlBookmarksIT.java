package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.SourceDatabase.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import dev.singer4j.simulation.MariaDbTurn;
import dev.singer4j.sql.Jdbc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** tap-sql's bookmarks pass no row, whatever happens below them. */
@ExtendWith(MariaDbTurn.class)
class SqlBookmarksIT {
    private static final String INSERT = "INSERT INTO t (v) VALUES ";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "postgresql, id, PRIMARY KEY, true",
        "postgresql, at, '', true",
        "mariadb, id, PRIMARY KEY, true",
        "mariadb, at, PRIMARY KEY, true",
        "mariadb, at, PRIMARY KEY, false"
    })
    void aRowOfATransactionThatStaysOpenAcrossRunsArrivesOnce(String family, String cursor, String key, boolean plain)
            throws SQLException {
        try (SqlLife life = new SqlLife(family, folder)) {
            life.source.execute(
                    "CREATE TABLE t (id serial " + key + ", v text, at timestamp(6) DEFAULT current_timestamp(6))",
                    INSERT + "('a')");
            if (plain) {
                life.source.execute("GRANT SELECT ON t TO " + life.plainUser());
            }
            life.by(cursor);
            life.sync();
            life.begin(INSERT + "('late')");
            life.source.execute(INSERT + "('b')");
            assertThat(life.sync()).isEqualTo(1);
            life.source.execute(INSERT + "('c')");
            assertThat(life.sync()).isEqualTo(1);
            life.commit();
            assertThat(life.sync()).isEqualTo(1);
            assertThat(life.sync()).isZero();
            assertThat(life.rows("v")).containsExactly("a", "b", "c", "late");
            assertThat(life.store.state().at("/bookmarks/t").has("settled"))
                    .isEqualTo(plain && family.equals("mariadb"));
        }
    }

    @Test
    void aTransactionHoldsTheBookmarkBeforeItHasWrittenAndIsReportedWhenItLasts() throws SQLException {
        try (SqlLife life = new SqlLife("postgresql", folder)) {
            life.source.execute("CREATE TABLE t (v text, at timestamptz DEFAULT now())");
            life.source.execute("GRANT SELECT ON t TO " + life.plainUser());
            life.by("at");
            Connection idle = life.begin("SELECT 1");
            life.source.execute(INSERT + "('a')", INSERT + "('b')");
            life.sync();
            assertThat(life.notices()).isEmpty();
            life.read(Json.parse(Json.text(life.store.state()).replaceFirst("\"since\":\"\\d{4}", "\"since\":\"2001")));
            assertThat(life.notices()).containsExactly("stalled_source");
            Jdbc.execute(idle, INSERT + "('late')");
            life.commit();
            life.sync();
            assertThat(life.rows("v")).containsExactly("a", "b", "late");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PRIMARY KEY", ""})
    void aTransactionIsNotLostUnderMoreRowsThanABookmarkRemembers(String key) throws SQLException {
        try (SqlLife life = new SqlLife("postgresql", folder)) {
            life.source.execute("CREATE TABLE t (id serial " + key + ", v int)", INSERT + "(1)");
            life.by("id");
            life.begin(INSERT + "(0)");
            life.source.execute("INSERT INTO t (v) SELECT 1 FROM generate_series(1, 102000)");
            life.sync();
            assertThat(life.store.state().at("/bookmarks/t/settled").asInt()).isGreaterThan(2);
            life.commit();
            life.sync();
            assertThat(life.store.value("SELECT count(*), sum(v) FROM t")).isEqualTo("102002|102001");
            assertThat(life.sync()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "sqlite, PRIMARY KEY, DELETE FROM t, 3",
        "sqlite, PRIMARY KEY, DELETE FROM t, 30",
        "sqlite, '', DELETE FROM t, 3",
        "postgresql, '', TRUNCATE t, 30",
        "mariadb, PRIMARY KEY, TRUNCATE t, 3"
    })
    void aTableThatStartsItsIdsOverIsReadAnew(String family, String key, String emptying, int count)
            throws SQLException {
        try (SqlLife life = new SqlLife(family, folder)) {
            life.source.execute(
                    "CREATE TABLE t (id INTEGER " + key + ", v text)",
                    "INSERT INTO t SELECT i, 'old' FROM " + numbers(20));
            life.by("id");
            life.sync();
            life.source.execute(emptying, "INSERT INTO t SELECT i, 'new' FROM " + numbers(count));
            life.sync();
            assertThat(life.notices()).containsExactly("reread");
            life.source.execute("INSERT INTO t VALUES (" + (count + 1) + ", 'new')");
            assertThat(life.sync()).isEqualTo(1);
            assertThat(life.store.value("SELECT count(*) FROM t WHERE v = 'new'"))
                    .isEqualTo("" + (count + 1));
            assertThat(life.store.value("SELECT count(*) FROM t WHERE v = 'old'"))
                    .isEqualTo("" + (key.isEmpty() ? 20 : Math.max(0, 19 - count)));
        }
    }

    @ParameterizedTest
    @CsvSource({"sqlite, PRIMARY KEY", "sqlite, ''", "postgresql, PRIMARY KEY"})
    void deletingTheNewestRowsRereadsNothingAndTheirIdsMayBeUsedAgain(String family, String key) throws SQLException {
        try (SqlLife life = new SqlLife(family, folder)) {
            life.source.execute(
                    "CREATE TABLE t (id INTEGER " + key + ", v text)",
                    "INSERT INTO t SELECT i, 'old' FROM " + numbers(20));
            life.by("id");
            life.sync();
            life.source.execute("DELETE FROM t WHERE id > 10");
            assertThat(life.sync()).isZero();
            assertThat(life.notices()).isEmpty();
            for (int id = 11; id <= 12; id++) {
                life.source.execute("INSERT INTO t VALUES (" + id + ", 'new')");
                assertThat(life.sync()).isEqualTo(1);
            }
            assertThat(life.sync()).isZero();
            assertThat(life.store.rows("SELECT id FROM t WHERE v = 'new' ORDER BY id"))
                    .containsExactly("11", "12");
        }
    }

    @Test
    void editingEveryRowOfAKeylessTableDoublesNone() throws SQLException {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute("CREATE TABLE t (id INT, v text)", "INSERT INTO t SELECT i, 'old' FROM " + numbers(20));
            life.by("id");
            life.sync();
            life.source.execute("UPDATE t SET v = 'edited'");
            life.sync();
            assertThat(life.notices()).containsExactly("stale_rows");
            assertThat(life.store.value("SELECT count(*) FROM t WHERE id < 20")).isEqualTo("19");
        }
    }

    @Test
    void aFileThatIsReplacedByAnOlderCopyIsReadAnew() throws Exception {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute(
                    "CREATE TABLE t (id INTEGER PRIMARY KEY, v text, at text)",
                    "INSERT INTO t VALUES (1, 'a', '2026-03-01'), (2, 'b', '2026-03-02')");
            Path backup = Files.copy(folder.resolve("source.db"), folder.resolve("backup.db"));
            life.source.execute("UPDATE t SET v = 'mistake', at = '2026-03-03' WHERE id = 2");
            life.by("at");
            life.sync();
            Files.move(backup, folder.resolve("source.db"), StandardCopyOption.REPLACE_EXISTING);
            life.sync();
            assertThat(life.rows("v")).containsExactly("a", "b");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "sqlite, datetime, 0000-00-00",
        "mariadb, datetime, 0000-00-00",
        "mariadb, timestamp, 0000-00-00",
        "postgresql, timestamptz, -infinity",
        "postgresql, date, infinity"
    })
    void rowsWithoutAPlaceOnTheCursorLoadOnce(String family, String type, String odd) throws SQLException {
        try (SqlLife life = new SqlLife(family, folder)) {
            String mode = family.equals("mariadb") ? "SET sql_mode = ''" : "SELECT 1";
            life.source.execute(
                    mode,
                    "CREATE TABLE t (id INT, at " + type + " NULL)",
                    "INSERT INTO t VALUES (1, '" + odd + "'), (2, NULL), (3, '2026-03-01')");
            life.by("at");
            life.sync();
            life.source.execute(mode, "INSERT INTO t VALUES (4, '" + odd + "'), (2, NULL), (5, '2026-03-02')");
            life.sync();
            assertThat(life.sync()).isZero();
            assertThat(life.rows("id")).containsExactly("1", "2", "2", "3", "4", "5");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PRIMARY KEY", ""})
    void anotherReplicationKeyRetiresNothingAndDoublesNothing(String key) throws SQLException {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute(
                    "CREATE TABLE t (id INT " + key + ", n INT)", "INSERT INTO t SELECT i, 100 - i FROM " + numbers(6));
            life.by("id");
            life.sync();
            life.source.execute("DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES (7, 0), (8, 200)");
            life.by("n");
            life.settings += ", 'checkpoint_rows': 1";
            life.breakOffAtState(1);
            life.sync();
            assertThat(life.last.out()).doesNotContain("\"snapshot\":true");
            assertThat(life.sync()).isZero();
            assertThat(life.rows("id")).containsExactly("1", "2", "3", "4", "5", "6", "7", "8");
        }
    }

    @Test
    void aStateWithOnlyAValueIsResumedWithoutAReread() throws SQLException {
        try (SqlLife life = new SqlLife("postgresql", folder)) {
            life.source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, 'a'), (3, 'b')");
            life.by("id");
            Result run = life.read(json("{'bookmarks':{'t':{'replication_key':'id','replication_key_value':2}}}"));
            assertThat(run.records()).isEqualTo(1);
            assertThat(run.out()).doesNotContain("reread");
        }
    }

    @Test
    void aTableThatABrokenRunHadFinishedIsReadAgain() throws SQLException {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v text)",
                    "CREATE TABLE z (id INT PRIMARY KEY)",
                    "INSERT INTO t VALUES (1, 'a')");
            life.breakOffAtState(1);
            life.source.execute("UPDATE t SET v = 'b'");
            life.sync();
            assertThat(life.rows("v")).containsExactly("b");
        }
    }

    @ParameterizedTest
    @CsvSource({"merge, sqlite", "append, sqlite", "merge, postgresql"})
    void aResumedPassSendsAgainWhatHasChangedSinceItBroke(String method, String family) throws SQLException {
        try (SqlLife life = new SqlLife(family, folder)) {
            life.source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v text)", "INSERT INTO t SELECT i, 'a' FROM " + numbers(4));
            life.store.configure("{'load_method': '" + method + "'}");
            life.settings = "'checkpoint_rows': 2";
            life.breakOffAtState(1);
            assertThat(life.read(life.store.state()).records()).isEqualTo(2);
            life.source.execute("UPDATE t SET v = 'b' WHERE id = 1");
            assertThat(life.sync()).isEqualTo(4);
            assertThat(life.last.out()).contains("\"snapshot\":true");
            assertThat(life.rows("id, v")).containsExactly(method.equals("merge") ? "1|b" : "1|a", "2|a", "3|a", "4|a");
        }
    }

    @Test
    void aLongPassIsOnlyCompletedAndSaysSo() throws SQLException {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
            Result run =
                    life.read(json("{'bookmarks':{'t':{'key':['id'],'ranges_left':[{'after':[1]}],'long':true}}}"));
            assertThat(run.records()).isEqualTo(1);
            assertThat(life.notices()).containsExactly("incomplete");
        }
    }
}
