package dev.singer4j.tap;

import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** What a tap's streams are built from. */
public final class TapContext {
    private final Config config;
    private final Log log;
    private final Shard shard;
    private final Map<Class<?>, Object> shared = new HashMap<>();
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();

    TapContext(Config config, Log log, Shard shard) {
        this.shard = shard;
        this.config = config;
        this.log = log;
    }

    /** As {@link Config#get}. */
    public <T> T get(Setting<T> setting) {
        return config.get(setting);
    }

    /** The checked settings. */
    public Config config() {
        return config;
    }

    public Log log() {
        return log;
    }

    /** The share of the work that this process does. Only a stream that {@link StreamDefinition#shardsItself} needs it. */
    public Shard shard() {
        return shard;
    }

    /** The run's one object of a class, such as a connection pool, which is made when it is first asked for. */
    public synchronized <T> T shared(Class<T> type, Supplier<T> maker) {
        return type.cast(shared.computeIfAbsent(type, key -> maker.get()));
    }

    /** Runs an action when the run ends, however it ends. The last one added runs first. */
    public synchronized void onClose(Runnable action) {
        cleanUps.push(action);
    }

    synchronized void close() {
        cleanUps.forEach(Runnable::run);
    }
}
