package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.json;
import static java.util.stream.Collectors.joining;

import dev.singer4j.csv.CsvTap;
import dev.singer4j.orders.OrdersTap;
import dev.singer4j.protocol.Json;
import dev.singer4j.rest.RestTap;
import dev.singer4j.tap.Tap;
import dev.singer4j.tapsql.SqlTap;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one of our taps reads in the kill drill. The second day adds rows and changes others, and rows with one cursor value
 * lie on both sides of checkpoints and of midnight.
 */
record DrillSource(String kind, String method, boolean nested, Path folder, MockApi api) {
    static final List<String> KINDS = List.of("csv", "rest", "sql", "orders-sim");
    private static final List<String> STREAMS = List.of("a", "b", "c");

    /** Enough to fill a pipe several times, so that the tap is still alive after the first commits. */
    private static final int ROWS_A_DAY = 240;

    Tap tap() {
        return switch (kind) {
            case "csv" -> new CsvTap();
            case "rest" -> new RestTap();
            case "sql" -> new SqlTap();
            default -> new OrdersTap();
        };
    }

    /** Whether a run after a complete one adds rows, as it does where a snapshot is appended. */
    boolean repeats() {
        return kind.equals("orders-sim") && !keyed();
    }

    /** Brings the source to this day, and returns the tap's settings. */
    ObjectNode on(int day) {
        List<ObjectNode> rows = IntStream.range(method.equals("replace") ? day * 50 : 0, day * ROWS_A_DAY)
                .mapToObj(this::row)
                .toList();
        String settings = switch (kind) {
            case "csv" -> files(rows);
            case "rest" -> endpoints(rows);
            case "sql" -> tables(rows);
            default ->
                "{'days':%d,'orders_per_day':400,'edits_per_day':40,'deletes_per_day':2,'drift':true,'page_size':200}"
                        .formatted(day * 2);
        };
        return ((ObjectNode) json(settings)).put("checkpoint_rows", 80);
    }

    private boolean keyed() {
        return !method.equals("append");
    }

    private String keys() {
        return keyed() ? "['id']" : "[]";
    }

    /** Without keys each row occurs twice, so that only counting can tell a repeat from a new one. */
    private ObjectNode row(int number) {
        int n = keyed() ? number : number / 2;
        ObjectNode row = Json.object()
                .put("id", n % (ROWS_A_DAY * 3 / 2))
                .put("at", n / 7)
                .put("note", ("note " + n + ".").repeat(60));
        if (nested) {
            row.putObject("owner").put("name", "owner " + n);
            ArrayNode items = row.putArray("items");
            for (int item = 0; item < n % 3; item++) {
                items.addObject()
                        .put("qty", n + item)
                        .putArray("tags")
                        .add("tag " + n)
                        .add("item " + item);
            }
        }
        return row;
    }

    private static String array(List<ObjectNode> rows) {
        return Json.text(Json.array().addAll(rows));
    }

    private static Stream<String> cells(List<ObjectNode> rows) {
        return rows.stream().map(row -> row.valueStream().map(Json::text).collect(joining(",")));
    }

    private String files(List<ObjectNode> rows) {
        Path file = Executables.write(
                folder.resolve(nested ? "rows.jsonl" : "rows.csv"),
                (nested ? rows.stream().map(Json::text) : Stream.concat(Stream.of("id,at,note"), cells(rows)))
                        .collect(joining("\n", "", "\n")));
        return STREAMS.stream()
                .map(stream -> "{'entity':'%s','path':'%s','keys':%s}".formatted(stream, file, keys()))
                .collect(joining(",", "{'files':[", "]}"));
    }

    /** A sorted stream, an unsorted one, and one whose partitions are read at the same time. */
    private String endpoints(List<ObjectNode> rows) {
        api.resetAll();
        api.serve("/a", array(rows));
        api.serve(
                "/b",
                array(rows.stream()
                        .sorted(Comparator.comparing(row -> row.get("id").asInt() % 11))
                        .toList()));
        api.serve("/shops", "[{'id':0},{'id':1},{'id':2},{'id':3}]");
        rows.stream()
                .collect(Collectors.groupingBy(row -> row.get("id").asInt() % 4))
                .forEach((shop, own) -> api.serve("/shops/" + shop, array(own)));
        return """
                {'client':{'base_url':'%s/'},'concurrency':2,'resource_defaults':{'primary_key':%s},'resources':[
                 {'name':'a','endpoint':{'incremental':{'cursor_path':'at','row_order':'asc'}}},
                 {'name':'b','endpoint':{'incremental':{'cursor_path':'at'}}},
                 {'name':'shops','selected':false},
                 {'name':'c','endpoint':{'path':'shops/{resources.shops.id}','incremental':{'cursor_path':'at'}}}]}""".formatted(api.base(), keys());
    }

    /** With keys, the last table has no cursor, and so is resumed by its key. */
    private String tables(List<ObjectNode> rows) {
        String url = "jdbc:sqlite:" + folder.resolve("source.db");
        String values = cells(rows).collect(joining("),(", "(", ")")).replace('"', '\'');
        new SourceDatabase(folder, url, url, () -> {})
                .execute(STREAMS.stream()
                        .flatMap(table -> Stream.of(
                                "DROP TABLE IF EXISTS " + table,
                                "CREATE TABLE " + table + " (id INTEGER" + (keyed() ? " PRIMARY KEY" : "")
                                        + ", at INTEGER, note TEXT)",
                                "INSERT OR REPLACE INTO " + table + " VALUES " + values))
                        .toArray(String[]::new));
        return STREAMS.stream()
                .limit(keyed() ? 2 : 3)
                .map(table -> "'" + table + "':{'replication_key':'at'}")
                .collect(joining(",", "{'url':'" + url + "','streams':{", "}}"));
    }
}
