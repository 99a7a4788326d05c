package dev.singer4j.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** What tap-csv does on every kind of server. All requests pass through a proxy. */
abstract class RemoteSuite {
    private static final int MANY_ROWS = 30_000;

    @TempDir
    Path folder;

    CuttingProxy proxy;
    CsvRuns tap;

    abstract int serverPort();

    /** The URL of this test's own folder, with a closing slash. */
    abstract String root();

    abstract void logIn(ObjectNode entry) throws IOException;

    abstract void put(String name, byte[] bytes) throws IOException;

    abstract void move(String from, String to) throws IOException;

    @BeforeEach
    void connect() throws IOException {
        proxy = new CuttingProxy(serverPort());
        tap = reader();
    }

    CsvRuns reader(String... flags) throws IOException {
        CsvRuns runs = new CsvRuns(folder, flags);
        logIn(runs.entry.put("path", root()));
        return runs;
    }

    @AfterEach
    void disconnect() throws IOException {
        proxy.close();
    }

    void put(String name, String text) {
        try {
            put(name, text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> rows(String word) {
        return IntStream.range(0, MANY_ROWS)
                .mapToObj(n -> n + "," + word.repeat(10))
                .toList();
    }

    static String table(List<String> rows) {
        return "n,word\n" + String.join("\n", rows) + "\n";
    }

    static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static byte[] workbook(int value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var book = new org.dhatim.fastexcel.Workbook(bytes, "test", "1.0")) {
            var sheet = book.newWorksheet("Sheet");
            sheet.value(0, 0, "n");
            sheet.value(1, 0, value);
        }
        return bytes.toByteArray();
    }

    @Test
    void foldersGlobsAndFormatsAreReadAsLocalOnesAre() throws IOException {
        put("part10.csv", "n\n2\n");
        put("part2.csv.gz", gzip("n\n1\n"));
        put("sub/book.xlsx", workbook(3));
        put("sub/ré sumé+%20&=*.csv", "n\n4\n");
        put("sub/ré sumé+%20&=x.csv", "n\n5\n");
        put("sub/zero.csv", "");
        put(".hidden/a.csv", "n\n6\n");
        put("notes.txt", "n\n7\n");
        Map<String, String> expected = Map.of(
                "", "12345",
                "sub", "345",
                "sub/", "345",
                "*.csv", "2",
                "part?.*", "1",
                "**/*.csv", "245",
                "*/*.{xlsx,txt}", "3",
                "sub/ré sumé+*x.csv", "5",
                "sub/ré sumé+%20&=*.csv", "4",
                "notes.txt", "7");
        expected.forEach((path, values) -> {
            tap.state = Json.object();
            tap.entry.put("path", root() + path);
            assertThat(String.join("", tap.sync())).as(path).isEqualTo(values);
        });
        tap.state = Json.object();
        tap.entry.put("path", root() + "su");
        tap.run().failedNaming(root() + "su", "matches no file");
    }

    @Test
    void aListingOfOverAThousandFilesIsReadToItsEnd() {
        IntStream.range(0, 1100).parallel().forEach(n -> put("f" + n + ".csv", "n\n" + n + "\n"));
        assertThat(tap.sync())
                .isEqualTo(IntStream.range(0, 1100).mapToObj(String::valueOf).toList());
        put("z.csv", "n\n-1\n");
        assertThat(tap.sync()).containsExactly("-1");
    }

    @Test
    void aFileIsDownloadedOnceForEachChange() {
        String text = table(rows("old"));
        put("a.csv", text);
        assertThat(tap.sync()).isEqualTo(rows("old"));
        assertThat(proxy.bytesBack.getAndSet(0)).isBetween((long) text.length(), text.length() * 11L / 10);
        assertThat(tap.sync()).isEmpty();
        assertThat(proxy.bytesBack.getAndSet(0)).isLessThan(20_000);
        put("a.csv", text + "-1,more\n");
        assertThat(tap.sync()).containsExactly("-1,more");
        assertThat(proxy.bytesBack.get()).isLessThan(text.length() * 11L / 10);
        put("a.csv", text + "-1,more\n");
        assertThat(tap.sync()).isEmpty();
        put("a.csv", text + "-1,else\n");
        tap.run().failedNaming(root() + "a.csv", "rewritten");
    }

    @Test
    void aCutDownloadGoesOnWhereItStopped() {
        String text = table(rows("old"));
        put("a.csv", text);
        proxy.cutAfter(text.length() / 3, () -> {});
        assertThat(tap.sync()).isEqualTo(rows("old"));
        assertThat(proxy.cuts.get()).isGreaterThanOrEqualTo(3);
    }

    /** The new file is as long as the old one, longer or shorter. */
    @ParameterizedTest
    @ValueSource(strings = {"new", "newer", "n"})
    void aFileThatIsReplacedDuringACutIsNotMixed(String word) {
        put("a.csv", table(rows("old")));
        proxy.cutAfter(700_000, () -> {
            put("a.csv", table(rows(word)));
            proxy.mend();
        });
        assertThat(tap.sync()).isEqualTo(rows(word));
        assertThat(tap.sync()).isEmpty();
    }

    @Test
    void aServerThatStaysAwayFailsTheRunAndTheNextOneLoadsEachRowOnce() {
        SqliteStore store = new SqliteStore(folder);
        String load = "tap-csv --config " + tap.config().getFileName() + " --state <($TARGET --print-state)";
        put("a.csv", table(rows("old")));
        proxy.cutAfter(500_000, () -> proxy.cutAfter(0, () -> {}));
        Result cut = tap.run().failedNaming(root() + "a.csv", "6 tries");
        assertThat(cut.out()).doesNotContain("RECORD", "a.csv");
        proxy.mend();
        store.shell(load + " | $TARGET && " + load + " | $TARGET").succeeded();
        assertThat(store.rows("SELECT count(*) || ' ' || count(DISTINCT n) FROM e"))
                .containsExactly(MANY_ROWS + " " + MANY_ROWS);
    }

    @Test
    void aKillInMidDownloadLeavesNoFile() throws Exception {
        put("a.csv", table(rows("old")));
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        ProcessBuilder command = Executables.command(
                        folder,
                        Executables.BIN.resolve("tap-csv").toString(),
                        "--config",
                        tap.config().toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        command.environment().put("TMPDIR", temporary.toString());
        CompletableFuture<Process> process = new CompletableFuture<>();
        proxy.cutAfter(700_000, () -> process.join().destroyForcibly());
        process.complete(command.start());
        assertThat(Executables.exitOf(process.join())).isEqualTo(137);
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aFileThatIsMovedToAnotherShardIsRefusedByBoth() throws IOException {
        List<CsvRuns> shards = List.of(reader("--shard", "0/2"), reader("--shard", "1/2"));
        put(CsvShardsIT.nameIn(0), "n\n1\n");
        assertThat(shards).map(CsvRuns::sync).containsExactly(List.of("1"), List.of());
        move(CsvShardsIT.nameIn(0), CsvShardsIT.nameIn(1));
        shards.forEach(shard -> shard.run().failedNaming(CsvShardsIT.nameIn(0), CsvShardsIT.nameIn(1), "doubled"));
    }
}
