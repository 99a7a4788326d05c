package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import dev.singer4j.tap.Shard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** tap-csv under {@code --shard}. */
class CsvShardsIT {
    @TempDir
    Path folder;

    /** A file name that one of two shards owns. */
    static String nameIn(int shard) {
        return IntStream.range(0, 100)
                .mapToObj(n -> "f" + n + ".csv")
                .filter(name -> new Shard(shard, 2).owns("e", StringNode.valueOf(name)))
                .findFirst()
                .orElseThrow();
    }

    private Path write(String name, String text) {
        return Executables.write(folder.resolve(name), text);
    }

    private CsvRuns reader(String... flags) {
        CsvRuns runs = new CsvRuns(folder, flags);
        runs.entry.put("path", folder + "/*.csv");
        return runs;
    }

    private List<CsvRuns> shards(int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> reader("--shard", index + "/" + count))
                .toList();
    }

    /** Each record as JSON, after the schema that it was sent under. */
    private static List<String> typed(List<CsvRuns> runs) {
        List<String> records = new ArrayList<>();
        for (CsvRuns run : runs) {
            JsonNode schema = Json.object();
            for (JsonNode message : run.run().succeeded().lines()) {
                schema = message.has("schema") ? message.get("schema") : schema;
                if (message.has("record")) {
                    records.add(schema + " " + message.get("record"));
                }
            }
        }
        return records;
    }

    @Test
    void shardsSendWhatOneRunDoesWithTheSameTypes() {
        write("a.csv", "Code;day;price;ok;late\n007;13/04/2026;1,5;yes;\n");
        IntStream.range(0, 4)
                .forEach(n -> write("b" + n + ".csv", "code;day;price;ok;late\n1.5" + n + ";03/04/2026;1,234;no;\n"));
        List<CsvRuns> whole = List.of(reader());
        List<CsvRuns> shards = shards(7);
        List<String> first = typed(whole);
        assertThat(first.get(1))
                .endsWith("{\"Code\":\"1.50\",\"day\":\"2026-04-03\",\"price\":1.234,\"ok\":false,\"late\":null}");
        assertThat(typed(shards)).containsExactlyInAnyOrderElementsOf(first);

        assertThat(folder.resolve("a.csv").toFile().delete()).isTrue();
        IntStream.range(0, 9)
                .forEach(n -> write("c" + n + ".csv", "code;day;price;ok;late\n2;01/02/2026;2;no;" + n + "0\n"));
        write("b0.csv", "code;day;price;ok;late\n1.50;03/04/2026;1,234;no;\n3;05/04/2026;3;no;05\n");
        assertThat(typed(shards)).hasSize(10).containsExactlyInAnyOrderElementsOf(typed(whole));
        assertThat(typed(shards)).isEmpty();
    }

    @Test
    void withoutInferenceAShardOpensOnlyItsOwnFiles() {
        write(nameIn(0), "n\n1\n");
        write(nameIn(1), "n\n\"broken\n");
        CsvRuns shard = shards(2).get(0);
        shard.run().failedNaming(nameIn(1));
        shard.entry.put("infer_types", false);
        assertThat(shard.sync()).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aShardWithNoFileDoesNotSpoilTheTable(boolean infers) {
        write(nameIn(1), "id,n\n7,1.5\n");
        CsvRuns tap = reader();
        tap.entry
                .put("infer_types", infers)
                .put("keys", "id")
                .putObject("columns")
                .put("id", "integer")
                .put("n", "number");
        tap.config();
        SqliteStore store = new SqliteStore(folder);
        for (int index = 0; index < 2; index++) {
            store.configure("{'state_id':'" + index + "'}");
            store.shell("tap-csv --config tap.json --shard " + index + "/2 | $TARGET")
                    .succeeded();
        }
        assertThat(store.rows("SELECT typeof(id) || ' ' || n FROM e")).containsExactly("integer 1.5");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRenameAcrossSharesIsRefusedOrAskedFor(boolean infers) throws IOException {
        List<CsvRuns> shards = shards(2);
        shards.forEach(shard -> shard.entry.put("infer_types", infers));
        Path old = write(nameIn(0), "n\n1\n");
        shards.forEach(CsvRuns::sync);
        Path moved = Files.move(old, folder.resolve(nameIn(1)));
        shards.forEach(shard -> shard.run().failedNaming(nameIn(0), nameIn(1), "doubled"));

        Files.move(moved, old);
        assertThat(shards).flatMap(CsvRuns::sync).isEmpty();

        Files.writeString(Files.move(old, moved), "2\n", StandardOpenOption.APPEND);
        shards.get(0).run().failedNaming(nameIn(0), nameIn(1), "doubled");
        shards.forEach(shard -> shard.entry.put("on_move", "append"));
        assertThat(shards).flatMap(CsvRuns::sync).containsExactly("1", "2");
    }

    @Test
    void theLastFileWinsForAKeyWhicheverShardLoadsLast() {
        for (int file = 0; file < 6; file++) {
            write(file + ".csv", "id,n\n1," + file + "\n2," + file + "\n3," + file + "\n4," + file + "\n");
        }
        CsvRuns tap = reader();
        tap.entry.put("keys", "id");
        tap.config();
        SqliteStore store = new SqliteStore(folder);
        long sent = 0;
        for (int index = 0; index < 3; index++) {
            store.configure("{'state_id':'" + index + "'}");
            sent += store.shell("tap-csv --config tap.json --shard " + index + "/3 | tee sent | $TARGET >&2; cat sent")
                    .succeeded()
                    .records();
        }
        assertThat(sent).isEqualTo(24);
        assertThat(store.rows("SELECT n FROM e")).containsExactly("5", "5", "5", "5");
    }

    @Test
    void replacingIsRefused() {
        write("a.csv", "n\n1\n");
        CsvRuns shard = shards(2).get(0);
        shard.entry.put("on_rewrite", "replace");
        shard.run().failedNaming("'on_rewrite'", "--shard");
    }
}
