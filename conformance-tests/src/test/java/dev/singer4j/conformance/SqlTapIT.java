package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.SourceDatabase.numbers;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.singer4j.check.Launch;
import dev.singer4j.check.TapCheck;
import dev.singer4j.check.junit.TapConformance;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.simulation.MariaDbTurn;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** tap-sql on real databases. */
@ExtendWith(MariaDbTurn.class)
class SqlTapIT {
    @TempDir
    Path folder;

    private static List<JsonNode> all(Result result, String key) {
        return result.succeeded().lines().stream()
                .filter(message -> message.has(key))
                .map(message -> message.get(key))
                .toList();
    }

    private static JsonNode lastState(Result result) {
        List<JsonNode> states = all(result, "value");
        return states.get(states.size() - 1);
    }

    private static List<String> ids(Result result) {
        return all(result, "record").stream()
                .map(record -> record.get("id").asString())
                .toList();
    }

    /** Each line has a type, a value in SQL, the JSON to expect, and the kind to declare. A second row is all null. */
    private static void assertTypes(
            SourceDatabase source, String session, String cases, Function<SourceDatabase, Result> reader) {
        String lacking = source.isMySql() ? "(uuid|inet6) .*" : "";
        List<String[]> columns = cases.lines()
                .filter(line -> !line.matches(lacking))
                .map(line -> line.split(" *\\| *", -1))
                .toList();
        source.execute(
                session,
                IntStream.range(0, columns.size())
                        .mapToObj(i -> "c" + i + " " + columns.get(i)[0] + " NULL")
                        .collect(joining(", ", "CREATE TABLE t (id INT PRIMARY KEY, ", ")")),
                columns.stream().map(column -> column[1]).collect(joining(", ", "INSERT INTO t VALUES (1, ", ")")),
                "INSERT INTO t (id) VALUES (2)");
        Result result = reader.apply(source);
        List<JsonNode> records = all(result, "record");
        Map<String, FieldType> declared =
                FieldType.parse(all(result, "schema").get(0)).fields();
        assertSoftly(softly -> {
            for (int i = 0; i < columns.size(); i++) {
                String[] column = columns.get(i);
                softly.assertThat(Json.exactText(records.get(0).get("c" + i)))
                        .as(column[0])
                        .isEqualTo(column[2]);
                softly.assertThat(records.get(1).get("c" + i).isNull())
                        .as(column[0])
                        .isTrue();
                softly.assertThat(declared.get("c" + i).kinds().get(0))
                        .as(column[0])
                        .hasToString(column[3]);
            }
        });
    }

    @Test
    void postgresTypesAreExact() {
        try (SourceDatabase source = SourceDatabase.of("postgresql", folder)) {
            assertTypes(
                    source,
                    "CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN cents AS bigint",
                    """
                    bigint | -9223372036854775808 | -9223372036854775808 | INTEGER
                    cents | 5 | 5 | INTEGER
                    numeric | 12345678901234567890.123456789010 | 12345678901234567890.123456789010 | NUMBER
                    numeric | 'NaN' | NaN | NUMBER
                    numeric | '-Infinity' | -Infinity | NUMBER
                    money | 1234.5 | 1234.50 | NUMBER
                    real | 0.1 | 0.1 | NUMBER
                    float8 | 0.30000000000000004 | 0.30000000000000004 | NUMBER
                    float8 | 'Infinity' | Infinity | NUMBER
                    boolean | false | false | BOOLEAN
                    text | '' | "" | TEXT
                    char(3) | 'é' | "é  " | TEXT
                    mood | 'ok' | "ok" | TEXT
                    bit(3) | B'011' | "011" | TEXT
                    uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11" | TEXT
                    bytea | '\\x00ff' | "AP8=" | TEXT
                    date | '1582-10-10' | "1582-10-10" | DATE
                    date | '0044-03-15 BC' | "0044-03-15 BC" | DATE
                    time | '24:00' | "24:00:00" | TIME
                    timetz | '10:00+05:30' | "10:00:00+05:30" | TEXT
                    timestamp | '2026-03-08 02:30:00.000001' | "2026-03-08T02:30:00.000001" | LOCAL_DATE_TIME
                    timestamp | '0044-03-15 10:00 BC' | "0044-03-15 10:00:00 BC" | LOCAL_DATE_TIME
                    timestamptz | '1800-03-01 10:00+05:30' | "1800-03-01T04:30:00Z" | DATE_TIME
                    timestamptz | 'infinity' | "infinity" | DATE_TIME
                    interval | '1 month 2 seconds' | "P1MT2S" | TEXT
                    jsonb | '{"a": [1.10, null]}' | {"a":[1.10,null]} | OBJECT
                    json | '[1, "x"]' | [1,"x"] | OBJECT
                    int[] | '{{1,NULL},{3,4}}' | [[1,null],[3,4]] | ARRAY
                    text[] | '{"a,b","NULL",NULL}' | ["a,b","NULL",null] | ARRAY
                    mood[] | '{ok}' | ["ok"] | ARRAY
                    boolean[] | '{t,f}' | [true,false] | ARRAY
                    bytea[] | ARRAY['\\x00ff'::bytea] | ["AP8="] | ARRAY
                    timestamptz[] | '{"2026-03-01 10:00+01"}' | ["2026-03-01T09:00:00Z"] | ARRAY
                    """,
                    database -> database.read(""));
        }
    }

