package dev.singer4j.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The cases of singer, tap-rest and singer-check, and those of the peers that environment variables name. */
final class RunnerCases {
    private static final String CHILDREN =
            "\"resources\": [{\"name\": \"parents\", \"selected\": false}, {\"name\": \"events\", \"primary_key\": \"id\","
                    + " \"endpoint\": {\"path\": \"children/{resources.parents.id}\", \"incremental\": {\"cursor_path\": \"at\"}}}]";

    private final Map<String, Callable<Cases.Case>> byName;
    private final Path data;
    private final int records;
    private @Nullable ApiServer api;

    RunnerCases(Map<String, Callable<Cases.Case>> byName, Path data, int records) {
        this.byName = byName;
        this.data = data;
        this.records = records;
    }

    void add() {
        byName.put(
                "check-flat",
                () -> new Cases.Case(
                        "check-flat",
                        "",
                        "singer-check stream '" + Workload.FLAT.singer(data, records) + "'",
                        "",
                        records));
        run("run-csv-duckdb", "duckdb", records, "");
        run("run-csv-sqlite", "sqlite", records, "");
        run("run-csv-100-rows", "sqlite", 100, "");
        run(
                "run-csv-mapped",
                "sqlite",
                records,
                ", stream_map_config: {hash_key: a-secret-key}, stream_maps: {events: {email: hmac_sha256(email), note: null, __filter__: id >= 0}}");
        rest(
                "rest-flat",
                "\"resources\": [{\"name\": \"events\", \"primary_key\": \"id\", \"endpoint\": {\"incremental\": {\"cursor_path\": \"id\", \"row_order\": \"asc\"}}}]",
                records);
        rest(
                "rest-unsorted",
                "\"resources\": [{\"name\": \"events\", \"endpoint\": {\"incremental\": {\"cursor_path\": \"created_at\"}}}, {\"name\": \"none\", \"endpoint\": {\"path\": \"parents\"}}]",
                records + ApiServer.PARENTS);
        for (int threads : List.of(1, 8)) {
            rest(
                    "rest-parents-" + threads,
                    "\"concurrency\": " + threads + ", " + CHILDREN,
                    ApiServer.PARENTS * ApiServer.CHILDREN);
        }
        List.of(1, 2, 4, 8).forEach(this::shards);
        peers();
    }

    private static String project(String target, String tap, String more) {
        return Cases.configure(target, "") + "; rm -rf .singer; echo 'pipelines: {p: {tap: " + tap
                + ", tap_config: tap.json, target: target-" + target + ", target_config: config.json" + more
                + "}}' >singer.yml";
    }

    private void run(String name, String target, int rows, String more) {
        byName.put(
                name,
                () -> new Cases.Case(
                        name,
                        project(target, "tap-csv", more) + "; " + Cases.configureTap(Tables.flat(data, rows)),
                        "singer run",
                        "singer runs --json | sed -n 's/.*\"loaded\" : \\([0-9]*\\).*/\\1/p'",
                        rows));
    }

    private String restConfig(String settings) throws IOException {
        if (api == null) {
            api = new ApiServer(Workload.FLAT.singer(data, records));
        }
        return "echo '{\"client\": {\"base_url\": \"" + api.url() + "\"}, " + settings + "}' >tap.json";
    }

    private void rest(String name, String settings, int rows) {
        byName.put(name, () -> Cases.reading(name, restConfig(settings), "tap-rest", rows));
    }

    private void shards(int count) {
        String target = System.getenv("SINGER_TEST_POSTGRES") == null ? "sqlite" : "postgres";
        byName.put(
                "shards-" + count,
                () -> new Cases.Case(
                        "shards-" + count,
                        project(target, "tap-rest", "") + "; " + restConfig(CHILDREN),
                        "seq 0 " + (count - 1) + " | xargs -P " + count + " -I I singer run --shard I/" + count,
                        Cases.count(target),
                        ApiServer.PARENTS * ApiServer.CHILDREN));
    }

    private void peers() {
        Optional<String> tap = Optional.ofNullable(System.getenv("PEER_TAP_CSV"));
        Map<String, String> configs = Map.of(
                "sqlite",
                "\"database\": \"out/db.db\", \"batch_size\": 10000",
                "jsonl",
                "\"destination_path\": \"out\"",
                "duckdb",
                "\"path\": \"out/db.duckdb\", \"default_target_schema\": \"bench\"");
        new TreeMap<>(configs)
                .forEach((kind, config) -> Optional.ofNullable(
                                System.getenv("PEER_TARGET_" + kind.toUpperCase(Locale.ROOT)))
                        .ifPresent(peer -> {
                            String setUp = "echo '{" + config + "}' >config.json";
                            String name = "peer-" + kind + "-flat";
                            byName.put(
                                    name,
                                    () -> new Cases.Case(
                                            name,
                                            setUp,
                                            peer + " --config config.json <'" + Workload.FLAT.singer(data, records)
                                                    + "'",
                                            Cases.count(kind),
                                            records));
                            if (kind.equals("sqlite") && tap.isPresent()) {
                                byName.put(
                                        "peer-csv-100-rows",
                                        () -> new Cases.Case(
                                                "peer-csv-100-rows",
                                                setUp + "; " + Cases.configureTap(Tables.flat(data, 100)),
                                                tap.get() + " --config tap.json | " + peer + " --config config.json",
                                                Cases.count(kind),
                                                100));
                            }
                        }));
        tap.ifPresent(peer -> byName.put(
                "peer-csv-flat",
                () -> new Cases.Case(
                        "peer-csv-flat",
                        Cases.configureTap(Tables.flat(data, records)),
                        peer + " --config tap.json >/dev/null",
                        "",
                        records)));
    }
}
