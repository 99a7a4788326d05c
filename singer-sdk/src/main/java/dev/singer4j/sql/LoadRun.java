package dev.singer4j.sql;

import dev.singer4j.cli.Log;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import dev.singer4j.target.LoadTally;
import dev.singer4j.target.TargetContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One run's identity, clock and row in {@code _singer_loads}. */
final class LoadRun {
    /** Row ids start with their load's id, so that no counter has to be stored. */
    private static final long IDS_PER_LOAD = 10_000_000_000L;

    final Long id;
    final Instant startedAt;
    long records;
    long rejected;

    private final Database db;
    final TargetContext context;
    private final List<String> changes = new ArrayList<>();
    private final Set<String> newStreams = new HashSet<>();
    private long lastId;
    private long lastMicros;

    /** Records the run at once, in a transaction of its own, so that a killed one leaves a trace. */
    LoadRun(Database db, TargetContext context) {
        this.db = db;
        this.context = context;
        long[] last = db.query("SELECT last_load_id, last_micros FROM " + db.name(Bookkeeping.META), row ->
                        new long[] {row.getLong(1), row.getLong(2)})
                .get(0);
        id = last[0] + 1;
        lastId = id * IDS_PER_LOAD;
        lastMicros = last[1];
        startedAt = tick();
        db.execute("UPDATE " + db.name(Bookkeeping.META) + " SET last_load_id = " + id);
        // This run holds the lock, so any other that seems to be running has died.
        db.execute("UPDATE " + db.name(Bookkeeping.LOADS)
                + " SET status = 'failed', error = 'Killed before it could finish.' WHERE status = 'running'");
        db.insert(
                Bookkeeping.LOADS,
                List.<Object[]>of(Bookkeeping.row(
                        db, Bookkeeping.LOADS, id, context.stateId(), "running", startedAt, null, 0, 0, "[]", null)));
        db.commit();
    }

    LoadTally tally() {
        return context.tally();
    }

    Log log() {
        return context.log();
    }

    /** An id that no other row or reject has. */
    Long nextId() {
        return ++lastId;
    }

    long firstId() {
        return id * IDS_PER_LOAD;
    }

    /** The time, always later than at any earlier call or commit, even if the clock has been set back. */
    synchronized Instant tick() {
        lastMicros = Math.max(
                lastMicros + 1,
                ChronoUnit.MICROS.between(Instant.EPOCH, context.clock().instant()));
        return Instant.EPOCH.plus(lastMicros, ChronoUnit.MICROS);
    }

    /** The making of a stream's first tables is no drift. */
    void startsAfresh(String stream) {
        newStreams.add(stream);
    }

    void notice(Notice notice) {
        context.notice(notice);
    }

    void variant(String stream, String column, String change) {
        tally().variant(stream, column);
        tally().changed(stream, change, false);
        changes.add(change);
        notice(new Notice(Notice.Kind.NEW_VARIANT, stream, 0, change, ""));
    }

    /** Logs a change to the tables, and keeps it for this run's row. */
    void report(String stream, String change, boolean surprising) {
        tally().changed(stream, change, !newStreams.contains(stream));
        changes.add(change);
        if (surprising) {
            context.log().warn(change);
        } else {
            context.log().info(change);
        }
    }

    void beforeCommit(boolean last) {
        db.await();
        Instant now = tick();
        db.execute("UPDATE " + db.name(Bookkeeping.META) + " SET last_micros = "
                + ChronoUnit.MICROS.between(Instant.EPOCH, now));
        String outcome = last ? ", status = 'succeeded', finished_at = " + Database.literal(now) : "";
        db.execute(
                "UPDATE " + db.name(Bookkeeping.LOADS) + " SET records = " + records + ", rejected = " + rejected
                        + ", changes = ?" + outcome + " WHERE load_id = " + id,
                Json.text(Json.array(changes)));
    }

    void markFailed(String reason) {
        db.execute(
                "UPDATE " + db.name(Bookkeeping.LOADS) + " SET status = 'failed', error = ?, finished_at = "
                        + Database.literal(tick()) + " WHERE load_id = " + id,
                db.storable(reason));
    }
}
