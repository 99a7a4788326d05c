package dev.singer4j.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class OrdersTapIT {
    @TempDir
    Path folder;

    private Result run(String config, String flags) {
        Executables.write(folder.resolve("tap.json"), config.replace('\'', '"'));
        return Executables.shell(folder, "tap-orders-sim --config tap.json " + flags);
    }

    private static List<JsonNode> records(Result result) {
        return result.succeeded().lines().stream()
                .filter(message -> message.has("record"))
                .map(message -> message.get("record"))
                .toList();
    }

    @Test
    void faultsChangeNoRecord() {
        Result faulty = run(
                "{'page_size':25,'faults':{'rate_limit_every':3,'server_error_every':8,'cut_body_every':5,'token_expires_after':4}}",
                "");
        assertThat(faulty.err()).contains("429", "503", "unexpected end of stream");
        assertThat(records(faulty)).hasSize(180).isEqualTo(records(run("{}", "")));
        assertThat(records(run("{'seed':2}", ""))).isNotEqualTo(records(faulty));
    }

    @Test
    void dailySyncsEndAsOneFullSyncDoes() throws IOException {
        SqliteStore daily = new SqliteStore(folder);
        SqliteStore once = new SqliteStore(Files.createDirectory(folder.resolve("once")));
        String sync =
                "tap-orders-sim -c <(echo '{\"days\": %d, \"drift\": true, \"deletes_per_day\": 2}') -s <($TARGET --print-state) | $TARGET";
        List.of(2, 3, 6).forEach(days -> daily.shell(sync.formatted(days)).succeeded());
        once.shell(sync.formatted(6)).succeeded();
        for (String query : List.of(
                "SELECT order_id, updated_at, amount_cents, amount_cents__v_text, channel, product_id, qty FROM orders JOIN orders__items ON _parent_id = order_id ORDER BY 1, _position",
                "SELECT id, tier FROM customers WHERE _sdc_deleted_at IS NULL ORDER BY id")) {
            assertThat(daily.rows(query)).isNotEmpty().isEqualTo(once.rows(query));
        }
        assertThat(daily.value("SELECT count(_sdc_deleted_at) FROM customers")).isEqualTo("8");
    }

    @Test
    void anOrderEditedOnTheBookmarksDateIsSentAgain() {
        SqliteStore store = new SqliteStore(folder);
        String sync =
                "tap-orders-sim -c <(echo '{\"orders_file\": \"orders.jsonl\"}') -s <($TARGET --print-state) | $TARGET";
        String orders =
                "{'order_id':1,'updated_at':'2026-03-02','items':[%s]}\n{'order_id':2,'updated_at':'2026-03-02','items':[{'qty':2}]}\n"
                        .replace('\'', '"');
        Executables.write(folder.resolve("orders.jsonl"), orders.formatted("{\"qty\":1}"));
        store.shell(sync).succeeded();
        Executables.write(folder.resolve("orders.jsonl"), orders.formatted(""));
        assertThat(store.shell(sync).succeeded().err()).contains("Sent 1 record ");
        assertThat(store.rows("SELECT _parent_id FROM orders__items")).containsExactly("2");
    }

    @Test
    void theShopCanBeServedAlone() throws IOException {
        Executables.write(folder.resolve("shop.json"), "{\"days\": 1}");
        Process shop = Executables.command(
                        folder, Executables.BIN.resolve("tap-orders-sim").toString(), "serve", "--config", "shop.json")
                .start();
        try {
            String url = shop.inputReader(UTF_8).readLine();
            assertThat(records(run("{'api_url':'" + url + "'}", ""))).hasSize(100);
            assertThat(run("{'api_url':'" + url + "','token':'hush-hush'}", "--debug")
                            .err())
                    .contains("401")
                    .doesNotContain("hush");
        } finally {
            shop.destroy();
        }
    }

    @Test
    void aFailedStateCommandOrAClosedPipeFailsTheTap() {
        assertThat(run("{}", "--state <(false)")
                        .failedNaming("state file", "empty")
                        .out())
                .isEmpty();
        run("{'days':100}", "| head -c 1").failedNaming("stdout");
    }
}
