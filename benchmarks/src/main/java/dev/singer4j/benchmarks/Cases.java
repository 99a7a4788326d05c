package dev.singer4j.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What is timed. Each case starts from an empty folder {@code out} and an empty PostgreSQL schema. */
final class Cases {
    /**
     * @param setUp runs first, untimed
     * @param count prints the numbers of rows stored, or is empty where they are not counted
     */
    record Case(String name, String setUp, String command, String count, long expectedRows) {}

    static final String YARDSTICK = "yardstick";

    private static final String POSTGRES = "psql -qAtX \"$SINGER_TEST_POSTGRES\"";
    private static final String FLAT_COLUMNS =
            "account bigint, amount numeric, active boolean, created_at timestamptz, name text, email text, city text, status text, note text";

    private final Path data;
    private final int records;
    private final Map<String, Callable<Case>> byName = new LinkedHashMap<>();

    Cases(Path data, int records) {
        this.data = data;
        this.records = records;
        byName.put(YARDSTICK, this::yardstick);
        List<String> databases = System.getenv("SINGER_TEST_POSTGRES") == null
                ? List.of("sqlite", "duckdb")
                : List.of("sqlite", "duckdb", "postgres");
        Arrays.stream(Workload.values()).forEach(workload -> load("jsonl-" + workload.label(), "jsonl", workload, ""));
        load("jsonl-validated", "jsonl", Workload.FLAT, ", \"validate_records\": true");
        load("jsonl-gzip", "jsonl", Workload.FLAT, ", \"compression\": \"gzip\"");
        for (String database : databases) {
            for (Workload workload : Workload.values()) {
                load(database + "-" + workload.label(), database, workload, "");
            }
            String history = ", \"load_method\": \"scd2\"";
            load(database + "-scd2", database, Workload.FLAT, history);
            load(database + "-append", database, Workload.FLAT, ", \"load_method\": \"append\"");
            load(database + "-validated", database, Workload.FLAT, ", \"validate_records\": true");
            load(
                    database + "-contract",
                    database,
                    Workload.FLAT,
                    ", \"on_bad_record\": \"quarantine\", \"schema_contract\": {\"columns\": \"freeze\", \"data_type\": \"freeze\"}");
            reload(database + "-reload", database, Workload.FLAT, "");
            reload(database + "-reload-nested", database, Workload.NESTED, "");
            reload(database + "-reload-many-streams", database, Workload.MANY_STREAMS, "");
            reload(database + "-reload-text-keys", database, Workload.TEXT_KEYS, "");
            reload(database + "-reload-dedup-sort", database, Workload.FLAT, ", \"dedup_sort\": \"created_at\"");
            reload(
                    database + "-reload-merge-key",
                    database,
                    Workload.FLAT,
                    ", \"merge_key\": [\"account\"], \"trust_end_of_input\": true");
            reload(database + "-reload-scd2", database, Workload.FLAT, history);
            reload(
                    database + "-replace",
                    database,
                    Workload.FLAT,
                    ", \"load_method\": \"replace\", \"trust_end_of_input\": true");
            byName.put(
                    database + "-merge-1000",
                    () -> after(
                            loading("", database, Workload.FLAT, ""),
                            database + "-merge-1000",
                            database,
                            Workload.changes(data, records)));
        }
        if (databases.contains("postgres")) {
            byName.put("postgres-copy", this::copy);
            byName.put("postgres-copy-reload", this::copyAgain);
            byName.put("sql-postgres-flat", () -> SqlCases.postgres(copy()));
        }
        byName.put("sql-sqlite-flat", () -> SqlCases.sqlite(yardstick()));
        byName.put("pipe-orders", this::pipe);
        read("csv-flat", () -> Tables.flat(data, records), records);
        read("csv-gzip", () -> Tables.gzipped(Tables.flat(data, records)), records);
        read("csv-large-text", () -> Tables.largeText(data, records), Workload.LARGE_TEXT.count(records));
        read("csv-jsonl", () -> Tables.jsonLines(data, records), records);
        read("csv-continental", () -> Tables.continental(data, records), records);
        read("csv-500-columns", () -> Tables.wide(data, records / 50), records / 50);
        read("csv-small-files", () -> Tables.smallFiles(data, records / 100), records / 100L * Tables.SMALL_FILE_ROWS);
        read("csv-xlsx", () -> Tables.workbook(data, records / 10), records / 10);
        pipeCsv("pipe-csv-flat", records);
        pipeCsv("pipe-csv-100-rows", 100);
        new RunnerCases(byName, data, records).add();
        new PeerCases(byName, data, records).add();
    }

    List<Case> matching(Pattern names) throws Exception {
        List<Case> cases = new ArrayList<>();
        for (Map.Entry<String, Callable<Case>> entry : byName.entrySet()) {
            if (entry.getKey().equals(YARDSTICK)
                    || names.matcher(entry.getKey()).matches()) {
                cases.add(entry.getValue().call());
            }
        }
        return cases;
    }

    private Case yardstick() throws IOException {
        String table =
                "CREATE TABLE events (id INTEGER PRIMARY KEY, account INTEGER, amount REAL, active TEXT, created_at TEXT, name TEXT, email TEXT, city TEXT, status TEXT, note TEXT)";
        return new Case(
                YARDSTICK,
                "",
                "sqlite3 out/db.db '" + table + "' '.import --csv --skip 1 " + Tables.flat(data, records) + " events'",
                count("sqlite"),
                records);
    }

