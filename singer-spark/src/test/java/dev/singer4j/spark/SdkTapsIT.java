package dev.singer4j.spark;

import static dev.singer4j.spark.Cluster.batch;
import static dev.singer4j.spark.Cluster.batchSizes;
import static dev.singer4j.spark.Cluster.catchUp;
import static dev.singer4j.spark.Cluster.filesIn;
import static dev.singer4j.spark.Cluster.output;
import static dev.singer4j.spark.Cluster.stream;
import static dev.singer4j.spark.Cluster.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.singer4j.cli.Console;
import dev.singer4j.csv.CsvTap;
import dev.singer4j.protocol.Json;
import dev.singer4j.tap.Tap;
import dev.singer4j.tapsql.SqlTap;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SdkTapsIT {
    @TempDir
    Path folder;

    private void sql(String... statements) throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("shop.db"));
                Statement statement = database.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    private Map<String, String> options(String tap, String stream, String settings) throws IOException {
        Path config = Files.writeString(
                folder.resolve("tap.json"), settings.replace('`', '"').replace("~", folder.toString()));
        return Map.of("tap", tap, "config", config.toString(), "stream", stream);
    }

    private Map<String, String> orders(int rows) throws Exception {
        sql(
                "CREATE TABLE orders (id INTEGER PRIMARY KEY, total REAL, note TEXT, updated DATETIME)",
                "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " + rows
                        + ") INSERT INTO orders"
                        + " SELECT i, i / 100.0, CASE WHEN i % 7 THEN 'Zoë ' || i END, datetime(1700000000 + i / 3, 'unixepoch') FROM n");
        return options("tap-sql", "orders", "{`url`:`sqlite:~/shop.db`}");
    }

    private Map<String, String> files(int count, int rows) throws IOException {
        for (int file = 0; file < count; file++) {
            int first = file * rows;
            Files.writeString(
                    folder.resolve("orders-" + file + ".csv"),
                    IntStream.range(first, first + rows)
                            .mapToObj(id -> id + "," + id + ".25,\"a, " + id + "\","
                                    + Instant.ofEpochSecond(1_700_000_000 + id) + "\n")
                            .collect(joining("", "id,total,note,updated\n", "")));
        }
        return options("tap-csv", "orders", "{`files`:[{`entity`:`orders`,`path`:`~/orders-*.csv`}]}");
    }

    /** What the tap prints when it runs alone, in the Java types that Spark gives. */
    private List<String> singleProcess(Tap tap) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Console console = new Console(
                InputStream.nullInputStream(), out, new PrintStream(OutputStream.nullOutputStream()), Map.of(), false);
        assertThat(tap.run(console, "--config", folder.resolve("tap.json").toString()))
                .isZero();
        return out.toString(UTF_8)
                .lines()
                .map(line -> Json.parse(line).path("record"))
                .filter(JsonNode::isObject)
                .map(record -> RowFactory.create(
                                record.get("id").longValue(),
                                record.get("total").doubleValue(),
                                record.path("note").stringValueOpt().orElse(null),
                                OffsetDateTime.parse(record.get("updated").stringValue())
                                        .toInstant())
                        .toString())
                .sorted()
                .toList();
    }

    private List<String> written() {
        return output(folder).collectAsList().stream()
                .map(Row::toString)
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tap-sql", "tap-csv"})
    void parquetMatchesASingleProcessAlsoWhenAnExecutorIsKilled(String tap) throws Exception {
        Map<String, String> options = tap.equals("tap-sql") ? orders(24_000) : files(8, 3000);
        List<String> expected = singleProcess(tap.equals("tap-sql") ? new SqlTap() : new CsvTap());
        Dataset<Row> orders = batch(with(options, "shards", "4")).load();

        orders.write().parquet(folder.resolve("out").toString());
        assertThat(written()).hasSize(24_000).isEqualTo(expected);
        assertThat(output(folder).inputFiles()).hasSizeGreaterThan(1);

        orders.filter(new Crash(folder.resolve("crashed")))
                .write()
                .mode("overwrite")
                .parquet(folder.resolve("out").toString());
        assertThat(folder.resolve("crashed")).exists();
        assertThat(written()).isEqualTo(expected);
    }

    @Test
    void aSecondRunReadsOnlyNewRowsOfATable() throws Exception {
        Map<String, String> options = with(orders(1000), "replication_key", "updated");
        assertThat(catchUp(stream(with(options, "shards", "3")), folder)).isEqualTo(1000);

        sql(
                "INSERT INTO orders SELECT 1001, 1.5, 'on the bookmark', max(updated) FROM orders",
                "INSERT INTO orders VALUES (1002, 2.5, 'later', '2024-01-01 00:00:00')");
        assertThat(catchUp(stream(options), folder)).isEqualTo(2);
        assertThat(catchUp(stream(options), folder)).isZero();

        assertThat(written()).isEqualTo(singleProcess(new SqlTap()));
        assertThat(folder.resolve("checkpoint/sources/0/staged/1")).doesNotExist();
        assertThatThrownBy(() -> catchUp(stream(with(options, "shards", "2")), folder))
                .hasMessageContaining("holds the states of 3 shards, so it cannot go on with 2");
        assertThat(catchUp(stream(with(options, "replication_key", "id")), folder))
                .as("rows under another cursor")
                .isZero();
    }

    @Test
    void aReplayedBatchHasTheSameRowsAndTheNextOnlyNewFiles() throws Exception {
        Map<String, String> options = with(files(3, 10), "shards", "2");
        assertThatThrownBy(() -> catchUp(stream(options).where("assert_true(id <> 29, 'sink down') IS NULL"), folder))
                .hasMessageContaining("sink down");
        Files.writeString(
                folder.resolve("orders-0.csv"), "90,1.5,appended,2024-01-01T00:00:00Z\n", StandardOpenOption.APPEND);
        Files.writeString(folder.resolve("orders-9.csv"), "id,total,note,updated\n91,1.5,new,2024-01-01T00:00:00Z\n");

        assertThat(batchSizes(stream(options), folder)).containsExactly(30L, 2L);
        assertThat(written()).isEqualTo(singleProcess(new CsvTap()));
    }

    @Test
    void anExecutorKilledWhileStagingDoublesNoRow() throws Exception {
        Map<String, String> options = with(
                options(PartitionedTap.class.getName(), "readings", "{`rows`:10000,`marker`:`~/crashed`}"),
                "shards",
                "2");

        catchUp(stream(options), folder);

        assertThat(folder.resolve("crashed")).exists();
        Row counts = output(folder)
                .agg(functions.count("*"), functions.countDistinct("part", "number"), functions.min("pid"))
                .head();
        assertThat(counts.getLong(0)).isEqualTo(counts.getLong(1)).isEqualTo(80_000);
        assertThat(counts.getLong(2)).isNotEqualTo(ProcessHandle.current().pid());
    }

    @Test
    void pickingColumnsDoesNotChangeWhichKeylessRowsAreNew() throws Exception {
        sql("CREATE TABLE events (day INTEGER, kind TEXT, detail TEXT)", "INSERT INTO events VALUES (1, 'click', 'a')");
        Map<String, String> options = with(
                with(options("tap-sql", "events", "{`url`:`sqlite:~/shop.db`}"), "replication_key", "day"),
                "shards",
                "1");
        catchUp(stream(options).select("kind"), folder);

        sql("DELETE FROM events", "INSERT INTO events VALUES (1, 'click', 'b')");

        assertThat(catchUp(stream(options).select("kind"), folder)).isEqualTo(1);
    }

    @Test
    void aPrunedColumnIsNotFetched() throws Exception {
        sql("CREATE TABLE notes (n INTEGER, body TEXT)", "INSERT INTO notes VALUES (7, CAST(x'ff' AS TEXT)), (7, '')");
        Dataset<Row> notes =
                batch(options("tap-sql", "notes", "{`url`:`sqlite:~/shop.db`}")).load();

        assertThat(notes.select("n").collectAsList()).containsExactly(RowFactory.create(7L), RowFactory.create(7L));
        assertThat(notes.count()).isEqualTo(2);
        assertThatThrownBy(notes::collectAsList).hasMessageContaining("body");
    }

    @Test
    void aLostStagedFileFailsItsBatch() throws Exception {
        Map<String, String> options = with(files(1, 10), "shards", "1");
        catchUp(stream(options), folder);
        Dataset<Row> again = stream(options);
        for (String lost : List.of("checkpoint/commits", "checkpoint/sources/0/staged", "out")) {
            for (Path file : filesIn(folder.resolve(lost))) {
                Files.delete(file);
                Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
            }
        }

        assertThatThrownBy(() -> catchUp(again, folder)).hasMessageContaining("are missing or damaged");
    }

    @Test
    void refusesWhatWouldGiveWrongRows() throws Exception {
        Map<String, String> options = orders(1);
        assertThatThrownBy(() -> catchUp(stream(options), folder))
                .hasMessageContaining("every trigger would repeat its rows");
        assertThatThrownBy(() -> batch(with(options, "stream", "order")).load())
                .hasMessageContaining("tap-sql, which has orders.");
        assertThatThrownBy(() -> batch(with(options, "shard", "2")).load())
                .hasMessageContaining("did you mean 'shards'?");
        Map<String, String> mapped =
                options("tap-sql", "orders", "{`url`:`sqlite:~/shop.db`,`stream_maps`:{`orders`:{`note`:null}}}");
        assertThatThrownBy(() -> batch(mapped).load()).hasMessageContaining("stream_maps");
    }
}
