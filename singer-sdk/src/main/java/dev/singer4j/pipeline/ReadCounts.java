package dev.singer4j.pipeline;

import dev.singer4j.target.LoadTally;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How many records a run has read, where those that were rolled back and read again count once. */
final class ReadCounts {
    /** A stream at the end of a try: what the meter showed, what counted as read, and how much of that was committed. */
    private record TryEnd(long metered, long read, long committed) {}

    private final Map<String, TryEnd> lastTry = new ConcurrentHashMap<>();

    void tryEnded(Map<String, Meter.Read> streams, Map<String, LoadTally.Counts> committed) {
        streams.forEach((name, read) -> lastTry.put(
                name,
                new TryEnd(
                        read.counter.count(),
                        of(name, read),
                        committed.getOrDefault(name, LoadTally.Counts.NONE).received())));
    }

    /** A stream that no later try has read keeps its count, committed or not. */
    long of(String stream, Meter.Read read) {
        TryEnd last = lastTry.getOrDefault(stream, new TryEnd(0, 0, 0));
        long since = read.counter.count() - last.metered();
        return since == 0 ? last.read() : last.committed() + since;
    }
}
