package dev.singer4j.conformance;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.singer4j.check.Launch;
import dev.singer4j.check.ReadBack;
import dev.singer4j.check.TapCheck;
import dev.singer4j.check.TargetCheck;
import dev.singer4j.check.junit.TapConformance;
import dev.singer4j.check.junit.TargetConformance;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;

/** Every connector of this project passes singer-check's rules, warnings included. */
class OwnConnectorsIT {
    private static Launch launch(String executable, Path scratch, String config) {
        return Launch.of(Executables.BIN.resolve(executable).toString())
                .in(scratch)
                .withConfig(Executables.write(scratch.resolve("config.json"), Json.text(Messages.json(config))));
    }

    private static TargetCheck check(Store store, ReadBack readBack) {
        return new TargetCheck(
                        Launch.of(Executables.BIN.resolve(store.executable()).toString())
                                .withConfig(store.config()))
                .readBack(readBack);
    }

    @Nested
    class OrdersTap extends TapConformance {
        private Process shop;

        @Override
        protected TapCheck tap(Path scratch) throws IOException {
            shop = Executables.command(
                            scratch, Executables.BIN.resolve("tap-orders-sim").toString(), "serve")
                    .start();
            return new TapCheck(launch(
                            "tap-orders-sim",
                            scratch,
                            "{'api_url': '" + shop.inputReader().readLine() + "', 'token': '"
                                    + dev.singer4j.orders.shop.Shop.TOKEN
                                    + "', 'page_size': 40, 'checkpoint_rows': 30}"))
                    .proxySetting("api_url");
        }

        @AfterEach
        void stopShop() {
            shop.destroy();
        }
    }

    @Nested
    class CsvTap extends TapConformance {
        @Override
        protected TapCheck tap(Path scratch) {
            String rows = IntStream.range(0, 5000)
                    .mapToObj(i -> i + ",2026-03-01T10:00:00Z,1." + i + ",same")
                    .collect(joining("\n", "id,at,amount,note\n", "\n"));
            Executables.write(scratch.resolve("rows.csv"), rows);
            return new TapCheck(
                    launch(
                            "tap-csv",
                            scratch,
                            "{'checkpoint_rows': 1000, 'files': [{'entity': 'keyless', 'path': 'rows.csv'}, {'entity': 'keyed', 'path': 'rows.csv', 'keys': ['id']}]}"));
        }
    }

    @Nested
    class JsonlTarget extends TargetConformance {
        @Override
        protected TargetCheck target(Path scratch) {
            JsonlStore store = new JsonlStore(scratch);
            return check(store, ReadBack.folder(store.out()));
        }
    }

    @Nested
    class SqliteTarget extends TargetConformance {
        @Override
        protected TargetCheck target(Path scratch) {
            SqliteStore store = new SqliteStore(scratch);
            return check(store, ReadBack.jdbc("jdbc:sqlite:" + store.file()));
        }
    }

    @Nested
    class DuckDbTarget extends TargetConformance {
        @Override
        protected TargetCheck target(Path scratch) {
            DuckDbStore store = new DuckDbStore(scratch);
            return check(store, ReadBack.jdbc("jdbc:duckdb:" + store.file()));
        }
    }

    @Nested
    class PostgresTarget extends TargetConformance {
        @Override
        protected TargetCheck target(Path scratch) {
            assumeTrue(System.getenv(PostgresStore.VARIABLE) != null, PostgresStore.VARIABLE + " is not set");
            PostgresStore store = new PostgresStore(scratch);
            return check(store, ReadBack.jdbc(store.jdbcUrl()));
        }
    }
}
