package dev.singer4j.conformance;

import static dev.singer4j.conformance.ReleaseProject.CUT;
import static dev.singer4j.conformance.ReleaseProject.FIXTURES;
import static dev.singer4j.conformance.ReleaseProject.HAS_POSTGRES;
import static dev.singer4j.conformance.ReleaseProject.PLAIN;
import static dev.singer4j.conformance.ReleaseProject.RUN_FOLDER;
import static dev.singer4j.conformance.ReleaseProject.RUN_SHARDS;
import static dev.singer4j.conformance.ReleaseProject.SHARING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.singer4j.protocol.Json;
import dev.singer4j.sql.SqlTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Goes on from what the release stored, over sources that have changed since. */
class ReleaseUpgradeIT {
    private static final Pattern FRACTION = Pattern.compile("(?<=^|\\|)-?\\d+\\.\\d+(?=$|\\|)");
    private static final Set<String> BILLING = Set.of("invoices", "invoices__tags", "fees", "payments", "refunds");

    /** Tables that keep the owners, key or variant columns that the release gave them, which new ones would not get. */
    private static final Set<String> GRANDFATHERED = Set.of("users", "members", "ledger");

    @TempDir
    Path upgraded;

    @TempDir
    Path unbroken;

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void aDatabaseGoesOnAsIfOneVersionHadLoadedItAll(String kind) throws IOException {
        try (SqlStore store = SqlStore.of(kind, upgraded);
                ReleaseProject project = restored(kind, store)) {
            assertThat(Stream.of("cut_long", "parts", "cut_sales", "cut_orders", "cut_clicks")
                            .map(table -> store.value("SELECT count(*) FROM " + table)))
                    .as("rows before the runs broke off")
                    .containsExactly("12", "2", "3", "2", "2");
            String sales = "SELECT item, _load_id FROM sales WHERE item < 'e'";
            List<String> appended = store.rows(sales);

            project.run(
                            "tap-csv --config cut_file.yml --state <(target cut_file --print-state) | target cut_file",
                            "singer run " + String.join(" ", PLAIN, SHARING, CUT))
                    .succeeded();
            project.run(RUN_SHARDS).succeeded();
            assertHasExpectedRows(store);

            project.run("singer run " + String.join(" ", PLAIN, SHARING, CUT)).succeeded();
            assertHasExpectedRows(store);
            assertThat(store.rows(sales)).containsExactlyInAnyOrderElementsOf(appended);
            assertThat(Json.parse(project.run("singer status --json " + PLAIN + " " + SHARING)
                                    .out())
                            .valueStream()
                            .flatMap(pipeline -> pipeline.get("notices").valueStream())
                            .map(notice -> notice.get("stream").asString() + " "
                                    + notice.get("kind").asString()))
                    .containsExactly("visits rejected_records");
            assertThat(project.run("singer runs feed").succeeded().out().lines())
                    .filteredOn(line -> line.contains("succeeded"))
                    .hasSize(3);

            Map<String, List<String>> actual = rowsByTable(store);
            Map<String, List<String>> expected = unbrokenHistory(kind);
            assertThat(actual.keySet()).isEqualTo(expected.keySet());
            assertSoftly(softly -> expected.forEach((table, rows) ->
                    softly.assertThat(actual.get(table)).as(table).isEqualTo(rows)));

            store.configure("{'streams':{'visits':{'load_method':'merge','on_bad_record':'quarantine'}}}");
            project.run("target feed --replay-rejects").succeeded();
            assertThat(store.rows("SELECT record FROM _singer_rejects")).containsExactly("{\"page\":\"nameless\"}");
        }
    }