    private Case copy() throws IOException {
        return new Case(
                "postgres-copy",
                emptySchema() + " -c 'CREATE SCHEMA bench' -c 'CREATE TABLE bench.events (id bigint PRIMARY KEY, "
                        + FLAT_COLUMNS + ")'",
                POSTGRES + " -c \"\\copy bench.events FROM '" + Tables.flat(data, records) + "' CSV HEADER\"",
                count("postgres"),
                records);
    }

    /** PostgreSQL's own quickest way to overwrite every row. */
    private Case copyAgain() throws IOException {
        Case first = copy();
        String assignments = Arrays.stream(FLAT_COLUMNS.split(", "))
                .map(column -> column.replaceFirst("(\\w+) .*", "$1 = excluded.$1"))
                .collect(Collectors.joining(", "));
        return new Case(
                "postgres-copy-reload",
                first.setUp() + "; " + first.command() + " -c CHECKPOINT",
                POSTGRES + " -c 'CREATE TEMP TABLE stage (LIKE bench.events)' -c \"\\copy stage FROM '"
                        + Tables.flat(data, records) + "' CSV HEADER\""
                        + " -c 'INSERT INTO bench.events SELECT * FROM stage ON CONFLICT (id) DO UPDATE SET "
                        + assignments + "'",
                first.count(),
                records);
    }

    private Case pipe() {
        String tap = "{\"days\": 100, \"orders_per_day\": " + Math.max(1, records / 100) + ", \"page_size\": 1000}";
        return new Case(
                "pipe-orders",
                configure("sqlite", "") + "; echo '" + tap + "' >tap.json",
                "tap-orders-sim --config tap.json | target-sqlite --config config.json",
                "sqlite3 out/db.db 'SELECT count(*) FROM orders'",
                Math.max(1, records / 100) * 100L);
    }

    static String configureTap(Path path) {
        return "echo '{\"files\": [{\"entity\": \"events\", \"keys\": [\"id\"], \"path\": \"" + path
                + "\"}]}' >tap.json";
    }

    private void read(String name, Callable<Path> input, long rows) {
        byName.put(name, () -> reading(name, configureTap(input.call()), "tap-csv", rows));
    }

    /** A tap alone. Its output is counted in a second, untimed run. */
    static Case reading(String name, String setUp, String tap, long rows) {
        String command = tap + " --config tap.json";
        return new Case(name, setUp, command + " >/dev/null", command + " | grep -c '^{\"type\":\"RECORD\"'", rows);
    }

    private void pipeCsv(String name, int rows) {
        byName.put(
                name,
                () -> new Case(
                        name,
                        configure("sqlite", "") + "; " + configureTap(Tables.flat(data, rows)),
                        "tap-csv --config tap.json | target-sqlite --config config.json",
                        count("sqlite"),
                        rows));
    }

    private void load(String name, String target, Workload workload, String settings) {
        byName.put(name, () -> loading(name, target, workload, settings));
    }

    private Case loading(String name, String target, Workload workload, String settings) throws IOException {
        return new Case(
                name,
                configure(target, settings),
                command(target, workload.singer(data, records)),
                workload == Workload.MANY_STREAMS ? "" : count(target),
                workload.count(records));
    }

    private void reload(String name, String target, Workload workload, String settings) {
        byName.put(
                name,
                () -> after(loading(name, target, workload, settings), name, target, workload.singer(data, records)));
    }

    /** A load into the table that another has filled. */
    private static Case after(Case first, String name, String target, Path input) {
        return new Case(
                name,
                first.setUp() + "; " + first.command()
                        + (target.equals("postgres") ? "; " + POSTGRES + " -c CHECKPOINT" : ""),
                command(target, input),
                first.count(),
                first.expectedRows());
    }

    private static String command(String target, Path input) {
        return "target-" + target + " --config config.json <'" + input + "'";
    }

    static String configure(String target, String settings) {
        String own = switch (target) {
            case "jsonl" -> "\"destination_path\": \"out\"";
            case "sqlite" -> "\"database\": \"out/db.db\"";
            case "duckdb" -> "\"path\": \"out/db.duckdb\"";
            default -> "\"default_target_schema\": \"bench\", \"url\": \"'\"$SINGER_TEST_POSTGRES\"'\"";
        };
        return "echo '{" + own + settings + "}' >config.json" + (target.equals("postgres") ? "; " + emptySchema() : "");
    }

    private static String emptySchema() {
        return POSTGRES + " -c 'DROP SCHEMA IF EXISTS bench CASCADE' -c CHECKPOINT";
    }

    static String count(String target) {
        return switch (target) {
            case "jsonl" -> "zcat -f out/events* | wc -l";
            case "sqlite" -> "sqlite3 out/db.db 'SELECT count(*) FROM events'";
            case "postgres" -> POSTGRES + " -c 'SELECT count(*) FROM bench.events'";
            default -> RunnerCases.JAVA + DuckDbCount.class.getName() + " out/db.duckdb";
        };
    }
}
