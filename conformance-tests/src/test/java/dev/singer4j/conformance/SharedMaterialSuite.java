package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** The shared lab, cases and public streams, through the real executables. */
abstract class SharedMaterialSuite extends Suite<SqlStore> {
    SharedMaterialSuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    private Result load(String file) {
        return store.shell("$TARGET <" + Executables.shared(file + ".singer"));
    }

    private Result sync(String file, String token) {
        Executables.write(
                store.folder.resolve("tap.json"),
                "{\"token\":\"" + token + "\",\"orders_file\":\"" + Executables.shared("lab/" + file + ".jsonl")
                        + "\"}");
        return store.shell("tap-orders-sim --config tap.json --state <($TARGET --print-state) | $TARGET");
    }

    private void step(String file, int sent, String totals, String bookmark) {
        assertThat(sync(file, "secret-token").succeeded().err()).contains("Sent " + sent + " records");
        assertThat(store.value("SELECT count(*), (SELECT count(*) FROM orders__items), sum(amount_cents) FROM orders"))
                .isEqualTo(totals);
        assertThat(store.state().at("/bookmarks/orders/replication_key_value").asString())
                .isEqualTo(bookmark);
    }

    @Test
    void theOrdersLab() {
        step("day3", 120, "120|233|597904", "2026-03-03");
        step("day3", 0, "120|233|597904", "2026-03-03");
        step("day4", 45, "160|322|805124", "2026-03-04");
        assertThat(
                        store.rows(
                                "SELECT order_id, customer__id, customer__address__city FROM orders WHERE order_id IN (10, 11) ORDER BY 1"))
                .containsExactly("10|C7|Austin", "11|C52|Berlin");
        assertThat(store.rows("SELECT _position, product_id, qty FROM orders__items WHERE _parent_id = 10 ORDER BY 1"))
                .containsExactly("0|P5|3", "1|P2|3", "2|P6|3");

        assertThat(sync("drift", "secret-token").succeeded().err())
                .contains("Sent 3 records", "column channel", "column amount_cents__v_text");
        String drifted =
                "SELECT amount_cents, amount_cents__v_text, channel FROM orders WHERE order_id <= 4 ORDER BY order_id";
        assertThat(store.rows(drifted))
                .containsExactly("null|69.11|app", "null|84.61|app", "null|27.81|app", "2907|null|null");

        JsonNode state = store.state();
        List<String> orders = store.rows("SELECT * FROM orders ORDER BY order_id");
        Result refused = sync("drift", "not-the-token");
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.err()).contains("ERROR tap-orders-sim", "401").doesNotContain("not-the-token");
        assertThat(store.state()).isEqualTo(state);
        assertThat(store.rows("SELECT * FROM orders ORDER BY order_id")).isEqualTo(orders);
    }

    @Test
    void appendingTheLabTwiceDoublesNothing() {
        store.configure("{'load_method':'append'}");
        step("day4", 160, "160|322|805124", "2026-03-04");
        step("day4", 0, "160|322|805124", "2026-03-04");
    }

    static Stream<Arguments> cases() {
        return Stream.of(
                Arguments.of("repeated-key", "id, v", List.of("1|new", "2|only")),
                Arguments.of("multipleof", "id, v", List.of("1|0.07", "2|19.99")),
                Arguments.of("multipleof-tiny", "id, v", List.of("1|4200", "2|73.25")),
                Arguments.of(
                        "big-integers",
                        "id, v",
                        List.of("1|3000000001", "2|9007199254740993", "3|9223372036854775807")),
                Arguments.of("falsy-key", "id, k, v", List.of("0|a|zero", "1||blank")),
                Arguments.of(
                        "mixed-newlines",
                        "id, a, v",
                        List.of("1|one\ntwo\n|x", "2|one\r\ntwo|cr\ronly", "3|q\"uo,te\\|it's")),
                Arguments.of("all-key-columns", "a, b", List.of("1|7", "1|8", "2|7")),
                Arguments.of(
                        "zero-date",
                        "id, v, v__v_text",
                        List.of("1|2024-03-01T10:00:00+00:00|null", "2|null|0000-00-00 00:00:00")),
                Arguments.of("typeless-property", "id, v", List.of("1|kept", "2|also kept")),
                Arguments.of("anyof-integer", "id, v + 1", List.of("1|13")),
                Arguments.of("undeclared-field", "id, v", List.of("1|not in schema")),
                Arguments.of("punctuation-collision", "cost, cost_2", List.of("40|7")),
                Arguments.of("activate-version", "id, _sdc_deleted_at IS NULL", List.of("1|1", "2|0", "3|1")),
                Arguments.of("schema-change", "id, \"order\"", List.of("1|null", "2|5")),
                Arguments.of("record-after-state", "id, v", List.of("1|a", "2|b")),
                Arguments.of("no-state", "id, v", List.of("1|a")));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void eachCaseGivesItsRowsAlsoWhenLoadedAgainWithValidation(String name, String columns, List<String> expected) {
        for (String settings : List.of("{}", "{'validate_records':true}")) {
            store.configure(settings);
            assertThat(load("cases/" + name).succeeded().lines()).hasSize(name.equals("record-after-state") ? 1 : 0);
            assertThat(store.rows("SELECT " + columns + " FROM parts ORDER BY 1, 2"))
                    .isEqualTo(expected);
        }
    }

    @Test
    void theCasesWithAwkwardValues() {
        load("cases/nan").succeeded();
        assertThat(store.rows("SELECT * FROM parts ORDER BY id"))
                .satisfiesExactly(
                        row -> assertThat(row).contains("1.5"),
                        row -> assertThat(row).contains("NaN"),
                        row -> assertThat(row).contains("Infinity"));
        load("cases/nul-char").succeeded();
        assertThat(store.value("SELECT * FROM parts WHERE id = 1")).containsAnyOf("left\0right", "left\\u0000right");
    }

    @Test
    void theCasesThatFail() {
        load("cases/null-key").failedNaming("'parts'", "'id'", "line 3");
        assertThat(load("cases/state-ahead-of-data").failedNaming("line 8").lines())
                .containsExactly(store.state());
        assertThat(store.rows("SELECT v FROM parts UNION ALL SELECT v FROM bins"))
                .containsExactly("a", "bin");
    }

    @Test
    void everyMeltanoStreamLoadsButTheOneWithoutItsKey() throws IOException {
        loadMeltanoStreams(store);
        assertThat(store.rows("SELECT id, metric FROM test_duplicate_records ORDER BY id"))
                .containsExactly("1|100", "2|20");
        assertThat(
                        store.value(
                                "SELECT (SELECT count(*) FROM test_no_pk), (SELECT count(*) FROM test_record_before_schema), (SELECT count(*) FROM test_array_data__fruits)"))
                .isEqualTo("8|2|10");
    }

    static void loadMeltanoStreams(Store into) throws IOException {
        try (Stream<Path> files = Files.list(Executables.shared("public/meltano-sdk"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".singer"))
                    .sorted()
                    .toList()) {
                Result result = into.shell("$TARGET <" + file);
                if (file.endsWith("record_missing_key_property.singer")) {
                    result.failedNaming("'id'", "line 2");
                } else {
                    result.succeeded();
                }
            }
        }
    }
}
