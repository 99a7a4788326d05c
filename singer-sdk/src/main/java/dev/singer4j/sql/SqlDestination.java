package dev.singer4j.sql;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.SingerException;
import dev.singer4j.config.Spelling;
import dev.singer4j.state.Bookmarks;
import dev.singer4j.target.Checkpoint;
import dev.singer4j.target.Destination;
import dev.singer4j.target.LoadMethod;
import dev.singer4j.target.StreamHeader;
import dev.singer4j.target.StreamRefusal;
import dev.singer4j.target.TargetContext;
import dev.singer4j.target.TargetSettings;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A database as a target's destination: rows, layout and state change in one transaction. */
final class SqlDestination implements Destination {
    private final Dialect dialect;
    private final TargetContext context;
    private final Database db;
    private final Workspace work;
    private final Checkpoint initial;
    private final Set<String> lostStreams = new HashSet<>();

    /** Takes over the dialect, and closes it. */
    SqlDestination(Dialect dialect, TargetContext context, boolean replaying) {
        this.dialect = dialect;
        this.context = context;
        Database opened = null;
        try {
            opened = Database.forLoad(dialect, context.dryRun());
            db = opened;
            work = new Workspace(db, context, replaying);
            initial = work.checkpoints.read(context.stateId());
        } catch (RuntimeException e) {
            try (dialect;
                    Database unused = opened) {
                throw e;
            }
        }
    }

    @Override
    public Checkpoint checkpoint() {
        return initial;
    }

    Workspace workspace() {
        return work;
    }

    @Override
    public StreamLoad open(StreamHeader header) {
        long before = db.statements();
        try {
            return start(header);
        } catch (ConfigException | DataException e) {
            throw new StreamRefusal(header.name(), e, db.statements() > before || lostStreams.contains(header.name()));
        }
    }

    private StreamLoad start(StreamHeader header) {
        Optional<Registry.Found> found = work.registry.find(header.name());
        if (found.isPresent() && found.get().needsReload() && mayHaveResumed(header)) {
            throw mustStartOver(header, Adoption.loss(found.get()));
        }
        if (found.filter(Registry.Found::needsReload).isPresent()) {
            work.checkpoints.forgetPositions(header.name(), work.run.id);
        }
        if (found.isEmpty() && initial.methodOf(header.name()).isEmpty()) {
            checkFirstLoad(header);
        }
        boolean withheld = (found.filter(Registry.Found::needsReload).isPresent()
                        || initial.needsWholeRead(header.name()))
                && Bookmarks.fingerprint(initial.state(), header.bookmark()).isPresent()
                && !context.refreshed().test(header.bookmark());
        StreamLoad stream = new StreamLoad(work, header, found, withheld);
        if (stream.needsWholeRead() && header.resumed()) {
            throw mustStartOver(header, "a resumed tap sends only the changed rows of a merge_key group");
        }
        work.streams.add(stream);
        return stream;
    }

    /** A state that is kept elsewhere, as Meltano's is, can outlive the database that it described. */
    private void checkFirstLoad(StreamHeader header) {
        boolean imported =
                Bookmarks.fingerprint(initial.state(), header.bookmark()).isPresent();
        boolean resumed = header.marker().isPresent() ? header.resumed() : imported;
        if (!resumed) {
            return;
        }
        String gap = "Stream '" + header.name()
                + "' was resumed from a bookmark, but its table is new and so lacks the earlier rows;";
        if (!imported && !context.get(TargetSettings.ALLOW_REPEATS)) {
            throw new DataException(gap + " run the tap without that state, or set allow_repeats.");
        }
        context.log().warn(gap + " to get them, read the stream again from its start.");
    }

    private DataException mustStartOver(StreamHeader header, String cause) {
        lostStreams.add(header.name());
        return new DataException("Stream '" + header.name() + "' has to be read from its start, because " + cause
                + "; its bookmark is now cleared, so run the tap again with the state from --print-state.");
    }

    /** A tap without markers does not say where it started, so a stored position is assumed to have been used. */
    private boolean mayHaveResumed(StreamHeader header) {
        if (header.marker().isPresent()) {
            return header.resumed();
        }
        boolean alwaysWhole = initial.needsWholeRead(header.name())
                || initial.methodOf(header.name()).equals(Optional.of(LoadMethod.REPLACE));
        return !alwaysWhole && !initial.without(header.name()::equals).equals(initial);
    }

    @Override
    public boolean holds(String stream) {
        return work.registry.find(stream).filter(found -> !found.abandoned()).isPresent();
    }

    @Override
    public void commit(Checkpoint checkpoint, boolean last) {
        work.streams.forEach(stream -> StreamRefusal.blaming(stream.layout().stream, stream::writeHeld));
        work.flush();
        db.await();
        work.streams.forEach(StreamLoad::beforeCommit);
        work.checkpoints.store(context.stateId(), checkpoint, work.run.id);
        work.run.beforeCommit(last);
        db.commit();
        if (last) {
            warnOfUnknownStreams(checkpoint);
        }
    }

    private void warnOfUnknownStreams(Checkpoint checkpoint) {
        Collection<String> known = checkpoint.streams().propertyNames();
        for (String name :
                context.config().find(LoadSettings.STREAMS).orElse(Map.of()).keySet()) {
            if (!known.contains(name)) {
                context.log()
                        .warn("The setting 'streams' names '" + name + "', which the tap did not send"
                                + Spelling.suggestion(name, known)
                                        .map("; "::concat)
                                        .orElse("."));
            }
        }
    }

    @Override
    public void succeed() {
        if (context.dryRun()) {
            return;
        }
        db.afterLoad(work.streams.stream()
                .map(StreamLoad::layout)
                .filter(Layout::exists)
                .flatMap(layout -> layout.tables.stream())
                .map(table -> table.name)
                .toList());
    }

    @Override
    public void fail(String reason) {
        db.rollback();
        if (context.dryRun()) {
            return;
        }
        try {
            lostStreams.forEach(stream -> work.checkpoints.forgetPositions(stream, work.run.id));
            work.run.markFailed(reason);
            db.commit();
        } catch (SingerException | StreamRefusal e) {
            context.log().debug("The failure could not be recorded; the next load will do that. " + e.getMessage());
        }
    }

    @Override
    public void close() {
        try (dialect) {
            db.close();
        }
    }
}
