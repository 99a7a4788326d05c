package dev.singer4j.conformance;

import static dev.singer4j.conformance.SourceDatabase.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import dev.singer4j.simulation.MariaDbTurn;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** tap-sql on tables whose grants, columns and keys change. */
@ExtendWith(MariaDbTurn.class)
class SqlChangesIT {
    @TempDir
    Path folder;

    @Test
    void rowSecurityFailsItsStreamsUnlessItIsAccepted() throws SQLException {
        try (SqlLife life = new SqlLife("postgresql", folder)) {
            String user = life.plainUser();
            life.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY)",
                    "CREATE TABLE other (id int PRIMARY KEY)",
                    "CREATE VIEW v WITH (security_invoker) AS SELECT * FROM t",
                    "INSERT INTO t VALUES (1), (2)",
                    "GRANT SELECT ON t, v, other TO " + user);
            life.settings = "'streams': {'q': {'query': 'SELECT * FROM t'}}";
            life.sync();
            life.source.execute(
                    "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
                    "CREATE POLICY first ON t USING (id = 1)",
                    "INSERT INTO other VALUES (7)");
            life.trySync().failedNaming("t, v, q", "row-level security", "accept_row_security");
            assertThat(life.store.value("SELECT (SELECT count(*) FROM v) + (SELECT count(*) FROM q), id FROM other"))
                    .isEqualTo("4|7");
            life.settings += ", 'accept_row_security': true";
            life.sync();
            assertThat(life.store.rows("SELECT id FROM t WHERE _sdc_deleted_at IS NULL"))
                    .containsExactly("1");
        }
    }

    @Test
    void rowsThatRowSecurityHidLoadOnceItIsLifted() throws SQLException {
        try (SqlLife life = new SqlLife("postgresql", folder)) {
            life.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY)",
                    "INSERT INTO t VALUES (1), (2)",
                    "GRANT SELECT ON t TO " + life.plainUser(),
                    "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
                    "CREATE POLICY second ON t USING (id = 2)");
            life.by("id");
            life.settings += ", 'accept_row_security': true";
            life.sync();
            life.source.execute("ALTER TABLE t DISABLE ROW LEVEL SECURITY");
            life.sync();
            assertThat(life.rows("id")).containsExactly("1", "2");
        }
    }

    @Test
    void theRunAfterABrokenOneFindsDeletes() throws SQLException {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute("CREATE TABLE t (id integer PRIMARY KEY)", "INSERT INTO t VALUES (1), (2), (3)");
            life.settings = "'checkpoint_rows': 1";
            life.sync();
            life.breakOffAtState(2);
            life.source.execute("DELETE FROM t WHERE id = 1");
            life.sync();
            assertThat(life.store.rows("SELECT id FROM t WHERE _sdc_deleted_at IS NULL"))
                    .containsExactly("2", "3");
        }
    }

    @Test
    void aDroppedColumnDoesNotMakeALateRowPassForAnother() throws SQLException {
        try (SqlLife life = new SqlLife("postgresql", folder)) {
            life.source.execute("CREATE TABLE t (id int, v text)", "INSERT INTO t VALUES (1, 'a')");
            life.by("id");
            life.sync();
            life.begin("INSERT INTO t VALUES (2, 'late')");
            life.source.execute("INSERT INTO t VALUES (3, 'b')");
            life.sync();
            life.commit();
            life.source.execute("ALTER TABLE t DROP COLUMN v");
            life.sync();
            assertThat(life.rows("id")).containsExactly("1", "2", "3");
        }
    }

    @Test
    void deletingTheNewestRowsAfterARenameDoublesNoRow() throws SQLException {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute("CREATE TABLE t (id integer, v text)", "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
            life.by("id");
            life.sync();
            life.source.execute("ALTER TABLE t RENAME COLUMN v TO w", "INSERT INTO t VALUES (3, 'c')");
            life.sync();
            life.source.execute("DELETE FROM t WHERE id > 1");
            life.sync();
            assertThat(life.rows("id")).containsExactly("1", "2", "3");
        }
    }

    @Test
    void aDroppedColumnNeitherHidesNorDoublesRowsWithoutAPlace() throws SQLException {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute(
                    "CREATE TABLE t (id integer, at datetime, v text)",
                    "INSERT INTO t VALUES (1, '2026-03-01 10:00:00', 'a'), (2, '2999-01-01 00:00:00', 'b')");
            life.by("at");
            life.sync();
            life.source.execute("ALTER TABLE t DROP COLUMN v", "INSERT INTO t VALUES (3, NULL)");
            life.sync();
            assertThat(life.rows("id")).containsExactly("1", "2", "3");
        }
    }

    @Test
    void aTableWithoutKeysThatOneRunFindsEmptyLoadsItsNewRows() throws SQLException {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute("CREATE TABLE t (id integer, v text)", "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
            life.by("id");
            life.sync();
            life.source.execute("DELETE FROM t");
            life.sync();
            life.source.execute("INSERT INTO t VALUES (1, 'c')");
            life.sync();
            assertThat(life.rows("v")).containsExactly("a", "b", "c");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb"})
    void theColumnsThatAreGrantedLoadAndOneThatIsGrantedLaterIsFilled(String family) throws SQLException {
        try (SqlLife life = new SqlLife(family, folder)) {
            String user = life.plainUser();
            life.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, name text, salary int)",
                    "CREATE TABLE inbox (id int)",
                    "INSERT INTO t VALUES (1, 'a', 10), (9000, 'b', 20)",
                    "GRANT SELECT (id, name), INSERT (salary) ON t TO " + user,
                    "GRANT INSERT ON inbox TO " + user);
            life.by("id");
            life.sync();
            assertThat(life.store.columns("t")).contains("name").doesNotContain("salary");
            life.source.execute("GRANT SELECT (salary) ON t TO " + user);
            life.sync();
            assertThat(life.rows("name, salary")).containsExactly("a|10", "b|20");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'tables': ['gone', 't']                           | DROP TABLE gone
            'streams': {'gone': {'replication_key': 'at'}}    | DROP TABLE gone
            'streams': {'gone': {'replication_key': 'at'}}    | ALTER TABLE gone DROP at
            """)
    void aNamedTableOrColumnThatHasGoneStopsNoOtherStream(String settings, String change) throws SQLException {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute("CREATE TABLE gone (id int, at int)", "CREATE TABLE t (id int)");
            life.settings = settings + ", 'stream_maps': {'gone': {'id': null}}";
            life.sync();
            life.source.execute(change, "INSERT INTO t VALUES (1)");
            life.trySync().failedNaming("gone");
            assertThat(life.rows("id")).containsExactly("1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgresql", "mariadb"})
    void aNewColumnBringsTheEarlierRowsThatHaveAValue(String family) throws SQLException {
        try (SqlLife life = new SqlLife(family, folder)) {
            life.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, n int)", "INSERT INTO t SELECT i, i FROM " + numbers(9));
            life.by("n");
            life.sync();
            life.source.execute("ALTER TABLE t ADD region text", "UPDATE t SET region = 'EU' WHERE id < 5");
            life.settings += ", 'checkpoint_rows': 2";
            life.breakOffAtState(1);
            assertThat(life.sync()).as("from the last row that was committed").isEqualTo(3);
            assertThat(life.store.value("SELECT count(*), count(region) FROM t"))
                    .isEqualTo("9|4");
            assertThat(life.sync()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t ALTER n TYPE text",
                "ALTER TABLE t ALTER at TYPE timestamptz USING at AT TIME ZONE 'Asia/Tokyo'",
                "ALTER TABLE t DROP n; ALTER TABLE t ADD n int"
            })
    void aChangedColumnBringsEveryRowAgainAlsoUnderAnOlderCatalog(String change) throws SQLException {
        try (SqlLife life = new SqlLife("postgresql", folder)) {
            life.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, n int, at timestamp)",
                    "INSERT INTO t SELECT i, i, '2026-03-01'::timestamp + i * interval '1 minute' FROM " + numbers(5));
            life.by("at");
            String catalog = Executables.write(
                            folder.resolve("catalog.json"),
                            life.read(Json.object(), "--discover").out())
                    .toString();
            life.sync("--catalog", catalog);
            life.source.execute(change);
            assertThat(life.sync("--catalog", catalog)).isEqualTo(5);
            JsonNode marker = life.last.lines().get(0).get("x-singer4j");
            assertThat(marker.propertyNames()).contains("from", "rereads").doesNotContain("inferred");
            assertThat(marker.get("snapshot").asBoolean()).isFalse();
            life.source.execute("INSERT INTO t (id, at) SELECT 6, max(at) + interval '1 second' FROM t");
            assertThat(life.sync("--catalog", catalog)).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER TABLE t ADD region text NOT NULL DEFAULT 'EU' | stale_rows
            ALTER TABLE t ADD region text                       | ''
            ALTER TABLE t DROP v                                | ''
            ALTER TABLE t ALTER v TYPE text                     | ''
            ALTER TABLE t ALTER at TYPE timestamp               | ''
            """)
    void aKeylessTableWhoseColumnsChangeDoublesNoRow(String change, String notice) throws SQLException {
        try (SqlLife life = new SqlLife("postgresql", folder)) {
            life.source.execute(
                    "CREATE TABLE t (id int, v int, at date)",
                    "INSERT INTO t VALUES (1, 1, '2026-03-01'), (2, 2, '2026-03-02'), (3, 3, '2026-03-02')");
            life.by("at");
            life.sync();
            life.source.execute(change, "INSERT INTO t (id, at) VALUES (4, '2026-03-03')");
            life.sync();
            assertThat(String.join("", life.notices())).isEqualTo(notice);
            assertThat(life.sync()).isZero();
            assertThat(life.rows("id")).containsExactly("1", "2", "3", "4");
        }
    }

    @Test
    void anotherQueryBringsItsEarlierRowsAndRetiresNone() throws SQLException {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute("CREATE TABLE s (id int)", "INSERT INTO s VALUES (1), (2), (3)");
            for (String filter : List.of("id > 1", "id <> 2")) {
                life.settings =
                        "'tables': [], 'streams': {'t': {'keys': 'id', 'replication_key': 'id', 'query': 'SELECT id FROM s WHERE "
                                + filter + "'}}";
                life.sync();
            }
            assertThat(life.last.out()).doesNotContain("\"snapshot\":true");
            assertThat(life.rows("id")).containsExactly("1", "2", "3");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgresql", "mariadb"})
    void aUniqueColumnThatIsNeverNullKeysANewTable(String family) throws SQLException {
        try (SqlLife life = new SqlLife(family, folder)) {
            life.source.execute(
                    "CREATE TABLE t (loose int UNIQUE, code int NOT NULL UNIQUE, at int)",
                    "INSERT INTO t VALUES (NULL, 1, 1), (NULL, 2, 1)");
            life.by("at");
            String catalog = Executables.write(
                            folder.resolve("catalog.json"),
                            life.read(Json.object(), "--discover").out())
                    .toString();
            life.sync();
            life.source.execute("UPDATE t SET at = 2 WHERE code = 1");
            life.sync("--catalog", catalog);
            assertThat(life.last.out()).contains("\"suggested_keys\":true");
            assertThat(life.rows("code, at")).containsExactly("1|2", "2|1");
            assertThat(List.of(
                            life.read(Json.object(), "--shard", "0/2").records(),
                            life.read(Json.object(), "--shard", "1/2").records()))
                    .containsExactlyInAnyOrder(0L, 2L);
        }
    }

    @Test
    void bytesThatSpellAnotherKeyAreRefused() throws SQLException {
        try (SqlLife life = new SqlLife("sqlite", folder)) {
            life.source.execute("CREATE TABLE t (id PRIMARY KEY)", "INSERT INTO t VALUES (x'01'), ('aq=='), (x'')");
            assertThat(life.sync()).isEqualTo(3);
            life.source.execute("INSERT INTO t VALUES ('AQ==')");
            life.trySync().failedNaming("'t'", "'id'", "Base64");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sqlite     | NUMERIC(10,2)          | 10 2
            postgresql | numeric(10,2)          | 10 2
            postgresql | money                  | 19 2
            postgresql | numeric                | 0 0
            postgresql | numeric(3,-1)          | 0 0
            mariadb    | decimal(10,2) unsigned | 10 2
            mariadb    | decimal(10)            | 10 0
            """)
    void aDecimalDeclaresItsDigits(String family, String type, String digits) throws SQLException {
        try (SqlLife life = new SqlLife(family, folder)) {
            life.source.execute("CREATE TABLE t (n " + type + ")");
            JsonNode field = life.read(Json.object()).succeeded().lines().get(0).at("/schema/properties/n");
            assertThat(field.path("precision").asInt(0) + " "
                            + field.path("scale").asInt(0))
                    .isEqualTo(digits);
        }
    }
}
