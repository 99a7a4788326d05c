package dev.singer4j.tapsql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.cli.Console;
import dev.singer4j.protocol.Json;
import dev.singer4j.sql.Jdbc;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs the tap on a SQLite file. JSON is written with single quotes. */
class SqliteTapTest {
    @TempDir
    Path folder;

    private String log = "";
    private List<JsonNode> messages = List.of();
    private JsonNode state = Json.object();

    private void sql(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("source.db"))) {
            for (String statement : statements) {
                Jdbc.execute(connection, statement);
            }
        }
    }

    private static String series(int count) {
        return "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " + count + ") ";
    }

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    private int run(String settings, String... flags) throws IOException {
        ObjectNode config = Json.object()
                .put("url", "sqlite:" + folder.resolve("source.db"))
                .setAll((ObjectNode) json("{" + settings + "}"));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = new SqlTap()
                .run(
                        new Console(
                                InputStream.nullInputStream(), out, new PrintStream(err, true, UTF_8), Map.of(), false),
                        Stream.concat(
                                        Stream.of("--config", file("config", config), "--state", file("state", state)),
                                        Stream.of(flags))
                                .toArray(String[]::new));
        log = err.toString(UTF_8);
        messages = List.of(flags).contains("--discover")
                ? List.of(Json.parse(out.toByteArray()))
                : out.toString(UTF_8).lines().map(Json::parse).toList();
        return exit;
    }

    private String file(String name, JsonNode content) throws IOException {
        return Files.write(folder.resolve(name + ".json"), Json.bytes(content)).toString();
    }

    /** Runs to the end, keeps the last state, and returns the records. */
    private List<JsonNode> sync(String settings, String... flags) throws IOException {
        assertThat(run(settings, flags)).as(() -> log).isZero();
        state = messages.get(messages.size() - 1).get("value");
        return all("record");
    }

    private List<JsonNode> all(String key) {
        return messages.stream()
                .filter(message -> message.has(key))
                .map(message -> message.get(key))
                .toList();
    }

    private static List<String> ids(List<JsonNode> records) {
        return records.stream().map(record -> record.get("id").asString()).toList();
    }

    private boolean isSnapshot() {
        return messages.get(0).at("/x-singer4j/snapshot").booleanValue(false);
    }

    private void fails(String settings, String... words) throws IOException {
        assertThat(run(settings)).isEqualTo(1);
        assertThat(log).contains(words).doesNotContain("unexpectedly");
    }

    @Test
    void valuesAreTakenByTheirStoredType() throws Exception {
        sql(
                "CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, x REAL, s TEXT, b BLOB, ok BOOLEAN, at DATETIME, loose)",
                "INSERT INTO t VALUES (1, 9223372036854775807, 0.1 + 0.2, '', x'00ff', 1, '2026-03-01 10:00:00.5', 7)",
                "INSERT INTO t VALUES (2, '12 pcs', 1e999, 'a' || char(0, 128512, 65533), x'', 2, 1772359200, '007')");
        assertThat(sync(""))
                .containsExactly(
                        json(
                                "{'id':1,'n':9223372036854775807,'x':0.30000000000000004,'s':'','b':'AP8=','ok':true,'at':'2026-03-01T10:00:00.500Z','loose':7}"),
                        json(
                                "{'id':2,'n':'12 pcs','x':Infinity,'s':'a\\u0000\\ud83d\\ude00\\ufffd','b':'','ok':2,'at':1772359200,'loose':'007'}"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "PRIMARY KEY|'checkpoint_rows': 9",
                "UNIQUE|'streams': {'t': {'keys': 'id', 'replication_key': 'id'}}"
            })
    void twoSpellingsOfAnInstantStayTwoKeys(String constraint, String settings) throws Exception {
        sql(
                "CREATE TABLE t (id DATETIME " + constraint + ")",
                "INSERT INTO t VALUES ('2026-03-01 10:00:00'), ('2026-03-01T10:00:00Z')");
        assertThat(ids(sync(settings))).containsExactlyInAnyOrder("2026-03-01 10:00:00", "2026-03-01T10:00:00Z");
        assertThat(all("schema"))
                .allMatch(schema -> !schema.at("/properties/id").has("format"));
    }

    @Test
    void textIsReadInTheFilesEncodingOrRefused() throws Exception {
        sql("PRAGMA encoding = 'UTF-16be'", "CREATE TABLE t (id TEXT)", "INSERT INTO t VALUES ('Zoë')");
        assertThat(ids(sync(""))).containsExactly("Zoë");
        Files.delete(folder.resolve("source.db"));
        sql("CREATE TABLE t (id TEXT)", "INSERT INTO t VALUES (CAST(x'5a6feb' AS TEXT))");
        fails("", "'id'", "not valid UTF-8");
    }

    @Test
    void discoversTablesViewsAndQueriesWithTheirKeys() throws Exception {
        sql(
                "CREATE TABLE \"a \"\"b\" (x TEXT, \"y?\" INT, PRIMARY KEY (\"y?\", x))",
                "CREATE TABLE other (id INTEGER PRIMARY KEY AUTOINCREMENT)",
                "CREATE VIEW a_view AS SELECT * FROM other");
        assertThat(run(
                        "'tables': ['a*'], 'streams': {'q': {'query': 'SELECT id FROM other -- all', 'keys': 'id'}}",
                        "--discover"))
                .isZero();
        assertThat(messages.get(0).get("streams"))
                .map(stream -> stream.get("stream").asString() + Json.texts(stream.get("key_properties")))
                .containsExactly("a \"b[y?, x]", "a_view[]", "q[id]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'tables': ['order']                                          | did you mean 'orders'?
            'streams': {'order': {'keys': 'id'}}                         | did you mean 'orders'?
            'streams': {'orders': {'replication_key': 'updated'}}        | no column 'updated'
            'streams': {'q': {'query': 'SELECT * FROM orders WHERE id > ?'}} | parameter
            'streams': {'q': {'query': 'DELETE FROM orders'}}            | query of stream 'q'
            'url': 'shop.db'                                             | must start with
            'url': 'jdbc:nothing://host/db'                              | SINGER_CLASSPATH
            """)
    void badSettingsAreExplained(String settings, String words) throws Exception {
        sql("CREATE TABLE orders (id INTEGER PRIMARY KEY)");
        fails(settings, words);
    }

    @Test
    void aMissingFileIsNotCreated() throws Exception {
        fails("", "source.db", "no such file");
        assertThat(folder.resolve("source.db")).doesNotExist();
    }

    @Test
    void aBrokenViewDoesNotStopTheOtherStreams() throws Exception {
        sql(
                "CREATE TABLE t (id INTEGER PRIMARY KEY)",
                "INSERT INTO t VALUES (1)",
                "CREATE VIEW broken AS SELECT * FROM gone");
        fails("", "'broken'", "gone");
        assertThat(ids(all("record"))).containsExactly("1");
    }

    @Test
    void timesInTextAreOrderedAsInstants() throws Exception {
        String settings = "'streams': {'t': {'replication_key': 'at'}}";
        sql(
                "CREATE TABLE t (id INTEGER PRIMARY KEY, at TEXT)",
                "INSERT INTO t VALUES (1, '2026-03-01T10:00:00.0002Z'), (2, '2026-03-01 10:00:00.0001'), (3, '2026-03-01T15:00:00+0530')");
        assertThat(ids(sync(settings))).containsExactly("3", "2", "1");
        assertThat(isSnapshot()).isTrue();
        sql(
                "INSERT INTO t VALUES (4, '2026-03-01T05:00:00.0002-05:00'), (5, '2026-03-01T06:00:00-0500'), (6, '2026-03-01T09:00:00Z')");
        assertThat(ids(sync(settings))).containsExactly("4", "5");
        assertThat(isSnapshot()).isFalse();
        assertThat(sync(settings)).isEmpty();
    }

    @Test
    void numbersInTextAreOrderedAsNumbers() throws Exception {
        String settings = "'streams': {'t': {'replication_key': 'id'}}";
        sql("CREATE TABLE t (id TEXT)", "INSERT INTO t VALUES ('9')");
        sync(settings);
        sql("INSERT INTO t VALUES ('10')");
        assertThat(ids(sync(settings))).containsExactly("10");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"INTEGER|5|'soon'", "TEXT|'2026-03-01'|'17'"})
    void aRowWithoutAUsableReplicationKeyIsNotSkipped(String type, String good, String bad) throws Exception {
        String settings = "'streams': {'t': {'replication_key': 'at'}}";
        sql("CREATE TABLE t (at " + type + ")", "INSERT INTO t VALUES (" + good + ")");
        sync(settings);
        sql("INSERT INTO t VALUES (" + bad + ")");
        fails(settings, "Stream 't' failed", "cursor");
    }

    @Test
    void lagFindsALateRowOnce() throws Exception {
        String settings = "'streams': {'t': {'replication_key': 'id', 'lag': 5}}";
        sql("CREATE TABLE t (id INT)", "INSERT INTO t VALUES (1), (8), (10)");
        sync(settings);
        sql("INSERT INTO t VALUES (9)");
        assertThat(ids(sync(settings))).containsExactly("9");
    }

    @Test
    void aCatalogChoosesTheReplicationKeyAndColumns() throws Exception {
        sql(
                "CREATE TABLE t (id INTEGER PRIMARY KEY, v INT, unreadable TEXT)",
                "INSERT INTO t VALUES (1, 2, CAST(x'eb' AS TEXT)), (2, 1, '')");
        String catalog = file(
                "catalog",
                json(
                        "{'streams': [{'tap_stream_id': 't', 'metadata': [{'breadcrumb': [], 'metadata': {'selected': true, 'replication-key': 'v'}}, {'breadcrumb': ['properties', 'unreadable'], 'metadata': {'selected': false}}]}]}"));
        assertThat(sync("", "--catalog", catalog)).containsExactly(json("{'id':2,'v':1}"), json("{'id':1,'v':2}"));
        sql("UPDATE t SET v = 3 WHERE id = 2");
        assertThat(ids(sync("", "--catalog", catalog))).containsExactly("2");
    }

    @Test
    void aKeyedTableIsFullTableInTheCatalogAndStillResumes() throws Exception {
        sql("CREATE TABLE t (id INTEGER PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
        assertThat(run("", "--discover")).isZero();
        assertThat(messages.get(0).at("/streams/0/replication_method").asString())
                .isEqualTo("FULL_TABLE");
        String catalog = file("catalog", messages.get(0));
        sync("'checkpoint_rows': 1", "--catalog", catalog);
        state = all("value").get(0);
        assertThat(ids(sync("", "--catalog", catalog))).containsExactly("2");
    }

    @Test
    void everyStateResumesWithExactlyTheRestAndRepeats() throws Exception {
        sql(
                "CREATE TABLE a (id TEXT COLLATE NOCASE, n INT, PRIMARY KEY (id COLLATE BINARY, n))",
                "INSERT INTO a VALUES ('a', 1), ('A', 1), ('a', 2), ('b', NULL), ('b', 'x'), ('b', 0.5), (x'01', 1), ('AQ==', 2), ('z', 1)",
                "CREATE TABLE b (id INTEGER PRIMARY KEY)",
                "INSERT INTO b VALUES (-1), (0), (7)");
        List<JsonNode> whole = sync("'checkpoint_rows': 1");
        List<JsonNode> first = messages;
        assertThat(whole).hasSize(12);
        assertThat(all("value")).hasSizeGreaterThan(9);
        int sent = 0;
        for (JsonNode message : first.subList(0, first.size() - 1)) {
            sent += message.has("record") ? 1 : 0;
            if (message.has("value")) {
                state = message.get("value");
                sync("");
                assertThat(messages.stream()
                                .filter(next -> next.has("record") && !next.has("x-singer4j"))
                                .map(next -> next.get("record")))
                        .isEqualTo(whole.subList(sent, whole.size()));
            }
        }
        assertThat(sync("")).isEqualTo(whole);
        assertThat(isSnapshot()).isTrue();
    }

    @Test
    void rangesOfABigTableHoldEveryRowOnce() throws Exception {
        sql(
                "CREATE TABLE t (id BIGINT PRIMARY KEY)",
                series(100_100) + "INSERT INTO t SELECT i - 50000 FROM n",
                "INSERT INTO t VALUES ('text'), (0.5), (NULL)");
        assertThat(sync("'concurrency': 4")).hasSize(100_103);
        assertThat(new HashSet<>(all("record"))).hasSize(100_103);
        List<JsonNode> before = messages.stream()
                .takeWhile(message -> !message.has("value"))
                .filter(message -> message.has("record"))
                .map(message -> message.get("record"))
                .toList();
        state = all("value").get(0);
        assertThat(state.at("/bookmarks/t/ranges_left").size()).isGreaterThan(8);
        assertThat(sync("")).hasSize(100_103 - before.size());
        assertThat(Collections.disjoint(new HashSet<>(before), all("record"))).isTrue();
    }

    @Test
    void shardsShareOutEveryRowOnce() throws Exception {
        sql(
                "CREATE TABLE t (id BIGINT PRIMARY KEY)",
                series(30) + "INSERT INTO t SELECT i - 15 FROM n",
                "INSERT INTO t VALUES ('text'), (0.5), (-9223372036854775808)",
                "CREATE TABLE keyless (id)",
                "INSERT INTO keyless VALUES ('only')");
        List<String> whole = ids(sync(""));
        List<String> shared = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            state = Json.object();
            shared.addAll(ids(sync("", "--shard", i + "/3")));
            assertThat(all("record")).hasSizeBetween(8, 15);
            assertThat(isSnapshot()).isFalse();
        }
        assertThat(shared).containsExactlyInAnyOrderElementsOf(whole);
    }
}
