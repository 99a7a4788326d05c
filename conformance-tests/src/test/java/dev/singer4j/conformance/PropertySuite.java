package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.END;
import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.ours;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.snapshot;
import static dev.singer4j.conformance.Messages.state;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Seeded random records and histories, checked against what the tables give back. */
abstract class PropertySuite extends Suite<SqlStore> {
    private static final List<String> NAMES =
            List.of("a", "A", "b", "a__b", "a b", "value", "list", "_position", "名", "a__v_text");
    private static final List<String> SCALARS = List.of(
            "null",
            "true",
            "false",
            "0",
            "-7",
            "1.0",
            "2.5",
            "0.1",
            "1e-7",
            "9007199254740993",
            "18446744073709551617",
            "0.12345678901234567890123",
            "''",
            "'007'",
            "'null'",
            "'é\\n\\\\'",
            "'a\\u0000'",
            "'\\ud800'",
            "'2026-03-01'",
            "'2026-03-01T10:00:00.25+00:00'",
            "'2026-03-01T10:00:00'");

    PropertySuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    private static JsonNode value(Random random, int depth, int names) {
        int kind = depth == 0 ? 0 : random.nextInt(4);
        if (kind < 2) {
            return json(SCALARS.get(random.nextInt(SCALARS.size())));
        }
        return kind == 2
                ? object(random, depth - 1, names)
                : Json.array()
                        .addAll(Stream.generate(() -> value(random, depth - 1, names))
                                .limit(random.nextInt(4))
                                .toList());
    }

    private static ObjectNode object(Random random, int depth, int names) {
        ObjectNode object = Json.object();
        for (int left = random.nextInt(4); left > 0; left--) {
            object.set(NAMES.get(random.nextInt(names)), value(random, depth, names));
        }
        return object;
    }

    private static String lines(List<ObjectNode> records) {
        return records.stream().map(Messages::record).collect(joining("\n"));
    }

    private void assertStored(List<? extends JsonNode> expected, UnaryOperator<JsonNode> view, String when) {
        Rebuilder rebuilder = new Rebuilder(store);
        assertThat(rebuilder.records().stream()
                        .map(view)
                        .map(Rebuilder::canonical)
                        .map(Json::text))
                .as(when)
                .containsExactlyInAnyOrderElementsOf(expected.stream()
                        .map(Rebuilder::canonical)
                        .map(Json::text)
                        .toList());
        assertThat(rebuilder.orphans()).as(when).isZero();
    }

    @ParameterizedTest
    @CsvSource({"1, true, 500", "2, false, 500", "3, true, 2", "4, false, 1"})
    void randomNestedRecordsCanBeRebuiltFromTheTables(long seed, boolean keyed, int maxNesting) {
        Random random = new Random(seed);
        List<ObjectNode> records = IntStream.range(0, 60)
                .mapToObj(id -> object(random, 3, NAMES.size()).put("id", id))
                .toList();
        String schema = keyed ? schema("id:integer", "id") : schema("");
        store.configure("{'max_nesting':" + maxNesting + "}");
        store.load(schema, lines(records.subList(0, 30)));
        store.load(schema, lines(records.subList(30, 60)));
        assertStored(records, record -> record, "seed " + seed);
    }

    @ParameterizedTest
    @CsvSource({
        "merge, false, 1",
        "merge, true, 2",
        "append, false, 3",
        "replace, false, 4",
        "replace, true, 5",
        "scd2, false, 6",
        "scd2, true, 7"
    })
    void randomHistoriesMatchTheModel(String method, boolean hardDelete, long seed) {
        Random random = new Random(seed);
        HistoryModel model = new HistoryModel(method, hardDelete);
        List<ObjectNode> bodies = new ArrayList<>();
        store.configure("{'load_method':'" + method + "','hard_delete':" + hardDelete + "}");
        store.load(ours(schema("id:integer", "id")), END);
        for (int run = 0; run < 14; run++) {
            bodies.add(object(random, 2, 4));
            List<ObjectNode> records = Stream.generate(() -> random.nextInt(6) == 0
                            ? Json.object().put("id", random.nextInt(6)).put("_sdc_deleted_at", "2026-03-01T00:00:00Z")
                            : bodies.get(Math.max(0, bodies.size() - 1 - random.nextInt(3)))
                                    .deepCopy()
                                    .put("id", random.nextInt(6)))
                    .limit(random.nextInt(9))
                    .toList();
            boolean isSnapshot = random.nextInt(3) == 0;
            String schema = isSnapshot ? snapshot(schema("id:integer", "id")) : ours(schema("id:integer", "id"));
            int checkpoint = random.nextInt(records.size() + 1);
            String covered = String.join(
                    "\n",
                    schema,
                    lines(records.subList(0, checkpoint)),
                    state("{'run':" + run + "}"),
                    lines(records.subList(checkpoint, records.size())));
            if (random.nextInt(3) > 0) {
                store.load(covered, END);
                model.play(records, isSnapshot);
            } else if (!store.tryLoad(covered)
                    .failedNaming("stopped early")
                    .out()
                    .isEmpty()) {
                model.play(records.subList(0, checkpoint), false);
            }
            assertHistory(model, method, "seed " + seed + ", run " + run);
        }
    }

    private void assertHistory(HistoryModel model, String method, String when) {
        // Rebuilt records come in the order of this same query.
        Iterator<Map<String, String>> rows = store.query("SELECT * FROM t").iterator();
        assertStored(
                model.rows,
                record -> {
                    boolean gone = rows.next().get(method.equals("scd2") ? "_valid_to" : "_sdc_deleted_at") != null;
                    ObjectNode row = ((ObjectNode) record).without("_sdc_deleted_at");
                    return gone ? row.put(HistoryModel.GONE, true) : row;
                },
                when);
    }
}
