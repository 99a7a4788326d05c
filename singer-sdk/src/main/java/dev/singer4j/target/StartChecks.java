package dev.singer4j.target;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.state.Bookmarks;
import java.util.Optional;

/** Refuses a stream whose records would double, skip or replace stored rows because of where its tap started. */
final class StartChecks {
    private final TargetContext context;
    private final Checkpoint stored;
    private final Runnable printStoredState;

    StartChecks(TargetContext context, Checkpoint stored, Runnable printStoredState) {
        this.context = context;
        this.stored = stored;
        this.printStoredState = printStoredState;
    }

    void check(StreamHeader header, StreamSink sink) {
        checkShard(header);
        if (sink.hasRows()) {
            header.tap().ifPresent(tap -> checkTap(header, tap));
            if (sink.method() == LoadMethod.APPEND && !context.get(TargetSettings.ALLOW_REPEATS)) {
                checkAppending(header, sink);
            }
        }
        if (header.resumed() && sink.method() == LoadMethod.REPLACE) {
            throw new DataException(
                    "Stream '" + header.name() + "' was resumed from a bookmark, so it cannot replace its table;"
                            + " run the tap with the state from --print-state, which leaves that bookmark out.");
        }
    }

    private void checkShard(StreamHeader header) {
        Optional<String> owner = stored.state().path(StreamMarker.SHARD).stringValueOpt();
        if (header.tap().isPresent()
                && !owner.equals(header.shard())
                && !stored.state().path(Bookmarks.KEY).isEmpty()) {
            throw new ConfigException("The state_id '" + context.stateId() + "' belongs to "
                    + owner.map(shard -> "shard " + shard).orElse("a run without shards")
                    + "; give each shard a state_id of its own.");
        }
    }

    private void checkTap(StreamHeader header, String tap) {
        String owner = stored.tapOf(header.name()).orElse(tap);
        if (!owner.equals(tap)) {
            throw new ConfigException("The rows of '" + header.name() + "' came from " + owner + ", so " + tap
                    + " cannot load them too; give the stream another name, or use another destination.");
        }
    }

    private void checkAppending(StreamHeader header, StreamSink sink) {
        boolean unknownRows =
                !sink.tracksShards() && stored.methodOf(header.name()).isEmpty();
        if (unknownRows && header.shard().isPresent()) {
            throw new ConfigException("Stream '" + header.name()
                    + "' already has rows that this shard might repeat; give each shard a destination of its own.");
        }
        if (unknownRows && !header.resumed() && context.impliedStateId()) {
            throw new ConfigException(
                    "Stream '" + header.name() + "' already has rows that were not loaded as '" + context.stateId()
                            + "', so appending might double them;"
                            + " set the target's state_id to the name that loaded them, or to this one if both add to the table.");
        }
        if (context.refreshed().test(header.bookmark())) {
            throw new ConfigException("A full refresh of '" + header.name()
                    + "' would append its rows a second time; remove them first, or set allow_repeats.");
        }
        if (header.tap().isEmpty()) {
            return;
        }
        if (!header.marker()
                .flatMap(StreamMarker::from)
                .equals(Bookmarks.fingerprint(stored.state(), header.bookmark()))) {
            printStoredState.run();
            throw new DataException(
                    "The tap did not start stream '" + header.name()
                            + "' from the stored bookmark, so appending would double or skip rows;"
                            + " run it with --state from this target's --print-state (also printed now), remove its rows to start over, or set allow_repeats.");
        }
        if (unknownRows && !header.resumed()) {
            context.log()
                    .warn("Stream '" + header.name() + "' already has rows, but none under the state_id '"
                            + context.stateId() + "', so this run may repeat them.");
        }
    }
}
