package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class CsvTapIT {
    @TempDir
    Path folder;

    private void configure(Object path, String settings) {
        Executables.write(
                folder.resolve("tap.json"),
                ("{'files':[{'entity':'e','path':'" + path + "'" + settings + "}]}").replace('\'', '"'));
    }

    private Result read(String sharedFile, String settings) {
        configure(Executables.shared(sharedFile), settings);
        return Executables.shell(folder, "tap-csv --config tap.json");
    }

    private static List<JsonNode> records(Result result) {
        return result.succeeded().lines().stream()
                .filter(message -> message.has("record"))
                .map(message -> message.get("record"))
                .toList();
    }

    private static Result sync(Store store) {
        return store.shell("tap-csv --config tap.json --state <($TARGET --print-state) | $TARGET")
                .succeeded();
    }

    @Test
    void oneAppendedRowAddsOneLine() throws IOException {
        JsonlStore store = new JsonlStore(folder);
        Path file = Executables.write(folder.resolve("données.csv"), "n,item\n" + "1,bolt\n".repeat(120));
        Executables.write(
                folder.resolve("files.json"), "[{\"entity\": \"e\", \"path\": \"données.csv\", \"keys\": []}]");
        Executables.write(folder.resolve("tap.json"), "{\"csv_files_definition\": \"files.json\"}");
        sync(store);
        Files.writeString(file, "1,bolt\n", StandardOpenOption.APPEND);
        sync(store);
        sync(store);
        assertThat(store.contents("e")).hasSize(121).containsOnly("{\"n\":1,\"item\":\"bolt\"}");
    }

    @Test
    void aRewriteReplacesTheTableOnceAndLaterRowsAreAppendedAgain() {
        SqliteStore store = new SqliteStore(folder);
        configure("a.csv", ",'on_rewrite':'replace'");
        for (String rows : List.of("1\n2\n", "1\n3\n")) {
            Executables.write(folder.resolve("a.csv"), "n\n" + rows);
            sync(store);
        }
        Executables.write(folder.resolve("a.csv"), "n\n1\n3\n4\n");
        assertThat(sync(store).err()).contains("Sent 1 record ");
        assertThat(store.rows("SELECT n FROM e ORDER BY n")).containsExactly("1", "3", "4");
    }

    @Test
    void aLocalRunLoadsNoRemoteLibrary() throws IOException {
        Executables.write(folder.resolve("a.csv"), "n\n" + "1\n".repeat(100));
        configure("a.csv", "");
        Executables.shell(folder, "SINGER_JAVA_OPTS=-Xlog:class+load:file=classes tap-csv --config tap.json")
                .succeeded();
        assertThat(Files.readString(folder.resolve("classes")))
                .contains("csv.LocalStore")
                .doesNotContain("com.jcraft", "software.amazon", "okhttp3", "csv.RemoteStore");
    }

    @Test
    void theSharedCasesGiveTheirResults() {
        assertThat(records(read("cases/bom.csv", "")).get(0).propertyNames()).containsExactly("id", "item");
        read("cases/cp1252.csv", "").failedNaming("cp1252.csv", "line 3", "'encoding'");
        assertThat(records(read("cases/cp1252.csv", ",'encoding':'windows-1252'")))
                .map(record -> record.get("item").asString())
                .containsExactly("plain", "crème brûlée", "5 € tart");
        read("cases/ragged-rows.csv", "").failedNaming("ragged-rows.csv", "line 3");
        read("cases/unclosed-quote.csv", "").failedNaming("unclosed-quote.csv", "line 3");
        assertThat(records(read("cases/header-only.csv", ""))).isEmpty();
        assertThat(records(read("cases/zero-bytes.csv", ",'keys':['id']"))).isEmpty();
        assertThat(records(read("cases/blank-lines.csv", ""))).hasSize(2);
        assertThat(records(read("cases/null-lookalikes.csv", "")))
                .map(record -> record.get("code").stringValue())
                .containsExactly("NA", "null", "N/A", "NaN", "None");
        assertThat(records(read("cases/null-lookalikes.csv", ",'null_values':['NA','None']")))
                .filteredOn(record -> record.get("code").isNull())
                .hasSize(2);
    }

    @Test
    void csvSpectrumIsReadAsExpected() throws IOException {
        String[] names =
                Executables.shared("public/csv-spectrum").toFile().list((parent, name) -> name.endsWith(".csv"));
        assertThat(names).isNotEmpty();
        for (String name : names) {
            JsonNode expected = Json.parse(
                    Files.readAllBytes(Executables.shared("public/csv-spectrum/" + name.replace(".csv", ".json"))));
            assertThat(records(read("public/csv-spectrum/" + name, ",'infer_types':false")))
                    .as(name)
                    .containsExactlyElementsOf(expected);
        }
    }
}
