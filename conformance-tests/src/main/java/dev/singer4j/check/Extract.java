package dev.singer4j.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.internal.ChildProcess;
import dev.singer4j.internal.LineChunks;
import dev.singer4j.schema.ContentHash;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What one run of a tap sent, and how it ended. Its records are kept as hashes. */
final class Extract implements StreamInspector.Observer {
    private static final int MAX_STATES = 64;

    record Row(long identity, long content, StreamFacts stream, long line) {}

    /** A STATE, and the number of records before it. */
    record State(JsonNode value, long line, int rowsBefore) {}

    /** What is known of one stream's records. */
    static final class StreamFacts {
        final RecordRules rules;

        /** Up to two distinct values of each field that has any, which tells whether a bookmark in it could exclude anything. */
        final Map<String, Set<Long>> samples = new LinkedHashMap<>();

        int count;

        StreamFacts(RecordRules rules) {
            this.rules = rules;
        }
    }

    final List<Row> rows = new ArrayList<>();
    final Map<String, StreamFacts> streams = new LinkedHashMap<>();

    /** Evenly spread over the run. */
    final List<State> states = new ArrayList<>();

    final String step;

    private final Subject subject;
    private final int recordLimit;
    private Runnable onFirstRecord = () -> {};
    private volatile boolean full;
    private @Nullable State lastState;
    private int stateStride = 1;
    private long stateCount;
    private long statesBeforeRecords;
    private int exit;
    private boolean timedOut;
    private boolean sourceIsEmpty;
    private String ending = "";

    Extract(String step, Subject subject, int recordLimit) {
        this.step = step;
        this.subject = subject;
        this.recordLimit = recordLimit;
    }

    /** Runs the tap, and applies the stream rules to its output. {@code atFirstRecord} may signal it. */
    void take(List<String> arguments, JsonNode startState, Findings findings, Consumer<ChildProcess> atFirstRecord) {
        StreamInspector inspector = new StreamInspector(findings, step, startState, subject.folder, this);
        Subject.Run run = subject.new Run(step, arguments);
        try (run) {
            onFirstRecord = () -> atFirstRecord.accept(run.process);
            run.process.closeStdin();
            inspector.read(run.process.stdout(), () -> run.process.await() != 0 || run.process.signalled());
            if (!full) {
                run.process.await();
            }
        }
        exit = run.process.await();
        timedOut = run.timedOut();
        ending = full ? "sent more than " + recordLimit + " records." : run.ending();
        if (finished() && !run.process.signalled()) {
            inspector.end();
            sourceIsEmpty = rows.isEmpty() && inspector.sawEndMarker();
        }
    }

    @Override
    public void text(LineChunks.Chunk lines) {
        subject.scan(step + ", stdout", () -> new String(lines.bytes(), 0, lines.length(), UTF_8));
    }

    @Override
    public void record(RecordRules rules, ObjectNode record, Place place) {
        if (rows.size() >= recordLimit) {
            full = true;
            return;
        }
        if (rows.isEmpty()) {
            onFirstRecord.run();
        }
        StreamFacts stream = streams.computeIfAbsent(rules.name, name -> new StreamFacts(rules));
        stream.count++;
        long identity = rules.identity(record);
        rows.add(new Row(identity, ContentHash.combine(identity, ContentHash.of(record)), stream, place.line()));
        statesBeforeRecords = stateCount;
        record.forEachEntry((field, value) -> {
            if (!value.isNull() && (stream.samples.size() < 10_000 || stream.samples.containsKey(field))) {

                Set<Long> sample = stream.samples.computeIfAbsent(field, name -> new HashSet<>());
                if (sample.size() < 2) {
                    sample.add(ContentHash.of(value));
                }
            }
        });
    }

    @Override
    public void state(JsonNode value, Place place) {
        if (value.isNull() || full) {
            return;
        }
        boolean moved = lastState == null || !lastState.value().equals(value);
        lastState = new State(value, place.line(), rows.size());
        if (moved && stateCount++ % stateStride == 0 && states.add(lastState) && states.size() == MAX_STATES) {
            IntStream.range(1, MAX_STATES / 2 + 1).forEach(states::remove);
            stateStride *= 2;
        }
    }

    @Override
    public boolean hasSeenEnough() {
        return full;
    }

    Optional<State> lastState() {
        return Optional.ofNullable(lastState);
    }

    List<Row> before(State state) {
        return rows.subList(0, state.rowsBefore());
    }

    /** How many states that a record follows were left out of {@link #states}. */
    long statesLeftOut() {
        return statesBeforeRecords
                - states.stream()
                        .filter(state -> state.rowsBefore() < rows.size())
                        .count();
    }

    /** Whether it sent no record, and proved that there was none to send. */
    boolean sourceIsEmpty() {
        return sourceIsEmpty;
    }

    boolean reachedRecordLimit() {
        return full;
    }

    boolean timedOut() {
        return timedOut && !full;
    }

    /** Whether it exited non-zero of its own accord. */
    boolean failed() {
        return exit != 0 && !limited();
    }

    /** Whether it was stopped at the time or record limit. */
    boolean limited() {
        return full || timedOut;
    }

    boolean finished() {
        return exit == 0 && !limited();
    }

    /** Completes "The tap ...". */
    String ending() {
        return ending;
    }

    int count(String stream) {
        return streams.containsKey(stream) ? streams.get(stream).count : 0;
    }

    /** The rows that {@code others} lacks. One with a key needs to be there once, and one without as often as it is here. */
    static List<Row> without(List<Row> rows, List<Row> others) {
        Map<Long, Integer> left = new HashMap<>();
        others.forEach(row -> left.merge(row.identity(), 1, Integer::sum));
        return rows.stream()
                .filter(row -> row.stream().rules.keys().isEmpty()
                        ? left.merge(row.identity(), -1, Integer::sum) < 0
                        : !left.containsKey(row.identity()))
                .toList();
    }
}
