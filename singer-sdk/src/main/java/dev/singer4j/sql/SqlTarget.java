package dev.singer4j.sql;

import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Invocation;
import dev.singer4j.config.Setting;
import dev.singer4j.protocol.Json;
import dev.singer4j.target.Checkpoint;
import dev.singer4j.target.Destination;
import dev.singer4j.target.LoadMethod;
import dev.singer4j.target.StreamRefusal;
import dev.singer4j.target.Target;
import dev.singer4j.target.TargetContext;
import dev.singer4j.target.TargetSettings;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The base of every database target. A subclass supplies its connection settings and a {@link Dialect}, nothing more. */
public abstract class SqlTarget extends Target {
    private static final Flag REPLAY =
            new Flag("--replay-rejects", "", "Load the records in _singer_rejects under the present settings.");

    /** The settings of every load, such as {@code load_method}, are added to these. */
    protected SqlTarget(String name, String description, List<Setting<?>> settings) {
        super(name, description, LoadSettings.after(settings));
    }

    /** A new dialect for these settings. It does not connect yet. */
    protected abstract Dialect dialect(TargetContext context);

    @Override
    protected final Destination open(TargetContext context) {
        return new SqlDestination(dialect(context), context, false);
    }

    /** Leaves out the positions of streams that have to be read whole: replaced ones, and those whose tables are gone. */
    @Override
    public final JsonNode storedState(TargetContext context) {
        try (Dialect dialect = dialect(context);
                Database db = Database.forReading(dialect).orElse(null)) {
            int format = db == null ? 0 : Bookkeeping.format(db);
            if (db == null || format == 0) {
                return Json.object();
            }
            String prefix = context.get(LoadSettings.TABLE_PREFIX);
            Checkpoint checkpoint = new Checkpoints(db, prefix).read(context.stateId());
            Registry registry = new Registry(db, prefix, format);
            Set<String> whole = new HashSet<>();
            for (String stream : checkpoint.streams().propertyNames()) {
                Optional<LoadMethod> stored = checkpoint.methodOf(stream);
                Optional<LoadMethod> method = StreamSettings.of(context.config(), stream, Json.object())
                        .find(LoadSettings.LOAD_METHOD)
                        .or(() -> stored);
                Optional<Registry.Found> found = registry.find(stream);
                if (checkpoint.needsWholeRead(stream)
                        || method.equals(Optional.of(LoadMethod.REPLACE))
                        || found.filter(Registry.Found::needsReload).isPresent()) {
                    whole.add(stream);
                } else if (method.equals(Optional.of(LoadMethod.MERGE))
                        && found.filter(Registry.Found::lostColumns).isPresent()) {
                    checkpoint = checkpoint.rereading(stream);
                }
            }
            return checkpoint.without(whole::contains).state();
        }
    }

    @Override
    public final boolean canDryRun() {
        return true;
    }

    /** @hidden */
    @Override
    protected final List<Flag> flags() {
        return Stream.concat(super.flags().stream(), Stream.of(REPLAY)).toList();
    }

    /** @hidden */
    @Override
    protected final List<String> capabilities() {
        return Stream.concat(
                        super.capabilities().stream(),
                        Stream.of("activate-version", "soft-delete", "hard-delete", "schema-flattening"))
                .toList();
    }

    /** @hidden */
    @Override
    protected final void execute(Invocation invocation) {
        if (!invocation.arguments().has(REPLAY)) {
            super.execute(invocation);
            return;
        }
        TargetContext given = new TargetContext(invocation.config(), invocation.log(), Clock.systemUTC());
        // Rows belong to the pipeline whose rejects they were.
        for (String stateId : pipelinesToReplay(given)) {
            replay(new TargetContext(
                    given.config().with(TargetSettings.STATE_ID, stateId), given.log(), given.clock()));
        }
    }

    private List<String> pipelinesToReplay(TargetContext context) {
        try (Dialect dialect = dialect(context);
                Database db = Database.forReading(dialect).orElse(null)) {
            List<String> found = db == null || Bookkeeping.format(db) == 0 ? List.of() : Replay.stateIdsWithRejects(db);
            return found.isEmpty() ? List.of(context.stateId()) : found;
        }
    }

    private void replay(TargetContext context) {
        try (SqlDestination destination = new SqlDestination(dialect(context), context, true)) {
            reportingFailure(destination, context, new Replay(destination, context)::run);
        } catch (StreamRefusal e) {
            throw e.failure();
        }
    }
}