    @Test
    void mariaDbTypesAreExact() {
        try (SourceDatabase source = SourceDatabase.of("mariadb", folder)) {
            assertTypes(source, "SET sql_mode = '', time_zone = '+05:30'", """
                    bigint unsigned | 18446744073709551615 | 18446744073709551615 | INTEGER
                    int unsigned | 4294967295 | 4294967295 | INTEGER
                    int(5) zerofill | 7 | 7 | INTEGER
                    tinyint(1) | 5 | 5 | INTEGER
                    bit(1) | 1 | 1 | INTEGER
                    bit(64) | 18446744073709551615 | 18446744073709551615 | INTEGER
                    year | 2026 | 2026 | INTEGER
                    decimal(40,12) | 12345678901234567890.123456789010 | 12345678901234567890.123456789010 | NUMBER
                    float | 1234567 | 1234567.0 | NUMBER
                    float | 0.1 | 0.1 | NUMBER
                    double | 0.30000000000000004 | 0.30000000000000004 | NUMBER
                    varchar(9) | 'é€' | "é€" | TEXT
                    varchar(9) COLLATE utf8mb4_bin | 'x' | "x" | TEXT
                    text CHARACTER SET latin1 | 'é' | "é" | TEXT
                    longtext COLLATE utf8mb4_bin | 'x' | "x" | TEXT
                    set('a','b') | 'b,a' | "a,b" | TEXT
                    uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11" | TEXT
                    inet6 | '::1' | "::1" | TEXT
                    binary(2) | x'00ff' | "AP8=" | TEXT
                    blob | x'00ff' | "AP8=" | TEXT
                    point | point(0, 0) | "AAAAAAEBAAAAAAAAAAAAAAAAAAAAAAAAAA==" | TEXT
                    date | '0000-00-00' | "0000-00-00" | DATE
                    date | '2026-00-10' | "2026-00-10" | DATE
                    time | '-838:59:59' | "-838:59:59" | TIME
                    time(3) | '10:00:00.5' | "10:00:00.500" | TIME
                    datetime(6) | '2026-03-08 02:30:00.000001' | "2026-03-08T02:30:00.000001" | LOCAL_DATE_TIME
                    datetime | '0000-00-00' | "0000-00-00 00:00:00" | LOCAL_DATE_TIME
                    timestamp | '2026-03-01 10:00:00' | "2026-03-01T04:30:00Z" | DATE_TIME
                    json | '{"a": [1.25, null]}' | {"a":[1.25,null]} | OBJECT
                    """, database -> database.read(""));
        }
    }

