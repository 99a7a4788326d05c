package dev.singer4j.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.tap.Shard;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.StringNode;

/** tap-csv's executable on files that change, or are not what they seem. */
class CsvChangesIT {
    @TempDir
    Path folder;

    private void configure(String... entries) {
        Executables.write(
                folder.resolve("tap.json"),
                Stream.of(entries)
                        .map("{'entity':'e',%s}"::formatted)
                        .collect(joining(",", "{'files':[", "]}"))
                        .replace('\'', '"'));
    }

    private static void sync(Store store) {
        store.shell("tap-csv --config tap.json --state <($TARGET --print-state) | $TARGET")
                .succeeded();
    }

    @Test
    void eachSheetOfAWorkbookIsReadOnceWhateverTheOrderOfTheEntries() throws IOException {
        try (OutputStream out = Files.newOutputStream(folder.resolve("book.xlsx"));
                var book = new org.dhatim.fastexcel.Workbook(out, "test", "1.0")) {
            for (String name : List.of("A", "B", "C")) {
                var sheet = book.newWorksheet(name);
                sheet.value(0, 0, "n");
                sheet.value(1, 0, name.equals("A") ? 1 : 2);
            }
        }
        SqliteStore store = new SqliteStore(folder);
        String entry = "'path':'book.xlsx','sheet':'%s'";
        configure(entry.formatted("A"));
        sync(store);
        configure(entry.formatted("C"), entry.formatted("B"), entry.formatted("A"));
        sync(store);
        assertThat(store.rows("SELECT n FROM e ORDER BY n")).containsExactly("1", "2", "2");
    }

    @Test
    void aCorrectedOldFileMakesNoFalseVersion() {
        SqliteStore store = new SqliteStore(folder);
        store.configure("{'load_method':'scd2'}");
        configure("'path':'*.csv','keys':['id']");
        Executables.write(folder.resolve("1.csv"), "id,v\n1.1,a\n1.10,a\n1.10,b\n3,a\n");
        Executables.write(folder.resolve("2.csv"), "id,v\n1.1,b\n");
        sync(store);
        Executables.write(folder.resolve("1.csv"), "id,v\n1.1,x\n1.10,a\n1.10,b\n3,x\n");
        sync(store);
        assertThat(store.rows("SELECT id || v || (_valid_to IS NULL) FROM e"))
                .containsExactlyInAnyOrder("1.1a0", "1.1b1", "1.10a0", "1.10b1", "3a0", "3x1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '>',
            quoteCharacter = '`',
            value = {
                "a.csv.gz > id,v~1,a~2,\" > x > fail",
                "a.csv.gz > id,v~1,a~2, > € > skip",
                "a.jsonl.gz > {}~{}~{\"v\":\" > x > skip",
                "a.json.gz > [{},~{},~{\"v\":[ > {}, > fail",
                "a.json.gz > [{},~{},~{\"v\":\" > x > fail"
            })
    void aRowOfAGigabyteMeetsTheLimitBeforeTheEndOfMemory(String name, String start, String filling, String onBadRow)
            throws IOException {
        byte[] part = RemoteSuite.gzip(filling.repeat(1 << 20));
        try (OutputStream out = Files.newOutputStream(folder.resolve(name))) {
            out.write(RemoteSuite.gzip(start.replace('~', '\n')));
            for (int i = 0; i < 1024; i++) {
                out.write(part);
            }
        }
        configure("'path':'" + name + "','on_bad_row':'" + onBadRow + "'");
        Executables.shell(folder, "SINGER_JAVA_OPTS=-Xmx256m tap-csv --config tap.json")
                .failedNaming(name, "line 3", "64 MiB");
    }

    @Test
    void theSharedFilesGiveTheirTableOrTheirCause() {
        Map<String, String> causes = Map.of(
                "two-tables.csv", "second table",
                "two-row-header.xlsx", "two rows",
                "bank-history.csv", "line 1 or line 6",
                "grand-total.csv", "a total",
                "wrapped.json", "'data'");
        causes.forEach((name, cause) -> {
            configure("'path':'" + Executables.shared("faults/" + name) + "'");
            Executables.shell(folder, "tap-csv --config tap.json").failedNaming(name, cause);
        });
        configure("'path':'" + Executables.shared("faults/footer.csv") + "'");
        assertThat(Executables.shell(folder, "tap-csv --config tap.json")
                        .succeeded()
                        .records())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void shardsDoubleNoRowOfALogOrOfACopy(boolean rotates) throws IOException {
        String name = IntStream.range(0, 100)
                .mapToObj(n -> "f" + n)
                .filter(stem -> owns(0, stem + ".csv") && owns(1, stem + ".1.csv") && owns(1, stem + " (1).csv"))
                .findFirst()
                .orElseThrow();
        List<CsvRuns> shards = List.of(new CsvRuns(folder, "--shard", "0/2"), new CsvRuns(folder, "--shard", "1/2"));
        shards.forEach(shard -> shard.entry.put("path", folder + "/*.csv"));
        Executables.write(folder.resolve(name + ".csv"), "n\n1\n2\n");
        assertThat(shards).flatMap(CsvRuns::sync).hasSize(2);
        if (rotates) {
            Executables.write(folder.resolve(name + ".1.csv"), "n\n1\n2\n3\n");
            Executables.write(folder.resolve(name + ".csv"), "n\n");
            shards.get(1).run().failedNaming(name + ".1.csv", "'on_move'");
        } else {
            Executables.write(folder.resolve(name + " (1).csv"), "n\n1\n2\n");
            assertThat(shards).flatMap(CsvRuns::sync).isEmpty();
        }
    }

    private static boolean owns(int shard, String name) {
        return new Shard(shard, 2).owns("e", StringNode.valueOf(name));
    }
}
