package dev.singer4j.benchmarks;

import dev.singer4j.duckdb.DuckDbTarget;
import dev.singer4j.pipeline.Pipeline;
import dev.singer4j.sqlite.SqliteTarget;
import dev.singer4j.tap.StreamDefinition;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A program that makes rows and loads them with {@link Pipeline#load}. Arguments: the target, the kind of rows, and their number. */
final class Library {
    /** The others differ only in their messages. */
    static final Set<Workload> WORKLOADS = Set.of(
            Workload.FLAT, Workload.NESTED, Workload.TEXT_KEYS, Workload.WIDE, Workload.LARGE_TEXT, Workload.DEEP);

    record Event(
            long id,
            int account,
            BigDecimal amount,
            boolean active,
            Instant createdAt,
            String name,
            String email,
            String city,
            String status,
            String note) {}

    private Library() {}

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(1);
        IntFunction<Object> row = switch (args[1]) {
            case "records" -> id -> event(id, random);
            case "maps" -> id -> toMap(event(id, random));
            default -> id -> Workload.valueOf(args[1]).record(id, random);
        };
        Iterable<Object> rows = () -> IntStream.rangeClosed(1, Integer.parseInt(args[2]))
                .mapToObj(row)
                .iterator();
        StreamDefinition events = StreamDefinition.named("events").keys("id");
        if (args[0].equals("sqlite")) {
            Pipeline.load(events, rows, new SqliteTarget(), Map.of("database", "out/db.db"));
        } else {
            Pipeline.load(events, rows, new DuckDbTarget(), Map.of("path", "out/db.duckdb"));
        }
    }

    private static Event event(int id, SplittableRandom random) {
        return new Event(
                id,
                random.nextInt(100_000),
                BigDecimal.valueOf(random.nextInt(100_000), 2),
                random.nextBoolean(),
                Workload.START.plusSeconds(id * 7L),
                "Name " + random.nextInt(100_000),
                "u" + id + "@example.com",
                Workload.pick(Workload.CITIES, random),
                Workload.pick(Workload.STATUSES, random),
                Workload.pick(Workload.NOTES, random));
    }

    private static Map<String, Object> toMap(Event event) {
        return Map.of(
                "id",
                event.id(),
                "account",
                event.account(),
                "amount",
                event.amount(),
                "active",
                event.active(),
                "created_at",
                event.createdAt(),
                "name",
                event.name(),
                "email",
                event.email(),
                "city",
                event.city(),
                "status",
                event.status(),
                "note",
                event.note());
    }
}
