package dev.singer4j.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/** The cases of the peers whose executables environment variables name. */
final class PeerCases {
    private static final Map<String, String> TARGET_CONFIGS = Map.of(
            "sqlite", "\"database\": \"out/db.db\", \"batch_size\": 10000",
            "jsonl", "\"destination_path\": \"out\"",
            "duckdb", "\"path\": \"out/db.duckdb\", \"default_target_schema\": \"bench\"");

    private final Map<String, Callable<Cases.Case>> byName;
    private final Path data;
    private final int records;

    PeerCases(Map<String, Callable<Cases.Case>> byName, Path data, int records) {
        this.byName = byName;
        this.data = data;
        this.records = records;
    }

    void add() {
        for (String kind : List.of("jsonl", "sqlite", "duckdb")) {
            peer("TARGET_" + kind)
                    .ifPresent(target -> add(
                            "peer-" + kind + "-flat",
                            () -> configure(kind),
                            () -> target + " --config config.json <'" + Workload.FLAT.singer(data, records) + "'",
                            Cases.count(kind),
                            records));
        }
        peer("TAP_CSV").ifPresent(tap -> {
            add(
                    "peer-csv-flat",
                    () -> Cases.configureTap(Tables.flat(data, records)),
                    () -> tap + " --config tap.json >/dev/null",
                    "",
                    records);
            peer("TARGET_SQLITE").ifPresent(target -> {
                pipe("peer-pipe-csv-flat", tap, target, records);
                pipe("peer-csv-100-rows", tap, target, 100);
            });
        });
        peer("DLT_PYTHON").ifPresent(python -> {
            dlt("peer-dlt-sqlite-nested", python, "sqlite", () -> Workload.NESTED.singer(data, records));
            dlt("peer-dlt-duckdb-nested", python, "duckdb", () -> Workload.NESTED.singer(data, records));
            dlt("peer-dlt-csv-duckdb", python, "duckdb", () -> Tables.flat(data, records));
        });
    }

    private static Optional<String> peer(String name) {
        return Optional.ofNullable(System.getenv("PEER_" + name.toUpperCase(Locale.ROOT)));
    }

    private static String configure(String kind) {
        return "echo '{" + TARGET_CONFIGS.get(kind) + "}' >config.json";
    }

    private void pipe(String name, String tap, String target, int rows) {
        add(
                name,
                () -> configure("sqlite") + "; " + Cases.configureTap(Tables.flat(data, rows)),
                () -> tap + " --config tap.json | " + target + " --config config.json",
                Cases.count("sqlite"),
                rows);
    }

    private void dlt(String name, String python, String kind, Callable<Path> input) {
        Path script = Path.of(System.getProperty("singer4j.root"), "benchmarks/load_with_dlt.py");
        add(
                name,
                () -> "",
                () -> python + " '" + script + "' " + kind + " '" + input.call() + "'",
                Cases.count(kind),
                records);
    }

    private void add(String name, Callable<String> setUp, Callable<String> command, String count, int rows) {
        byName.put(name, () -> new Cases.Case(name, setUp.call(), command.call(), count, rows));
    }
}
