package dev.singer4j.benchmarks;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.MessageWriter;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.schema.FieldType;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A generated input. Each is written once for a given size, and is the same every time. */
enum Workload {
    /** Ten fields: two integers, a decimal, a boolean, a timestamp and five texts, some quoted or not ASCII. */
    FLAT,
    /** An order with a two-level customer and one to three items. */
    NESTED,
    /** The flat records under random text keys. */
    TEXT_KEYS,
    /** The flat records under random integer keys. */
    RANDOM_KEYS,
    /** The flat records without a SCHEMA, so that they are inferred and appended. */
    NO_SCHEMA,
    /** The flat records, spread over 200 streams in turn. */
    MANY_STREAMS,
    /** The flat records, with a STATE after each. */
    MANY_STATES,
    /** The flat records without any STATE. */
    NO_STATE,
    /** 300 fields a record. */
    WIDE(30),
    /** A flat record with a text of some 50 kB. */
    LARGE_TEXT(200),
    /** Objects twelve deep, and lists four deep. */
    DEEP(4);

    private static final int STATE_EVERY = 10_000;
    private static final int STREAMS = 200;
    private static final int WIDTH = 300;
    static final List<String> CITIES =
            List.of("Austin", "Berlin", "São Paulo", "Zürich", "Lagos", "Pune", "東京", "Seoul");
    static final List<String> STATUSES = List.of("new", "paid", "shipped", "returned");
    static final List<String> NOTES =
            List.of("leave at door", "ring, then wait", "say \"hello\"", "fragile", "no note today");
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    /** How many flat records take as many bytes as one of these. */
    private final int weight;

    Workload() {
        this(1);
    }

    Workload(int weight) {
        this.weight = weight;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    int count(int flatRecords) {
        return Math.max(1, flatRecords / weight);
    }

    Path singer(Path folder, int records) throws IOException {
        return generate(
                folder.resolve(name().toLowerCase(Locale.ROOT) + "-" + records + ".singer"),
                out -> write(out, IntStream.rangeClosed(1, count(records))));
    }

    /** 1,000 flat records with new values, whose keys are spread over a table of the given size. */
    static Path changes(Path folder, int records) throws IOException {
        return generate(
                folder.resolve("changes-" + records + ".singer"),
                out -> FLAT.write(
                        out,
                        new SplittableRandom(7).ints(1, records + 1).distinct().limit(1000)));
    }

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    static Path generate(Path file, Content content) throws IOException {
        if (Files.notExists(file)) {
            Path draft = file.resolveSibling("draft");
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
                content.writeTo(out);
            }
            Files.move(draft, file);
        }
        return file;
    }

    private void write(OutputStream out, IntStream ids) {
        MessageWriter writer = new MessageWriter(out);
        SplittableRandom random = new SplittableRandom(1);
        List<String> streams = this == MANY_STREAMS
                ? IntStream.range(0, STREAMS).mapToObj(n -> "events_" + n).toList()
                : List.of("events");
        ObjectNode schema =
                FieldType.NULL.widen(record(1, new SplittableRandom(1))).toSchema();
        if (this != NO_SCHEMA) {
            streams.forEach(stream ->
                    writer.accept(new SchemaMessage(stream, schema, List.of("id"), List.of(), Optional.empty())));
        }
        ids.forEach(id -> {
            writer.accept(new RecordMessage(streams.get(id % streams.size()), record(id, random)));
            if (this == MANY_STATES || (this != NO_STATE && id % (STATE_EVERY / weight) == 0)) {
                writer.accept(new StateMessage(
                        Json.parse("{\"bookmarks\":{\"events\":{\"id\":" + id + "}}}"), List.of(), false));
            }
        });
        writer.flush();
    }

    ObjectNode record(int id, SplittableRandom random) {
        return switch (this) {
            case NESTED -> nested(id, random);
            case TEXT_KEYS -> flat(id, random).put("id", new UUID(random.nextLong(), random.nextLong()).toString());
            case RANDOM_KEYS -> flat(id, random).put("id", random.nextLong());
            case LARGE_TEXT -> flat(id, random).put("note", prose(random));
            case DEEP -> branch(id, 12, random).set("parts", parts(4, random));
            case WIDE -> wide(id, WIDTH, random);
            default -> flat(id, random);
        };
    }

    static ObjectNode flat(int id, SplittableRandom random) {
        return Json.object()
                .put("id", id)
                .put("account", random.nextInt(100_000))
                .put("amount", BigDecimal.valueOf(random.nextInt(100_000), 2))
                .put("active", random.nextBoolean())
                .put("created_at", START.plusSeconds(id * 7L).toString())
                .put("name", "Name " + random.nextInt(100_000))
                .put("email", "u" + id + "@example.com")
                .put("city", pick(CITIES, random))
                .put("status", pick(STATUSES, random))
                .put("note", pick(NOTES, random));
    }

    private static ObjectNode nested(int id, SplittableRandom random) {
        ObjectNode order = Json.object()
                .put("id", id)
                .put("updated_at", START.plusSeconds(id * 7L).toString())
                .put("amount_cents", random.nextInt(100_000));
        order.putObject("customer")
                .put("id", "C" + random.nextInt(100_000))
                .putObject("address")
                .put("city", pick(CITIES, random));
        ArrayNode items = order.putArray("items");
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            items.addObject().put("product_id", "P" + random.nextInt(10_000)).put("qty", 1 + random.nextInt(9));
        }
        return order;
    }

    private static String prose(SplittableRandom random) {
        StringBuilder text = new StringBuilder();
        while (text.length() < 45_000) {
            text.append(pick(NOTES, random))
                    .append(' ')
                    .append(Long.toString(random.nextLong(), 36))
                    .append(" in ")
                    .append(pick(CITIES, random))
                    .append(".\n");
        }
        return text.toString();
    }

    private static ObjectNode branch(int id, int depth, SplittableRandom random) {
        ObjectNode node = Json.object().put("id", id).put("city", pick(CITIES, random));
        return depth == 0 ? node : node.set("in", branch(random.nextInt(1000), depth - 1, random));
    }

    private static ArrayNode parts(int depth, SplittableRandom random) {
        ArrayNode parts = Json.object().arrayNode();
        for (int left = 1 + random.nextInt(2); left > 0; left--) {
            ObjectNode part =
                    parts.addObject().put("sku", "P" + random.nextInt(10_000)).put("qty", random.nextInt(9));
            if (depth > 1) {
                part.set("parts", parts(depth - 1, random));
            }
        }
        return parts;
    }

    static ObjectNode wide(int id, int width, SplittableRandom random) {
        ObjectNode record = Json.object().put("id", id);
        for (int group = 0; record.size() < width; group++) {
            String suffix = "_" + group;
            flat(id, random).forEachEntry((name, value) -> record.set(name + suffix, value));
        }
        return record;
    }

    static String pick(List<String> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
