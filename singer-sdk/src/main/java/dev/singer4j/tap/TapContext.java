package dev.singer4j.tap;

import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import java.util.ArrayDeque;
import java.util.Deque;

/** What a tap's streams are built from. */
public final class TapContext {
    private final Config config;
    private final Log log;
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();

    TapContext(Config config, Log log) {
        this.config = config;
        this.log = log;
    }

    public <T> T get(Setting<T> setting) {
        return config.get(setting);
    }

    public Config config() {
        return config;
    }

    public Log log() {
        return log;
    }

    /** Runs an action when the run ends, however it ends. The last one added runs first. */
    public void onClose(Runnable action) {
        cleanUps.push(action);
    }

    void close() {
        cleanUps.forEach(Runnable::run);
    }
}
