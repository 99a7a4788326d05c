package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.schema;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.sql.Jdbc;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbIT extends DatabaseContract {
    private static final String ROW = schema("id:integer", "id") + "\n" + record("{'id':1,'l':['x']}");

    @Override
    SqlStore open(Path folder) {
        return new DuckDbStore(folder);
    }

    @Test
    void usesNativeTypesInAFileThatDuckDb1Opens(@TempDir Path folder) throws IOException {
        DuckDbStore store = new DuckDbStore(folder);
        for (int run = 0; run < 2; run++) {
            store.load(
                    schema("id:integer n:number b:boolean d:date t:date-time j:object x:singer.decimal", "id"),
                    record("{'id':1}"));
        }
        assertThat(ByteBuffer.wrap(Files.readAllBytes(store.file())).get(12))
                .as("storage version")
                .isEqualTo((byte) 64);
        assertThat(
                        store.rows(
                                "SELECT data_type FROM duckdb_columns() WHERE table_name = 't' AND column_name <> '_load_id' ORDER BY column_index"))
                .containsExactly(
                        "BIGINT", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP WITH TIME ZONE", "JSON", "DECIMAL(38,18)");
    }

    @Test
    void exportsParquet(@TempDir Path folder) {
        SqlStore store = open(folder);
        store.configure("{'parquet_path':'" + folder + "/export'}");
        store.load(ROW);
        store.load(schema("id:integer", "id"), record("{'id':2}"));
        assertThat(folder.resolve("export").toFile().list()).containsExactlyInAnyOrder("t.parquet", "t__l.parquet");
        assertThat(store.rows("SELECT id, value FROM '" + folder + "/export/t.parquet' LEFT JOIN '" + folder
                        + "/export/t__l.parquet' ON _parent_id = id ORDER BY id"))
                .containsExactly("1|x", "2|null");
    }

    @Test
    void takesThePeersConfigAndRefusesWhatItDoesNotHonour(@TempDir Path folder) {
        Executables.write(folder.resolve("input"), ROW);
        Executables.write(
                folder.resolve("c.json"),
                "{\"filepath\": \"test.duckdb\", \"default_target_schema\": \"test\", \"batch_size_rows\": 100000,"
                        + " \"data_flattening_max_level\": 0, \"primary_key_required\": false, \"add_metadata_columns\": true, \"hard_delete\": true}");
        Executables.shell(folder, "target-duckdb -c c.json <input").succeeded();
        assertThat(open(folder).rows("SELECT l FROM test.test.t WHERE _sdc_batched_at IS NOT NULL"))
                .containsExactly("[\"x\"]");
        Result refused = Executables.shell(
                folder,
                "target-duckdb -c c.json -c <(echo '{\"token\": \"hush-hush\", \"schema_mapping\": {\"a\": {}}}') <input");
        assertThat(refused.failedNaming("'token' is not supported", "'schema_mapping' is not supported")
                        .err())
                .doesNotContain("hush");
    }

    @Test
    void waitsForAProgramThatHasTheFileOpen(@TempDir Path folder) throws SQLException {
        SqlStore store = open(folder);
        Executables.write(folder.resolve("input"), ROW);
        store.configure("{'lock_timeout':0}");
        try (Connection other = store.connect()) {
            Jdbc.execute(other, "SELECT 1");
            store.shell("$TARGET <input").failedNaming("locked", "lock_timeout");
        }
        store.shell("$TARGET <input").succeeded();
    }

    @Test
    void aDataFileIsNotTakenForADatabase(@TempDir Path folder) {
        Executables.write(folder.resolve("input"), ROW);
        Executables.write(folder.resolve("data.csv"), "a,b\n1,2\n");
        Executables.shell(folder, "target-duckdb -c <(echo '{\"path\": \"data.csv\"}') <input")
                .failedNaming("data.csv");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'id'", "'id','part'"})
    void aMergeOfManyBatchesKeepsEachKeysLastRowAndChildren(String keys, @TempDir Path folder) {
        SqlStore store = open(folder);
        store.configure("{'keys':[" + keys + "]}");
        Random random = new Random(1);
        Map<Integer, Integer> last = new TreeMap<>();
        for (int run = 0; run < 2; run++) {
            StringJoiner input = new StringJoiner("\n");
            for (int n = run * 60_000; n < (run + 1) * 60_000; n++) {
                int id = random.nextInt(40_000);
                last.put(id, n);
                String items = String.join(",", Collections.nCopies(n % 3, "{'tags':[" + n + "]}"));
                input.add(record("{'id':" + id + ",'part':1,'_singer_batch':1,'n':" + n + ",'items':[" + items + "]"
                        + (n == 100_000 ? ",'late':[1]}" : "}")));
            }
            store.load(input.toString());
        }
        String link = keys.contains(",") ? "_row_id" : "id";
        assertThat(store.rows(
                        "SELECT id || ' ' || n || ' ' || count(value) FILTER (value = n) FROM t LEFT JOIN t__items__tags ON _root_id = t."
                                + link + " GROUP BY id, n ORDER BY id"))
                .isEqualTo(last.entrySet().stream()
                        .map(row -> row.getKey() + " " + row.getValue() + " " + row.getValue() % 3)
                        .toList());
        String children =
                String.valueOf(last.values().stream().mapToInt(n -> n % 3).sum());
        assertThat(store.value("SELECT count(*) FROM t")).isEqualTo(String.valueOf(last.size()));
        assertThat(store.value("SELECT count(*) FROM t__items")).isEqualTo(children);
        assertThat(store.value("SELECT count(*) FROM t__items__tags")).isEqualTo(children);
    }
}