    @Test
    void aDriverThatTheUserAddsIsUsed() {
        String driver = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(jar -> jar.contains("duckdb_jdbc"))
                .collect(joining(File.pathSeparator));
        try (SourceDatabase source = SourceDatabase.of("duckdb", folder)) {
            source.configure("");
            assertTypes(
                    source,
                    "SELECT 1",
                    """
                    bigint | 9223372036854775807 | 9223372036854775807 | INTEGER
                    decimal(30,10) | 12345678901234567890.1234567890 | 12345678901234567890.1234567890 | NUMBER
                    real | 0.1 | 0.1 | NUMBER
                    boolean | true | true | BOOLEAN
                    blob | 'ab' | "YWI=" | TEXT
                    date | '2026-03-01' | "2026-03-01" | DATE
                    timestamp | '2026-03-08 02:30:00' | "2026-03-08T02:30:00" | LOCAL_DATE_TIME
                    timestamptz | '2026-03-01 10:00:00+05:30' | "2026-03-01T04:30:00Z" | DATE_TIME
                    """,
                    database ->
                            Executables.shell(folder, "SINGER_CLASSPATH='" + driver + "' tap-sql --config tap.json"));
        }
    }

    @ParameterizedTest
    @CsvSource({"postgresql, timestamptz", "postgresql, timestamp", "mariadb, timestamp(6)", "mariadb, datetime(6)"})
    void aTimeCursorIsExactInAnyZone(String family, String type) {
        String settings = "'streams': {'t': {'replication_key': 'at'}}";
        try (SourceDatabase source = SourceDatabase.of(family, folder)) {
            source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, at " + type + " NULL)",
                    "INSERT INTO t VALUES (1, '2026-03-01 10:00:00.000002'), (2, '2026-03-01 09:00:00')");
            Result first = source.read(settings);
            assertThat(ids(first)).containsExactly("2", "1");
            source.execute(
                    "INSERT INTO t VALUES (3, '2026-03-01 10:00:00.000003'), (4, '2026-03-01 10:00:00.000002'), (5, '2026-03-01 10:00:00.000001')");
            assertThat(ids(source.read(settings, lastState(first), ""))).containsExactly("4", "3");
            source.execute("INSERT INTO t VALUES (6, NULL)");
            assertThat(ids(source.read(settings, lastState(first), ""))).containsExactlyInAnyOrder("4", "3", "6");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            postgresql | text | 'a', 'B', 'é', '\\', ''''
            postgresql | uuid | 'ffffffff-0000-4000-8000-000000000001', '00000000-0000-4000-8000-000000000003', '80000000-0000-4000-8000-000000000002'
            postgresql | timestamptz | '-infinity', '2026-03-01 10:00:00.000001', '2026-03-01 10:00:00.000002'
            mariadb | varchar(9) | 'a', 'B', 'é', '\\\\', ''''
            mariadb | bigint unsigned | 18446744073709551615, 18446744073709551614, 18446744073709551613
            mariadb | uuid | 'ffffffff-0000-1000-8000-000000000001', '00000000-0000-1000-8000-000000000003', '80000000-0000-1000-8000-000000000002'
            """)
    void aTableIsResumedAfterItsLastKey(String family, String type, String keys) {
        try (SourceDatabase source = SourceDatabase.of(family, folder)) {
            assumeFalse(type.equals("uuid") && source.isMySql());
            source.execute(
                    "CREATE TABLE t (id " + type + ", n INT, PRIMARY KEY (id, n))",
                    "INSERT INTO t VALUES "
                            + Stream.of(keys.split(", ", -1))
                                    .map(key -> "(" + key + ", 1), (" + key + ", 2)")
                                    .collect(joining(", ")));
            Result whole = source.read("'checkpoint_rows': 3");
            List<JsonNode> records = all(whole, "record");
            assertThat(records).hasSizeGreaterThan(5);
            assertThat(all(source.read("", all(whole, "value").get(0), ""), "record"))
                    .isEqualTo(records.subList(3, records.size()));
        }
    }

    /** A key on a prefix cannot serve the sort, and by default the server sorts by the first 1,024 bytes. */
    @Test
    void mariaDbSortsLongKeysByAllTheirText() {
        try (SourceDatabase source = SourceDatabase.of("mariadb", folder)) {
            source.execute(
                    "CREATE TABLE t (id VARCHAR(2000) CHARACTER SET latin1, n INT, PRIMARY KEY (id(1500), n))",
                    "INSERT INTO t SELECT concat(repeat('x', 1100), 9 - i), i FROM " + numbers(6));
            Result whole = source.read("'checkpoint_rows': 3");
            assertThat(all(whole, "record"))
                    .map(record -> record.get("n").asInt())
                    .containsExactly(6, 5, 4, 3, 2, 1);
            assertThat(all(source.read("", all(whole, "value").get(0), ""), "record"))
                    .hasSize(3);
        }
    }

    @Test
    void mariaDbsTimeLimitDoesNotCountTheWaitForATarget() {
        try (SourceDatabase source = SourceDatabase.of("mariadb", folder)) {
            String limit = source.isMySql() ? "max_execution_time" : "max_statement_time";
            Result result = source.read("'url': '" + source.url() + "&sessionVariables=" + limit
                    + "=90000', 'streams': {'q': {'query': 'SELECT @@" + limit + " = 0 AS id'}}");
            assertThat(ids(result)).containsExactly("1");
        }
    }

    @Test
    void mariaDbReadsInvisibleColumnsAndDoesNotResumeByAnEnum() {
        try (SourceDatabase source = SourceDatabase.of("mariadb", folder)) {
            source.execute(
                    "CREATE TABLE t (id ENUM('z', 'a') PRIMARY KEY, hidden INT INVISIBLE DEFAULT 7)",
                    "INSERT INTO t VALUES ('z'), ('a')");
            Result result =
                    source.read("'checkpoint_rows': 1, 'url': '" + source.url().replace("mariadb:", "mysql:") + "'");
            assertThat(all(result, "record"))
                    .containsExactly(json("{'id':'z','hidden':7}"), json("{'id':'a','hidden':7}"));
            assertThat(all(result, "value")).hasSize(1);
        }
    }

    @Test
    void postgresNamesOtherSchemasAndReadsPartitionsOnce() {
        try (SourceDatabase source = SourceDatabase.of("postgresql", folder)) {
            source.execute(
                    "CREATE SCHEMA \"Sales\"",
                    "CREATE TABLE \"Sales\".t (id serial PRIMARY KEY)",
                    "CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id)",
                    "CREATE TABLE t_all PARTITION OF t DEFAULT",
                    "CREATE VIEW v AS SELECT * FROM t");
            Function<String, List<String>> streams =
                    settings -> Json.parse(source.read(settings, Json.object(), "--discover")
                                    .succeeded()
                                    .out())
                            .get("streams")
                            .valueStream()
                            .map(stream -> stream.get("stream").asString() + Json.texts(stream.get("key_properties")))
                            .toList();
            assertThat(streams.apply("")).containsExactly("Sales.t[id]", "t[id]", "v[]");
            assertThat(streams.apply("'tables': ['*']")).containsExactly("t[id]", "v[]");
            assertThat(streams.apply("'tables': ['Sales.*', 'public.t']")).containsExactly("Sales.t[id]", "t[id]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb"})
    void aQueryCannotWrite(String family) {
        try (SourceDatabase source = SourceDatabase.of(family, folder)) {
            source.execute(
                    family.equals("postgresql")
                            ? new String[] {
                                "CREATE SEQUENCE s", "CREATE FUNCTION f() RETURNS bigint RETURN nextval('s')"
                            }
                            : new String[] {
                                "CREATE TABLE s (n INT)",
                                "CREATE FUNCTION f() RETURNS INT DETERMINISTIC BEGIN INSERT INTO s VALUES (1); RETURN 1; END"
                            });
            Result result = source.read("'streams': {'q': {'query': 'SELECT f() AS n'}}")
                    .failedNaming("'q'");
            assertThat(result.err()).containsPattern("(?i)read.only");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb"})
    void passwordsStayOutOfErrors(String family) {
        try (SourceDatabase source = SourceDatabase.of(family, folder)) {
            for (String url : List.of(
                    source.url().replaceFirst(":[^:@]*@", ":wrong%40secret@"),
                    source.url().replaceFirst(":[^:@]*@", ":wrong/secret@"),
                    "jdbc:" + family + "://127.0.0.1:port/db?password=wrong-secret")) {
                Result result = source.read("'url': '" + url + "'", Json.object(), "--debug");
                assertThat(result.exit()).isEqualTo(1);
                assertThat(result.err()).contains("'url'").doesNotContain("wrong", "secret", "unexpectedly");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb"})
    void aResultLargerThanTheHeapIsStreamed(String family) {
        try (SourceDatabase source = SourceDatabase.of(family, folder)) {
            source.execute(
                    "CREATE TABLE t AS SELECT i FROM " + numbers(3000),
                    "CREATE VIEW wide AS SELECT i, repeat('x', 50000) AS text FROM t");
            assertThat(source.read("'tables': 'wide'", Json.object(), "| grep -c RECORD")
                            .succeeded()
                            .out())
                    .isEqualTo("3000\n");
            assertThat(source.read("'tables': 'wide'", Json.object(), "--test")
                            .succeeded()
                            .records())
                    .isEqualTo(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgresql", "mariadb"})
    void aBrokenFirstLoadIsResumedAndTheNextRunFindsDeletes(String family) {
        SqliteStore store = new SqliteStore(folder);
        String pipe = "tap-sql --config tap.json --state <($TARGET --print-state) | ";
        try (SourceDatabase source = SourceDatabase.of(family, folder)) {
            source.execute(
                    "CREATE TABLE t (id BIGINT PRIMARY KEY)", "INSERT INTO t SELECT i - 500 FROM " + numbers(101_000));
            source.configure("'concurrency': 3");
            assertThat(store.shell(pipe + "sed '/STATE/q' | $TARGET").exit()).isEqualTo(1);
            int stored = Integer.parseInt(store.value("SELECT count(*) FROM t"));
            assertThat(stored).isBetween(1, 50_000);
            assertThat(store.shell(pipe + "tee sent | $TARGET >/dev/null && grep -c RECORD sent")
                            .succeeded()
                            .out())
                    .isEqualTo((101_000 - stored) + "\n");
            source.execute("DELETE FROM t WHERE id = 7");
            store.shell(pipe + "$TARGET").succeeded();
            assertThat(store.value("SELECT count(*) FROM t")).isEqualTo("101000");
            assertThat(store.rows("SELECT id FROM t WHERE _sdc_deleted_at IS NOT NULL"))
                    .containsExactly("7");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb"})
    void shardsShareOutEveryRowOnce(String family) {
        try (SourceDatabase source = SourceDatabase.of(family, folder)) {
            source.execute(
                    "CREATE TABLE t (id BIGINT PRIMARY KEY)",
                    "INSERT INTO t VALUES (-9223372036854775808), (-3), (-2), (0), (1)");
            List<String> first = ids(source.read("", Json.object(), "--shard 0/2"));
            List<String> second = ids(source.read("", Json.object(), "--shard 1/2"));
            assertThat(first).contains("-2", "0");
            assertThat(Stream.concat(first.stream(), second.stream()))
                    .containsExactlyInAnyOrder("-9223372036854775808", "-3", "-2", "0", "1");
        }
    }

    @Test
    void jsonDocumentsOfAnyShapeStayInOneColumn() {
        SqliteStore store = new SqliteStore(folder);
        try (SourceDatabase source = SourceDatabase.of("postgresql", folder)) {
            source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, doc jsonb)",
                    "INSERT INTO t VALUES (1, '[1]'), (2, '{\"a\": {\"b\": 1}}'), (3, '\"x\"'), (4, '5')");
            source.configure("");
            store.shell("tap-sql --config tap.json | $TARGET").succeeded();
            assertThat(store.rows("SELECT doc FROM t ORDER BY id"))
                    .containsExactly("[1]", "{\"a\":{\"b\":1}}", "\"x\"", "5");
        }
    }

    @Nested
    class Conformance extends TapConformance {
        @Override
        protected TapCheck tap(Path scratch) {
            SourceDatabase source = SourceDatabase.of("sqlite", scratch);
            source.execute(
                    "CREATE TABLE changing (id INTEGER PRIMARY KEY, at DATETIME, amount REAL)",
                    "INSERT INTO changing SELECT i, datetime('2026-03-01', (i / 7) || ' minutes'), i / 8.0 FROM "
                            + numbers(3000),
                    "CREATE TABLE keyed (id TEXT PRIMARY KEY, note TEXT)",
                    "INSERT INTO keyed SELECT 'k' || i, 'same' FROM " + numbers(3000),
                    "CREATE VIEW keyless AS SELECT note, note AS copy FROM keyed");
            return new TapCheck(Launch.of(Executables.BIN.resolve("tap-sql").toString())
                    .in(scratch)
                    .withConfig(source.configure(
                            "'checkpoint_rows': 1000, 'streams': {'changing': {'replication_key': 'at'}}")));
        }
    }
}
