package dev.singer4j.pipeline;

import dev.singer4j.protocol.Notice;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * What a run did. Its texts hold no secret.
 *
 * @param error why it failed; empty if it succeeded
 * @param notices the doubts about what was committed
 */
public record RunReport(
        String pipeline,
        Instant startedAt,
        Duration duration,
        Optional<String> error,
        List<StreamReport> streams,
        List<Notice> notices) {

    /**
     * One stream's part in a run. All but {@code read} count only what was committed.
     *
     * @param read a record that was rolled back and read again in a later try counts once
     * @param loaded for another project's target, the records that it took before it exited 0
     * @param bookmark the stored bookmark after the run; missing if there is none
     * @param changes the changes to its tables, as sentences
     * @param drift those of the changes that are not the making of its first tables
     * @param variants the columns that were added for values of another type
     * @param finished whether all that the tap had of it has been stored
     * @param fromStart whether it was read from its start
     */
    public record StreamReport(
            String stream,
            long read,
            long loaded,
            long deleted,
            long rejected,
            JsonNode bookmark,
            List<String> changes,
            List<String> drift,
            List<String> variants,
            Keys keys,
            boolean finished,
            boolean fromStart) {}

    /**
     * The distinct keys that were read.
     *
     * @param sketch a HyperLogLog with 2^14 registers, in Base64; empty if no record had a key
     * @param without the number of records that have none
     */
    public record Keys(String sketch, long without) {}

    public boolean succeeded() {
        return error.isEmpty();
    }

    /** The records loaded, in all streams. */
    public long loaded() {
        return streams.stream().mapToLong(StreamReport::loaded).sum();
    }
}
