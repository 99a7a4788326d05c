package dev.singer4j.sql;

import dev.singer4j.config.Config;
import dev.singer4j.target.TargetContext;
import java.util.ArrayList;
import java.util.List;

/** What the streams of one load share. */
final class Workspace {
    private static final int MAX_WAITING_BYTES = 8 << 20;
    private static final int PLAIN_BATCH_BYTES = 256 << 10;

    final Database db;
    final LoadRun run;
    final Registry registry;
    final Adoption adoption;
    final Config config;
    final boolean replaying;
    final KeyFilter seenKeys = new KeyFilter();
    final KeyFilter rejectedKeys = new KeyFilter();
    final List<StreamLoad> streams = new ArrayList<>();

    private final int changeBatchBytes;
    private int limit = PLAIN_BATCH_BYTES;
    private long waitingBytes;

    Workspace(Database db, TargetContext context, boolean replaying) {
        this.db = db;
        this.config = context.config();
        this.replaying = replaying;
        Bookkeeping.createIfAbsent(db);
        registry = new Registry(db);
        run = new LoadRun(db, context);
        adoption = new Adoption(db, registry, run);
        changeBatchBytes = db.dialect().capabilities().changeBatchBytes();
    }

    /**
     * Counts memory held by waiting rows, and writes them all when there is enough.
     *
     * @param plain whether they are simply inserted. Those go in small batches, which cost the collector least.
     */
    void holding(int bytes, boolean plain) {
        waitingBytes += bytes;
        limit = plain ? limit : changeBatchBytes;
        if (waitingBytes > limit
                && waitingBytes > Math.min(MAX_WAITING_BYTES, (long) PLAIN_BATCH_BYTES * streams.size() / 4)) {
            flush();
        }
    }

    void flush() {
        streams.forEach(StreamLoad::flush);
        waitingBytes = 0;
        limit = PLAIN_BATCH_BYTES;
    }
}
