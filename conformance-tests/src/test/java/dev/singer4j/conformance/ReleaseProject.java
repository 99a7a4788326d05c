package dev.singer4j.conformance;

import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;

import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** The project whose first day the release loaded, with its sources. {@code release-0.1/README.md} describes it. */
final class ReleaseProject implements AutoCloseable {
    static final Path FIXTURES = Executables.ROOT.resolve("conformance-tests/src/test/resources/release-0.1");
    static final boolean HAS_POSTGRES = System.getenv(PostgresStore.VARIABLE) != null;

    /** What a PostgreSQL fixture calls its schema. */
    static final String SCHEMA = "released";

    static final String PLAIN = "feed shop files api orders" + (HAS_POSTGRES ? " billing" : "");
    static final String SHARING = "north south";
    static final String CUT = "cut_file cut_table cut_cursor cut_shop cut_api";
    static final String RUN_SHARDS =
            "for i in 0 1; do singer run shard_files shard_tables shard_api --shard $i/2; done";
    static final String RUN_FOLDER = "singer run --file folder.yml";

    private final Store store;
    private final Path bin;
    private final MockApi api = new MockApi();
    private final SourceDatabase shop;
    private final SourceDatabase billing;

    ReleaseProject(Store store, Path bin) throws IOException {
        this.store = store;
        this.bin = bin;
        shop = SourceDatabase.of("sqlite", store.folder);
        billing = SourceDatabase.of(HAS_POSTGRES ? "postgresql" : "sqlite", store.folder);
        copy("project");
        Path file = store.folder.resolve("singer.yml");
        String location = Json.text(store.location());
        Files.writeString(
                file,
                Files.readString(file)
                        .replace("TARGET", store.executable())
                        .replace("LOCATION", location.substring(1, location.length() - 1)));
    }

    private void copy(String folder) {
        Executables.shell(store.folder, "cp -R '" + FIXTURES.resolve(folder) + "/.' .")
                .succeeded();
    }

    /** Changes the sources to those of a day, from those of the day before. */
    void begin(int day) throws IOException {
        copy("day" + day);
        shop.execute(statements("source.sql"));
        if (HAS_POSTGRES) {
            billing.execute(statements("billing.sql"));
        }
        writeWorkbook(day + 1);
        api.resetAll();
        try (Stream<Path> answers = Files.list(store.folder.resolve("api"))) {
            for (Path answer : answers.toList()) {
                String path = "/v1/" + answer.getFileName().toString().replace(".json", "");
                api.stubFor(get(urlPathEqualTo(path)).willReturn(okJson(Files.readString(answer))));
            }
        }
        for (String valid : day == 1 ? List.of("first-token", "second-token") : List.of("second-token")) {
            api.stubFor(post("/v1/token")
                    .withRequestBody(containing("refresh_token=" + valid))
                    .willReturn(MockApi.body("{'access_token':'for-today','refresh_token':'second-token'}")));
        }
    }

    private String[] statements(String file) throws IOException {
        return Files.readString(store.folder.resolve(file)).split(";\n");
    }

    private void writeWorkbook(int rows) throws IOException {
        try (OutputStream out = Files.newOutputStream(store.folder.resolve("inbox/sheet.xlsx"));
                Workbook workbook = new Workbook(out, "test", "1.0")) {
            Worksheet sheet = workbook.newWorksheet("Sheet");
            List<String> names = List.of("name", "price", "day", "paid");
            names.forEach(name -> sheet.value(0, names.indexOf(name), name));
            for (int row = 1; row <= rows; row++) {
                sheet.value(row, 0, "row " + row);
                sheet.value(row, 1, row + 0.25);
                sheet.value(row, 2, LocalDate.of(2026, 3, row));
                sheet.style(row, 2).format("dd.mm.yyyy").set();
                sheet.value(row, 3, row == 1);
            }
        }
    }

    /** Runs these lines until one fails. In them, {@code target NAME} loads a pipe under that pipeline's state. */
    Result run(String... lines) {
        return store.shell("set -e; export PATH='" + bin + "':$PATH XDG_STATE_HOME=$PWD/tokens API=" + api.base()
                + " BILLING='" + billing.url() + "'\n"
                + "target() { $TARGET --config <(echo \"{\\\"state_id\\\": \\\"$1\\\"}\") \"${@:2}\"; }\n"
                + String.join("\n", lines));
    }

    @Override
    public void close() {
        api.close();
        billing.close();
    }
}
