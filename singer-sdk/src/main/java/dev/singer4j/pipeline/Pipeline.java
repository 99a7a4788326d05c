package dev.singer4j.pipeline;

import dev.singer4j.ConfigException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.internal.Threads;
import dev.singer4j.mapping.StreamMaps;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import dev.singer4j.schema.JavaValues;
import dev.singer4j.state.Bookmarks;
import dev.singer4j.state.StateId;
import dev.singer4j.tap.Shard;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import dev.singer4j.target.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Joins a tap to a target, and keeps the state under its name. Each setter returns the same object.
 *
 * <pre>{@code
 * RunReport report = Pipeline.load(
 *         StreamDefinition.named("orders").keys("id").cursor("updated_at"), orders,
 *         new SqliteTarget(), Map.of("database", "shop.db"));
 * }</pre>
 */
public final class Pipeline {
    final String name;
    TapSide tap;
    final TargetSide target;
    Log log = new Log("singer", System.err, false);
    List<String> select = List.of();
    ObjectNode metadata = Json.object();
    StreamMaps maps = new StreamMaps(Config.of(List.of(), Json.object()));
    Set<String> mapSecrets = Set.of();
    Shard shard = Shard.WHOLE;
    int retries;
    Optional<Duration> timeLimit = Optional.empty();
    Optional<List<String>> refreshed = Optional.empty();
    boolean dryRun;
    List<String> only = List.of();
    Consumer<Notice> noticeListener = notice -> {};

    /** The state is stored under the name, unless the target's settings give a {@code state_id}. */
    public Pipeline(String name, TapSide tap, TargetSide target) {
        this.name = name;
        this.tap = tap;
        this.target = target;
    }

    /**
     * Loads maps, Java records or JSON objects as one stream, whose state is stored under its name. With a cursor, a later
     * call loads only what is new. If the load fails, this throws and keeps only what a stored bookmark covers.
     */
    public static RunReport load(
            StreamDefinition stream, Iterable<?> rows, Target target, Map<String, ?> targetSettings) {
        Tap tap = new Tap("library", "Reads an Iterable.", List.of()) {
            @Override
            protected List<TapStream> streams(TapContext context) {
                return List.of(TapStream.of(stream, slice -> StreamSupport.stream(rows.spliterator(), false)));
            }
        };
        Run run =
                new Run(new Pipeline(stream.name(), TapSide.of(tap, Map.of()), TargetSide.of(target, targetSettings)));
        RunReport report = run.execute(finished -> {});
        run.failure().ifPresent(failure -> {
            throw Threads.unchecked(failure);
        });
        return report;
    }

    static ObjectNode toObject(Object settings) {
        if (JavaValues.toJson(settings) instanceof ObjectNode object) {
            return object;
        }
        throw new ConfigException("Settings must be a map, a record or a JSON object.");
    }

    /** The default writes to stderr. */
    public Pipeline log(Log other) {
        log = other;
        return this;
    }

    /** Patterns such as {@code orders.*} and {@code !orders.customer}. The default is everything. */
    public Pipeline select(List<String> patterns) {
        select = List.copyOf(patterns);
        return this;
    }

    /** For each glob of streams, keys to set in their catalog metadata, such as {@code replication-key}. */
    public Pipeline metadata(Object overrides) {
        metadata = toObject(overrides);
        return this;
    }

    /** Takes the settings {@code stream_maps} and {@code stream_map_config} from a config. */
    public Pipeline streamMaps(Config config) {
        StreamMaps checked = new StreamMaps(config);
        if (!checked.isEmpty()) {
            tap.mapping(config).ifPresentOrElse(mapping -> tap = mapping, () -> maps = checked);
        }
        mapSecrets = config.secrets();
        return this;
    }

    /** Runs one share of the work, with a state of its own. */
    public Pipeline shard(Shard share) {
        shard = share;
        return this;
    }

    /** Tries again, from the stored state, after a connector or something outside has failed. */
    public Pipeline retries(int times) {
        retries = times;
        return this;
    }

    /** Stops the run, with all its tries, after this long. */
    public Pipeline timeLimit(Duration limit) {
        timeLimit = Optional.of(limit);
        return this;
    }

    /** Reads these streams, or for an empty list all, from their start. Appended tables are replaced, not doubled. */
    public Pipeline fullRefresh(List<String> streams) {
        refreshed = Optional.of(List.copyOf(streams));
        return this;
    }

    /** Runs only these of the selected streams. The others keep their rows and bookmarks. */
    public Pipeline only(List<String> streams) {
        only = List.copyOf(streams);
        return this;
    }

    /**
     * Hands on each notice before the commit that it belongs to.
     *
     * @hidden
     */
    public Pipeline onNotice(Consumer<Notice> listener) {
        noticeListener = listener;
        return this;
    }

    /** Reads the source and reports what would change, but stores nothing. */
    public Pipeline dryRun() {
        dryRun = true;
        return this;
    }

    /** Runs once. A failure is in the report, and is not thrown. */
    public RunReport run() {
        return run(report -> {});
    }

    /** As {@link #run()}. The report also goes to {@code keeper}, which has time to store it even if a signal ends the JVM. */
    public RunReport run(Consumer<RunReport> keeper) {
        return new Run(this).execute(keeper);
    }

    /** The tap's catalog. Empty if the tap has no discovery. */
    public Optional<Catalog> discover() {
        hideSecrets();
        return tap.discover(stream -> true, log, new Stop());
    }

    /** A catalog with this pipeline's selection and metadata applied. */
    public Catalog choose(Catalog discovered) {
        return new Choices(select, metadata).apply(discovered);
    }

    /** The state that the next run resumes from. */
    public JsonNode state() {
        hideSecrets();
        return target.state(stateId(), log);
    }

    /** Replaces the state that the next run resumes from. The rows stay as they are. */
    public void setState(JsonNode state) {
        hideSecrets();
        target.setState(stateId(), state, log);
    }

    /**
     * A state without the positions of some streams. Throws if it has none for one of them.
     *
     * @hidden
     */
    public static JsonNode without(JsonNode state, List<String> streams) {
        ObjectNode rest = state instanceof ObjectNode object && !streams.isEmpty() ? object.deepCopy() : Json.object();
        ObjectNode bookmarks = rest.get(Bookmarks.KEY) instanceof ObjectNode object ? object : rest;
        List<String> known = List.copyOf(bookmarks.propertyNames());
        for (String stream : streams) {
            if (bookmarks.remove(stream) == null && rest.remove(stream) == null && !known.isEmpty()) {
                throw new ConfigException(
                        "The state has no bookmark for '" + stream + "'; it has " + String.join(", ", known) + ".");
            }
        }
        return rest;
    }

    String stateId() {
        return new StateId(name, shard.isWhole() ? Optional.empty() : Optional.of(shard.toString())).toString();
    }

    void hideSecrets() {
        Stream.of(tap.secrets(), target.secrets(), mapSecrets)
                .flatMap(Set::stream)
                .forEach(log::hide);
    }
}
