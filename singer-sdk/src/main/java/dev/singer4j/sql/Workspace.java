package dev.singer4j.sql;

import dev.singer4j.config.Config;
import dev.singer4j.target.TargetContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the streams of one load share. */
final class Workspace {
    private static final int MAX_WAITING_BYTES = 8 << 20;
    private static final int PLAIN_BATCH_BYTES = 256 << 10;

    final Database db;
    final LoadRun run;
    final Registry registry;
    final Checkpoints checkpoints;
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
        Bookkeeping.prepare(db);
        registry = new Registry(db, config.get(LoadSettings.TABLE_PREFIX), Bookkeeping.FORMAT_VERSION);
        checkpoints = new Checkpoints(db, registry.tablePrefix());
        run = new LoadRun(db, context);
        adoption = new Adoption(db, registry, run);
        changeBatchBytes = db.dialect().capabilities().changeBatchBytes();
        db.findStreamsBy(this::streamNamedIn);
    }

    /** The stream whose table a message of the database names, if it names those of only one. */
    private Optional<String> streamNamedIn(String message) {
        List<String> words = List.of(message.split("[^\\p{L}\\p{M}\\p{N}_]+", -1));
        List<String> named = streams.stream()
                .map(StreamLoad::layout)
                .filter(layout -> layout.tables.stream().anyMatch(table -> words.contains(table.name)))
                .map(layout -> layout.stream)
                .toList();
        return named.size() == 1 ? Optional.of(named.get(0)) : Optional.empty();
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