    @Test
    void aFolderAndAnotherProjectsTargetGoOn() throws IOException {
        JsonlStore store = new JsonlStore(upgraded);
        try (ReleaseProject project = restored("jsonl", store)) {
            project.run(RUN_FOLDER, RUN_FOLDER).succeeded();
        }
        assertThat(field(store.contents("log"), "what")).isEqualTo("a b b c d e f g");
        assertThat(field(store.contents("clicks"), "page")).isEqualTo("a b c d e e f g");
        assertThat(field(store.contents("tickets"), "id")).isEqualTo("1 2 3 4 1");
        assertThat(field(Files.readAllLines(upgraded.resolve("outside.jsonl")), "item"))
                .isEqualTo("a b c d d e f");
        assertThat(Files.readAllLines(upgraded.resolve("outside-tokens.txt"))).containsOnly("second-of-the-target");

        JsonlStore other = new JsonlStore(unbroken);
        loadBothDays(other, RUN_FOLDER);
        assertThat(store.everything()).isEqualTo(other.everything());
    }

    private static String field(List<String> lines, String name) {
        return String.join(
                " ",
                lines.stream()
                        .map(line -> Json.parse(line).get(name).asString())
                        .toList());
    }

    /** The project on its second day, with what the release stored on the first. */
    private static ReleaseProject restored(String kind, Store store) throws IOException {
        store.shell("tar -xzf '" + FIXTURES.resolve(kind + ".tar.gz") + "'").succeeded();
        if (store instanceof PostgresStore postgres) {
            postgres.execute(
                    Files.readString(store.folder.resolve("dump.sql")).replace(ReleaseProject.SCHEMA, postgres.schema));
        }
        ReleaseProject project = new ReleaseProject(store, Executables.BIN);
        project.begin(1);
        project.begin(2);
        return project;
    }

    private Map<String, List<String>> unbrokenHistory(String kind) throws IOException {
        try (SqlStore store = SqlStore.of(kind, unbroken)) {
            loadBothDays(store, "singer run " + PLAIN + " " + CUT, RUN_SHARDS);
            return rowsByTable(store);
        }
    }

    private static void loadBothDays(Store store, String... commands) throws IOException {
        try (ReleaseProject project = new ReleaseProject(store, Executables.BIN)) {
            for (int day = 1; day <= 2; day++) {
                project.begin(day);
                for (String command : commands) {
                    project.run(command).succeeded();
                }
            }
        }
    }

    /** Each block of the file is a query, and its rows in any order. */
    private static void assertHasExpectedRows(SqlStore store) throws IOException {
        String[] blocks = Files.readString(FIXTURES.resolve("expected.txt")).split("\n\n", -1);
        assertSoftly(softly -> {
            for (String block : blocks) {
                List<String> lines = block.lines().toList();
                if (isLoaded(lines.get(0).replaceFirst(".* FROM (\\w+).*", "$1"))) {
                    softly.assertThat(store.rows(lines.get(0)).stream().map(ReleaseUpgradeIT::plainNumbers))
                            .as(lines.get(0))
                            .containsExactlyInAnyOrderElementsOf(lines.subList(1, lines.size()));
                }
            }
        });
    }

    private static boolean isLoaded(String table) {
        return HAS_POSTGRES || !BILLING.contains(table);
    }

    /** Every row as its values by column name, without ids and times of loading. */
    private static Map<String, List<String>> rowsByTable(SqlStore store) {
        Map<String, List<String>> tables = new TreeMap<>();
        for (String table : store.tables()) {
            if (isLoaded(table) && !GRANDFATHERED.contains(table)) {
                tables.put(
                        table,
                        store.query("SELECT * FROM " + SqlTable.quote(table)).stream()
                                .map(ReleaseUpgradeIT::comparable)
                                .sorted()
                                .toList());
            }
        }
        return tables;
    }

    private static String comparable(Map<String, String> row) {
        Map<String, String> values = new TreeMap<>(row);
        values.values().removeIf(Objects::isNull);
        values.replaceAll((column, value) -> column.matches("_valid_to|_sdc_deleted_at") ? "set" : plainNumbers(value));
        values.keySet().removeIf(column -> column.matches("_(?!position|valid_to|sdc_deleted_at).*"));
        return values.toString();
    }

    /** A decimal may be stored as a text, with zeros at its end. */
    private static String plainNumbers(String values) {
        return FRACTION.matcher(values)
                .replaceAll(number ->
                        new BigDecimal(number.group()).stripTrailingZeros().toPlainString());
    }
}
