package dev.singer4j.tap;

import dev.singer4j.ConfigException;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.protocol.Notice;
import dev.singer4j.protocol.Notices;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What a tap's streams are built from. */
public final class TapContext {
    private final Config config;
    private final Log log;
    private final Shard shard;
    private final Map<Class<?>, Object> shared = new HashMap<>();
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();

    private final Notices notices = new Notices();
    private final Map<String, ConfigException> unreadable = new LinkedHashMap<>();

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

    /**
     * Raises a doubt that does not fail the run. It goes out with the next STATE, so raise it before the mark that covers its
     * rows. The rows of notices with the same detail are added up.
     */
    public void notice(Notice notice) {
        notices.add(notice.masked(log::mask));
    }

    /**
     * Says that a stream which the user asks for cannot be built. The others are read, and then the run fails with this.
     *
     * @hidden
     */
    public void cannotRead(String stream, ConfigException cause) {
        unreadable.putIfAbsent(stream, cause);
    }

    Map<String, ConfigException> unreadable() {
        return unreadable;
    }

    /** Logs, and hands over, the notices since the last call. */
    List<Notice> takeNotices() {
        List<Notice> taken = notices.drain();
        taken.forEach(notice -> log.warn(notice.text()));
        return taken;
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
        takeNotices();
        cleanUps.forEach(Runnable::run);
    }
}
