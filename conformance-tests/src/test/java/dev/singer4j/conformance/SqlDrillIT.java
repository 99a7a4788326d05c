package dev.singer4j.conformance;

import static dev.singer4j.conformance.SourceDatabase.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The life of an incremental load, from a SQLite file into each database target. */
class SqlDrillIT {
    private static final String SETTINGS = "'streams': {'orders': {'replication_key': 'updated_at'}}";

    @TempDir
    Path folder;

    private static Result sync(SqlStore store) {
        return store.shell("tap-sql --config tap.json --state <($TARGET --print-state) | tee sent | $TARGET");
    }

    private long sentTo(SqlStore store) throws IOException {
        sync(store).succeeded();
        return new Result(0, Files.readString(folder.resolve("sent")), "").records();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void ordersChangeAndDrift(String target, @TempDir Path elsewhere) throws IOException {
        String url = "jdbc:sqlite:" + elsewhere.resolve("shop.db");
        try (SqlStore store = SqlStore.of(target, folder);
                SourceDatabase shop = new SourceDatabase(folder, url, url, () -> {})) {
            shop.configure(SETTINGS);
            shop.execute(
                    "CREATE TABLE orders (id INTEGER PRIMARY KEY, quantity INTEGER, updated_at TEXT)",
                    "INSERT INTO orders SELECT i, 1, datetime('2026-03-01', (i / 10) || ' minutes') FROM "
                            + numbers(1000));
            assertThat(sentTo(store)).isEqualTo(1000);

            shop.execute(
                    "UPDATE orders SET quantity = 2, updated_at = '2026-03-02 00:00:00' WHERE id <= 50",
                    "INSERT INTO orders SELECT 1000 + i, 1, '2026-03-02 00:00:00' FROM " + numbers(100));
            assertThat(sentTo(store)).isEqualTo(150);
            assertThat(store.value("SELECT count(*), sum(quantity) FROM orders"))
                    .isEqualTo("1100|1150");
            assertThat(sentTo(store)).isZero();

            shop.execute(
                    "ALTER TABLE orders ADD gst_rate REAL",
                    "INSERT INTO orders VALUES (1101, 1, '2026-03-03 00:00:00', 0.18)");
            assertThat(sentTo(store)).isEqualTo(1);
            assertThat(store.value("SELECT id, gst_rate FROM orders WHERE gst_rate IS NOT NULL"))
                    .isEqualTo("1101|0.18");

            shop.execute("INSERT INTO orders VALUES (1102, '12 pcs', '2026-03-04 00:00:00', NULL)");
            assertThat(sentTo(store)).isEqualTo(1);
            assertThat(store.value("SELECT quantity, quantity__v_text FROM orders WHERE id = 1102"))
                    .isEqualTo("null|12 pcs");

            shop.execute(
                    "ALTER TABLE orders ADD channel TEXT",
                    "INSERT INTO orders VALUES (1103, 3, '2026-03-05 00:00:00', NULL, 'app')");
            store.configure("{'schema_contract': {'columns': 'freeze'}}");
            Result frozen = sync(store);
            assertThat(frozen.exit()).isEqualTo(1);
            assertThat(frozen.err()).containsPattern("ERROR target-.*channel");
            assertThat(store.value("SELECT count(*) FROM orders")).isEqualTo("1102");

            store.configure("{'schema_contract': {'columns': 'discard_value'}}");
            assertThat(sentTo(store)).isEqualTo(1);
            assertThat(store.value("SELECT quantity FROM orders WHERE id = 1103"))
                    .isEqualTo("3");
            assertThat(store.columns("orders")).doesNotContain("channel");

            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.filter(
                                path -> !path.getFileName().toString().matches("test\\.(db|duckdb)"))
                        .toList()) {
                    Files.delete(file);
                }
            }
            shop.configure(SETTINGS);
            shop.execute("INSERT INTO orders VALUES (1104, 1, '2026-03-06 00:00:00', NULL, NULL)");
            assertThat(sentTo(store)).isEqualTo(1);
            assertThat(store.value("SELECT count(*) FROM orders WHERE id > 0")).isEqualTo("1104");
        }
    }
}
