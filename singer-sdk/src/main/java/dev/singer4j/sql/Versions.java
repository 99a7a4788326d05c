package dev.singer4j.sql;

import dev.singer4j.protocol.RecordMessage;
import java.util.OptionalLong;

/** Follows a stream's table versions, to tell an activation that follows its records from one that precedes them. */
final class Versions {
    private OptionalLong ofLastRecord = OptionalLong.empty();
    private OptionalLong awaited = OptionalLong.empty();
    private boolean anyRecord;
    private boolean activated;
    private boolean describedSinceRecord;

    /** Notes a record, and returns its version: its own, or the one announced before it. */
    OptionalLong received(RecordMessage message) {
        anyRecord = true;
        activated = false;
        describedSinceRecord = false;
        ofLastRecord = message.version().isPresent() ? message.version() : awaited;
        return ofLastRecord;
    }

    void described() {
        describedSinceRecord = true;
    }

    /** Notes an activation, and returns whether it proves that its version's records are complete. */
    boolean activate(long version) {
        // The Meltano SDK starts each parent's children with the SCHEMA and the same activation again.
        boolean restarts = describedSinceRecord && awaited.equals(OptionalLong.of(version));
        boolean follows = anyRecord && !activated && !restarts && ofLastRecord.orElse(version) == version;
        activated |= follows;
        awaited = follows ? OptionalLong.empty() : OptionalLong.of(version);
        return follows;
    }

    boolean anyRecord() {
        return anyRecord;
    }

    /** Whether an activation has followed the last record. */
    boolean activated() {
        return activated;
    }

    /** The version that was announced before its records, and waits for proof. */
    OptionalLong awaited() {
        return awaited;
    }
}
