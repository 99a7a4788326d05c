package dev.singer4j.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The cases of singer, the library, tap-rest and singer-check. */
final class RunnerCases {
    /** Starts a class of this module with none of the launchers' flags. */
    static final String JAVA = "java -cp '" + System.getProperty("java.class.path") + "' ";

    private static final String LOADED = "singer runs --json | sed -n 's/.*\"loaded\" : \\([0-9]*\\).*/\\1/p'";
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
        for (Workload workload : Workload.values()) {
            runCommand("run-sqlite-" + workload.label(), workload);
            if (Library.WORKLOADS.contains(workload)) {
                library("library-sqlite-" + workload.label(), "sqlite", workload.name(), workload.count(records));
            }
        }
        for (String target : List.of("sqlite", "duckdb")) {
            library("library-" + target + "-records", target, "records", records);
            library("library-" + target + "-maps", target, "maps", records);
        }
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
                        LOADED,
                        rows));
    }

    /** Another project's tap, played by {@code cat}. */
    private void runCommand(String name, Workload workload) {
        byName.put(
                name,
                () -> new Cases.Case(
                        name,
                        project("sqlite", "./tap", "")
                                + "; echo {} >tap.json; printf '#!/bin/sh\\ncase $* in *--discover*) exit 2;; esac\\nexec cat \"%s\"' '"
                                + workload.singer(data, records) + "' >tap; chmod +x tap",
                        "singer run",
                        LOADED,
                        workload.count(records)));
    }

    private void library(String name, String target, String rows, int count) {
        byName.put(
                name,
                () -> new Cases.Case(
                        name,
                        "",
                        JAVA + Library.class.getName() + " " + target + " " + rows + " " + count,
                        Cases.count(target),
                        count));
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
}
