package dev.singer4j.cli;

import dev.singer4j.protocol.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import tools.jackson.databind.node.ObjectNode;

/**
 * Counts a run's records, and reports them as progress on a terminal or as METRIC lines. Used from one thread.
 *
 * @hidden
 */
public final class Progress {
    /**
     * The records of one stream.
     *
     * @hidden
     */
    public final class Counter {
        private long count;
        private long reported;

        private Counter() {}

        public void increment() {
            count++;
            if ((++total & 255) == 0 && System.nanoTime() - lastReport > interval.toNanos()) {
                report();
            }
        }

        public long count() {
            return count;
        }
    }

    private final Log log;
    private final Duration interval;
    private final Map<String, Counter> counters = new LinkedHashMap<>();
    private final long started = System.nanoTime();
    private long lastReport = started;
    private long total;

    public Progress(Log log) {
        this.log = log;
        this.interval = log.isTerminal() ? Duration.ofMillis(250) : Duration.ofMinutes(1);
    }

    public Counter counter(String stream) {
        return counters.computeIfAbsent(stream, name -> new Counter());
    }

    /** Writes the closing summary, which starts with a verb such as "Sent". */
    public void finish(String verb) {
        long millis = (System.nanoTime() - started) / 1_000_000;
        if (!log.isTerminal()) {
            report();
            log.metric(point("timer", "job_duration")
                    .put("value", BigDecimal.valueOf(millis, 3))
                    .set("tags", Json.object().put("status", "succeeded")));
        }
        StringJoiner streams = new StringJoiner(", ", " (", ")").setEmptyValue("");
        counters.entrySet().stream()
                .limit(20)
                .forEach(entry -> streams.add(entry.getKey() + " " + entry.getValue().count));
        if (counters.size() > 20) {
            streams.add("and " + (counters.size() - 20) + " more streams");
        }
        log.info(verb + " " + total + (total == 1 ? " record" : " records") + streams + " in "
                + BigDecimal.valueOf(millis / 10, 2) + " s.");
    }

    private void report() {
        lastReport = System.nanoTime();
        if (log.isTerminal()) {
            log.progress(total + " records, " + (long) (total * 1e9 / (lastReport - started)) + " a second");
            return;
        }
        counters.forEach((stream, counter) -> {
            ObjectNode tags = Json.object().put("stream", stream).put("endpoint", stream);
            log.metric(point("counter", "record_count")
                    .put("value", counter.count - counter.reported)
                    .set("tags", tags));
            counter.reported = counter.count;
        });
    }

    private static ObjectNode point(String type, String metric) {
        return Json.object().put("type", type).put("metric", metric);
    }
}
